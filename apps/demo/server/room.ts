import type { Authority, Peer } from "playhead";
import type { ToPage, ToServer } from "../messages.ts";

/** One open page. Its replicas that own hosts have the client ids `${id}/…`. */
export interface Visitor {
  readonly id: string;
  send(message: ToPage): void;
}

/** The server's side of one page: an authority, and the little game around it. */
export interface Room {
  readonly authority: Authority;
  join(visitor: Visitor): void;
  leave(visitor: Visitor): void;
  hear(visitor: Visitor, message: ToServer): void;
  /** Called when a replica connects. */
  connected?(peer: Peer): void;
  /** Called after each `authority.update()`. */
  tick?(): void;
}
