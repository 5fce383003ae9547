import type { Limits } from "../../base/limits.ts";
import { Catalog } from "../../catalog/catalog.ts";
import type { Pin } from "../../catalog/pin.ts";
import type { PinEntry } from "../../wire/down-reader.ts";
import { ClockEstimate } from "./clock-estimate.ts";

/** What a replica knows of one run of an authority. It outlasts a reconnect, and a restart makes a new one. */
export class RemoteRun {
  readonly id: number;
  /** Bits of `FEATURE`. */
  readonly features: number;
  readonly catalog: Catalog;
  readonly clock = new ClockEstimate();
  readonly #pins = new Map<number, { pin: Pin; revision: number }>();
  /** For each name, the catalog's revision that made its current version so. */
  readonly #currentSince = new Map<string, number>();

  constructor(id: number, features: number, limits: Readonly<Limits>) {
    this.id = id;
    this.features = features;
    this.catalog = new Catalog([], { limits });
  }

  readonly pinAt = (index: number): Pin | undefined => this.#pins.get(index)?.pin;

  /** The estimate of the authority's clock at that instant of the replica's. */
  timeAt(now: number): number {
    return now + this.clock.offsetAt(now);
  }

  hasPins(count: number): boolean {
    for (let index = count - 1; index >= 0; index--) if (!this.#pins.has(index)) return false;
    return true;
  }

  /** False when it is a blend space whose clips have not come yet. */
  learn({ index, revision, isCurrent, clip }: PinEntry): boolean {
    if (clip.points?.some((point) => !this.catalog.find(point.clip, point.version))) return false;
    if (revision < (this.#pins.get(index)?.revision ?? 0)) return true;
    this.#pins.set(index, { pin: this.catalog.adopt(clip, true), revision });
    if (isCurrent && revision >= (this.#currentSince.get(clip.name) ?? 0)) {
      this.#currentSince.set(clip.name, revision);
      this.catalog.publish(clip);
    }
    return true;
  }
}
