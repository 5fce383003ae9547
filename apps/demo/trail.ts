import type { Place } from "./messages.ts";
import { wrapAngle } from "./rules.ts";

/** Over four seconds at the server's 30 a second, which covers the longest view delay and a claim's way up. */
const MOST_SAMPLES = 128;

/** Where one fighter has been, by the authority's clock. The pages draw from one, and the server rewinds one. */
export class Trail {
  readonly #samples: (Place & { at: number })[];

  constructor(at: number, { x, z, heading }: Place) {
    this.#samples = [{ at, x, z, heading }];
  }

  /** The newest sample. */
  get last(): Place & { at: number } {
    return this.#samples[this.#samples.length - 1];
  }

  /** Ignores a sample that is not the newest. */
  add(at: number, { x, z, heading }: Place): void {
    if (at <= this.last.at) return;
    if (this.#samples.push({ at, x, z, heading }) > MOST_SAMPLES) this.#samples.shift();
  }

  /** Before the first sample and after the last, the fighter stands still. */
  sample(at: number): Place {
    const after = this.#samples.find((each) => each.at >= at) ?? this.last;
    const before = this.#samples.findLast((each) => each.at <= at) ?? after;
    const share = before === after ? 0 : (at - before.at) / (after.at - before.at);
    return {
      x: before.x + (after.x - before.x) * share,
      z: before.z + (after.z - before.z) * share,
      heading: before.heading + wrapAngle(after.heading - before.heading) * share,
    };
  }
}
