export { connect } from "./connect.ts";
export type { Connection, ConnectOptions } from "./types.ts";
