import { writeWhole } from "../../wire/entry-writer.ts";
import type { Basis } from "../../wire/values.ts";
import { Writer } from "../../wire/writer.ts";
import type { RoomHost } from "../hosts/room-host.ts";

/**
 * The whole hosts that this tick has encoded. After a stall every peer is owed much the same ones, and encoding them for
 * each would make the tick long enough to cause the next stall.
 */
export class SnapshotCache {
  readonly #byFlags = new Map<number, Map<RoomHost, Uint8Array>>();
  readonly #out = new Writer();

  entryOf(host: RoomHost, flags: number, basis: Basis): Uint8Array {
    let entries = this.#byFlags.get(flags);
    if (!entries) {
      entries = new Map();
      this.#byFlags.set(flags, entries);
    }
    let entry = entries.get(host);
    if (!entry) {
      writeWhole(this.#out, host.snapshot(), flags, basis);
      entry = this.#out.take();
      entries.set(host, entry);
    }
    return entry;
  }

  /** An entry's instants count from its packet's stamp, so it holds for one tick. */
  endTick(): void {
    if (this.#byFlags.size > 0) this.#byFlags.clear();
  }
}
