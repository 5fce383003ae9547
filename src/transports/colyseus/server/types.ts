import type { Authority } from "../../../authority/authority.ts";
import type { AuthorityOptions, Peer } from "../../../authority/types.ts";
import type { PlayheadError } from "../../../base/errors.ts";
import type { Identity } from "../../identity.ts";

/** What is used of a `Client` of @colyseus/core. */
export interface RoomClient {
  /** Its id in this room. */
  readonly sessionId: string;
  /** A `ClientState`. */
  readonly state: number;
  /** The transport's socket. */
  readonly ref: unknown;
  /** Sends a message. */
  send(type: string, message: unknown): void;
  /** Sends bytes as they are. */
  sendBytes(type: string, bytes: Uint8Array): void;
  /** Closes its socket. */
  leave(code?: number, reason?: string): void;
}

/** What is used of a `Room` of @colyseus/core. */
export interface ServerRoom<Client extends RoomClient = RoomClient> {
  /** The name of its type. */
  readonly roomName: string;
  /** Who is in it. */
  readonly clients: readonly Client[];
  /** The server's presence. That of Redis gives the default `save.redis`. */
  readonly presence: unknown;
  // TypeScript matches no narrower callback against the overloads that these have in Colyseus.
  /** Listens for one type of message. */
  onMessage(type: string, callback: never): unknown;
  /** Listens for one type of byte message. */
  onMessageBytes(type: string, callback: never): unknown;
  /** Writes its listing. */
  setMatchmaking(updates: Record<string, never>): Promise<void>;
  /** Sends all clients away, and ends it. */
  disconnect(code?: number): Promise<unknown>;
  /** Called by Colyseus when the process is to stop. */
  onBeforeShutdown(): void;
  /** Called by Colyseus when it has ended. */
  onDispose?(): unknown;
}

/** What is used of an ioredis `Redis` or `Cluster`. */
export interface RedisClient {
  /** Runs a script. It is called as `evalBuffer`, which every ioredis client has and its types leave out. */
  eval(script: string, keyCount: number, ...args: (string | number)[]): Promise<unknown>;
}

/** Where and how often a room saves. Times are in seconds. */
export interface SaveOptions {
  /** Names the world among the rooms of its type, in every process: a map or a match id, never `roomId`. */
  key: string;
  /** Default: the connection of the server's `RedisPresence`. */
  redis?: RedisClient;
  /** Between saves, and so the most that a crash loses. Default 1. */
  interval?: number;
  /** How long a copy of the room may be silent before another can take its place. Default 3. */
  lease?: number;
  /** How long the saves of a room that nobody runs are kept. Default 86,400. */
  keepFor?: number;
  /** How long to wait for Redis before reporting it down. Default 2. */
  timeout?: number;
  /** Called after each save that Redis has taken. */
  onSave?: () => void;
}

/** Options of `serveRoom`, beside those of the `Authority` that it makes. */
export interface ServeRoomOptions<Client extends RoomClient = RoomClient> extends AuthorityOptions {
  /** Saves the authority to Redis, and goes on from the latest save. */
  save?: SaveOptions;
  /** Calls of `authority.update()` a second. With 0, call it from your own loop. Default 30. */
  tickRate?: number;
  /** The client's id, at once. Default: its `sessionId`, which ends with the room. `anonymousId` outlives the room. */
  identify?: (client: Client, anonymousId: string) => Identity;
  /** Called for each link, reconnects included, before anything is sent on it. */
  onJoin?: (peer: Peer, client: Client) => void;
  /** Called once for each `onJoin`, and before the same id's next one. */
  onLeave?: (peer: Peer, client: Client) => void;
  /** Told of trouble with saves, and of callbacks that throw. Default: one process warning for each kind. */
  onError?: (error: PlayheadError) => void;
  /** With more bytes than this unsent, a peer is congested and is sent nothing. Default 65,536. */
  maxBuffered?: number;
  /** Seconds after which a link that has said no hello is ended. Default 10. */
  timeout?: number;
}

/** An authority that runs in a room, and stops with it. */
export interface RoomServer {
  /** Spawn hosts and play clips on it. */
  readonly authority: Authority;
  /** Whether it went on from a save. If not, the world is yours to fill. */
  readonly restored: boolean;
  /** The connected peers, by client id. */
  readonly peers: ReadonlyMap<string, Peer>;
  /** Saves now, and resolves when Redis has it. */
  save(): Promise<void>;
  /** Deletes the saves and makes no more: for a match that is over. */
  forget(): Promise<void>;
}
