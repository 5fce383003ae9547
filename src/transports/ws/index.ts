import type { Replica } from "../../replica/replica.ts";
import { connectWith } from "./connect.ts";
import type { Connection, ConnectOptions } from "./types.ts";

export type { Connection, ConnectOptions } from "./types.ts";

/**
 * Connects a replica to a `playhead/ws-server`, in a browser or in Node, and reconnects under the same id until closed.
 * `url` may be a function, which is asked before each attempt: the place for a fresh token.
 *
 * @example
 * const connection = connect(replica, "ws://127.0.0.1:8080");
 * const hero = replica.host(await connection.ready);
 */
export function connect<Content>(
  replica: Replica<Content>,
  url: string | URL | (() => string | URL | Promise<string | URL>),
  options?: ConnectOptions,
): Connection {
  return connectWith(globalThis.WebSocket, replica, url, options);
}
