// The entry `playhead/ws` under the condition "node". Node 20 has no WebSocket of its own.
import { WebSocket } from "ws";
import { connectWith } from "./connect.ts";
import type { connect as browserConnect } from "./index.ts";

export type { Connection, ConnectOptions } from "./types.ts";

/** The same as in a browser, on the sockets of `ws`. */
export const connect: typeof browserConnect = (replica, url, options) => connectWith(WebSocket, replica, url, options);
