export type { Identity } from "../identity.ts";
export { connectRoom } from "./client/connect-room.ts";
export type { ConnectRoomOptions, RoomConnection } from "./client/types.ts";
export { serveRoom } from "./server/serve-room.ts";
export type { RoomServer, SaveOptions, ServeRoomOptions } from "./server/types.ts";
