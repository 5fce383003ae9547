import type { Server as HttpServer, IncomingMessage, ServerResponse } from "node:http";
import type { Peer } from "../../authority/types.ts";
import type { PlayheadError } from "../../base/errors.ts";
import type { Identity } from "../identity.ts";
import type { Logger } from "../reporter.ts";

/** Why a peer left. After "replaced", the same client joins again at once. */
export type LeaveReason = "closed" | "timeout" | "replaced" | "protocol" | "kicked" | "failed" | "shutdown";

/** Options of `serve`. Give either `port` or `server`. Times are in seconds. */
export interface ServeOptions {
  /** Stands alone on this port, with the route /health. 0 picks a free one. */
  port?: number;
  /** The address to listen on, with `port`. Default "127.0.0.1". */
  host?: string;
  /** Answers all other HTTP requests, with `port`. Default: 404. */
  onRequest?: (request: IncomingMessage, response: ServerResponse) => void;
  /** True serves /metrics to whoever reaches `port`. Default false. */
  metrics?: boolean;
  /** Attaches to this HTTP or HTTPS server, and leaves its other requests and upgrades alone. */
  server?: HttpServer;
  /** Default: "/" with `port`, "/playhead" with `server`. */
  path?: string;
  /** Calls of `authority.update()` a second. With 0, call it from your own loop. Default 30. */
  tickRate?: number;
  /** The pages that may connect. Default: those on loopback, and those on the server's own host name. */
  origins?: readonly string[] | "*" | ((origin: string) => boolean);
  /** Turns a request into a client id, or refuses it. `anonymousId` comes from the client's key, and is the default. */
  identify?: (request: IncomingMessage, anonymousId: string) => Identity | Promise<Identity>;
  /** Called for each connection, reconnects included, before anything is sent on it. */
  onJoin?: (peer: Peer, request: IncomingMessage) => void;
  /** Called once for each `onJoin`, and before the same client's next one. */
  onLeave?: (peer: Peer, reason: LeaveReason) => void;
  /** Called when one of these callbacks throws. Default: the log, or else one process warning for each callback. */
  onError?: (error: PlayheadError) => void;
  /** Awaited by `close()` after the last tick and before the peers leave: the time to save. */
  beforeClose?: () => unknown;
  /** Sockets at once, those waiting for `identify` included. Default 10,000. */
  maxConnections?: number;
  /** The same from one public address, where each counts for at least 10 s. Raise it behind a CDN. Default 256. */
  maxConnectionsPerAddress?: number;
  /** Bytes in one message from a client. Default 65,536. */
  maxPayload?: number;
  /** A client that sends more is not read from until it is back within this rate. Default 1,000. */
  maxMessagesPerSecond?: number;
  /** With more bytes than this unsent, a peer is congested and is sent nothing. Default 65,536. */
  maxBuffered?: number;
  /** Silence after which either end gives a line up, and the longest wait for `identify` or a hello. Default 10. */
  timeout?: number;
  /** True logs JSON lines to stdout through pino; or pass a logger. Default false. */
  log?: boolean | Logger;
  /** On SIGTERM or SIGINT, closes and then exits the process. Default false. */
  exitOnSignal?: boolean;
}

/** An authority that is being served. */
export interface Server {
  /** Where clients connect. With `server`, known once that listens on a port. */
  readonly url: string;
  /** The connected peers, by client id. */
  readonly peers: ReadonlyMap<string, Peer>;
  /** Ends a client's connection as refused, so that it does not come back by itself. */
  kick(client: string, reason?: string): void;
  /** Stops ticking and disconnects every peer; they will try to come back. A `server` of yours stays open. */
  close(): Promise<void>;
}
