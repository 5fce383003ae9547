import type { PlayheadError } from "../../base/errors.ts";
import type { RetryOptions } from "../retries.ts";

/** What `connect` uses of a WebSocket. The browser's and that of `ws` both fit. */
export interface Socket {
  /** Set to "arraybuffer". */
  binaryType: string;
  /** Bytes that are not sent yet. */
  readonly bufferedAmount: number;
  /** Sends one binary message. */
  send(data: Uint8Array<ArrayBuffer>): void;
  /** Starts the closing handshake. */
  close(code?: number, reason?: string): void;
  /** Ends it with no closing handshake. */
  terminate?(): void;
  /** Listens for text and binary messages. */
  addEventListener(type: "message", listener: (event: { data: unknown }) => void): void;
  /** Listens for its end. */
  addEventListener(type: "close", listener: (event: { code: number; reason: string }) => void): void;
  /** Listens for failures. A "close" follows each. */
  addEventListener(type: "error", listener: (event: object) => void): void;
}

/** Options of `connect`. Times are in seconds. */
export interface ConnectOptions extends RetryOptions {
  /**
   * The secret that the server derives this client's id from: 22 to 128 letters, digits, `-` or `_`. Store
   * `connection.key` and pass it here to keep the id across page loads. Default: random, one for each replica.
   */
  key?: string;
  /** How long one attempt may take. Default 10. */
  connectTimeout?: number;
  /** Called each time the server accepts a connection. */
  onOpen?: (id: string) => void;
  /** Called each time a connection or an attempt ends, other than by `close()` or `reconnect()`. */
  onClose?: (error: PlayheadError, willRetry: boolean) => void;
  /** Stands in the line: call `forward` later to delay a packet, never to lose it, twice to repeat it. */
  intercept?: (packet: Uint8Array, forward: () => void, direction: "up" | "down") => void;
  /** Makes each socket, for instance to add headers in Node. Pass both arguments on. */
  createSocket?: (url: string, protocols: string[]) => Socket;
}

/** A replica's connection to a server, across all its reconnects. */
export interface Connection {
  /** "connecting" includes the wait between attempts. "closed" makes no more of them. */
  readonly state: "connecting" | "open" | "closed";
  /** The client id that the server gave, once it has. */
  readonly id: string | undefined;
  /** The secret behind that id. Whoever has it can take this client's place. */
  readonly key: string;
  /** The id, when the server first accepts. Rejects if the state becomes "closed" before that. */
  readonly ready: Promise<string>;
  /** Drops the line, if there is one, and connects again after `delay` seconds (default 0), even when "closed". */
  reconnect(delay?: number): void;
  /** Ends the connection and stops reconnecting. The replica's playbacks run on. */
  close(): void;
}
