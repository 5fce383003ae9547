import { writeWhole } from "../../wire/entry-writer.ts";
import type { Basis } from "../../wire/values.ts";
import { Writer } from "../../wire/writer.ts";
import type { RoomHost } from "../hosts/room-host.ts";

/**
 * The whole hosts that this tick has encoded. After a stall every peer is owed much the same ones, and encoding them for
 * each would make the tick long enough to cause the next stall.
 */
export class SnapshotCache {
  readonly #byVariant = new Map<number, Map<RoomHost, Uint8Array>>();
  readonly #out = new Writer();

  entryOf(host: RoomHost, flags: number, isWitnessed: boolean, basis: Basis): Uint8Array {
    const variant = flags * 2 + Number(isWitnessed);
    let entries = this.#byVariant.get(variant);
    if (!entries) {
      entries = new Map();
      this.#byVariant.set(variant, entries);
    }
    let entry = entries.get(host);
    if (!entry) {
      writeWhole(this.#out, { ...host.snapshot(), isWitnessed }, flags, basis);
      entry = this.#out.take();
      entries.set(host, entry);
    }
    return entry;
  }

  /** An entry's instants count from its packet's stamp, so it holds for one tick. */
  endTick(): void {
    if (this.#byVariant.size > 0) this.#byVariant.clear();
  }
}
