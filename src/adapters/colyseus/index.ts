export type { Identity } from "../identity.ts";
export { connectRoom } from "./client/connect-room.ts";
export type { ClientRoom, ConnectRoomOptions, RoomConnection } from "./client/types.ts";
export { serveRoom } from "./server/serve-room.ts";
export type { RedisClient, RoomClient, RoomServer, SaveOptions, ServeRoomOptions, ServerRoom } from "./server/types.ts";
