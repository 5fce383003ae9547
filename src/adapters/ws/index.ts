export { connect } from "./connect.ts";
export type { Connection, ConnectOptions, Socket } from "./types.ts";
