import type { RoomHost } from "../hosts/room-host.ts";

/** One tick's changes to some hosts of a group: encoded once, and sent to every viewer of that group. */
export interface Chunk {
  readonly bytes: Uint8Array;
  /** The hosts that it has an entry for. A viewer that misses the chunk is owed these. */
  readonly hosts: readonly RoomHost[];
  /** The highest number of those hosts. */
  readonly newestHost: number;
}
