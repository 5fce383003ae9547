import type { PlayheadError } from "../../../base/errors.ts";
import type { RetryOptions } from "../../retries.ts";

/** What is used of a `Room` of @colyseus/sdk. */
export interface ClientRoom {
  /** Its socket. */
  readonly connection: { readonly isOpen: boolean; close(code?: number, reason?: string): void };
  /** The SDK's own reconnecting. */
  readonly reconnection: { enabled: boolean; readonly isReconnecting: boolean };
  // The SDK narrows message types to those that the server's room declares, which leaves ours out.
  /** Listens for one type of message. */
  onMessage(type: never, callback: never): () => void;
  /** Sends a message. */
  send(type: never, message: never): void;
  /** Sends bytes as they are. */
  sendBytes(type: string, bytes: Uint8Array): void;
  /** Listens for a lost socket that the SDK may reconnect. */
  onDrop(callback: (code: number) => void): unknown;
  /** Listens for the new socket after a drop. */
  onReconnect(callback: () => void): unknown;
  /** Listens for the end of its place in the room. */
  onLeave(callback: (code: number, reason?: string) => void): unknown;
  /** Leaves the room. */
  leave(): Promise<unknown>;
}

/** Options of `connectRoom`. Times are in seconds. */
export interface ConnectRoomOptions<Room extends ClientRoom = ClientRoom> extends RetryOptions {
  /** The secret behind the server's `anonymousId`. Default: random, one for each replica. */
  key?: string;
  /** Called with each room that is joined: the place to listen to its Schema state. */
  onRoom?: (room: Room) => void;
  /** Called each time the room gives the replica a link. */
  onOpen?: (id: string) => void;
  /** Called each time a link or an attempt ends, other than by `close()`. */
  onClose?: (error: PlayheadError, willRetry: boolean) => void;
  /** With a function: how long the SDK's reconnection is left to itself before joining anew is tried too. Default 1. */
  rejoinAfter?: number;
  /** With a function: the silence after which a room is given up, and the longest wait for a join. Default 10. */
  timeout?: number;
}

/** A replica's connection to a room, across all its reconnects. */
export interface RoomConnection<Room extends ClientRoom = ClientRoom> {
  /** "connecting" includes the wait between attempts. "closed" makes no more of them. */
  readonly state: "connecting" | "open" | "closed";
  /** The client id that the room gave, once it has. */
  readonly id: string | undefined;
  /** The secret behind the server's `anonymousId`. */
  readonly key: string;
  /** The room in use. */
  readonly room: Room | undefined;
  /** The id, when a room first accepts. Rejects if the state becomes "closed" before that. */
  readonly ready: Promise<string>;
  /** Ends the link. A room that you gave stays joined; one that came from your function is left. */
  close(): void;
}
