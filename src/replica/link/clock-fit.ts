import { clamp } from "../../base/numbers.ts";
import { BATCH_SIZE, OneWay } from "./one-way.ts";

/** One round trip bounds the offset from both sides: neither way can have taken less than no time. */
export interface Bounds {
  readonly atLeast: number;
  readonly atMost: number;
}

/** Drift changes with temperature, so older trips are kept only while they remember a faster line. */
const MEMORY = 120;
/** These give a good fit by themselves. */
const ENOUGH_BATCHES = 12;
/** Ten minutes of pings. A queue that outlasts them is taken for part of the line. */
const MOST_BATCHES = 150;
/** Quartz clocks differ by about this much. Until the trips show more, the fit expects no more. */
const USUAL_DRIFT = 3e-5;
const LARGEST_DRIFT = 5e-3;
/** Drifts are tried at `k³` of these from the last one: closely near it, and as far as 1,000 ppm. */
const DRIFT_UNIT = 1e-6;
const DRIFT_TRIES = 10;

/**
 * Fits offset and drift to the fastest trips. Each direction has a floor of its own, since both are rarely fast together.
 * The two share the drift, so while one is queued the other still shows how the offset moves.
 */
export class ClockFit {
  /** Seconds that the offset grows in a second. */
  drift = 0;
  readonly #up = new OneWay(1);
  readonly #down = new OneWay(-1);
  #expectedDrift = 0;

  /** Of round trips since `restart`. */
  get count(): number {
    return this.#up.count;
  }

  /** About how widely one direction's delays scatter. */
  get spread(): number {
    return (this.#up.spread + this.#down.spread) / 2;
  }

  /** The bounds that a round trip would give now if it were as fast as can be both ways. */
  boundsAt(now: number): Bounds {
    return { atLeast: -this.#down.floor(now, this.drift), atMost: this.#up.floor(now, this.drift) };
  }

  add({ atLeast, atMost }: Bounds, now: number): void {
    this.#up.add(atMost, now, this.drift);
    this.#down.add(-atLeast, now, this.drift);
    this.drift = this.#likelyDrift(now);
    const outdated = this.#countOutdated(now);
    this.#up.batches.splice(0, outdated);
    this.#down.batches.splice(0, outdated);
    if (outdated > 0) this.#expectedDrift = this.drift;
  }

  /** Forgets the trips. The clocks are the same ones, so their drift is expected to stay. */
  restart(): void {
    this.#up.clear();
    this.#down.clear();
    this.#expectedDrift = this.drift;
  }

  /** The mean of many drifts, each weighted by how likely it is. The likeliest alone would hop from trip to trip. */
  #likelyDrift(now: number): number {
    const tries = Array.from({ length: 2 * DRIFT_TRIES + 1 }, (_, index) => {
      const k = index - DRIFT_TRIES;
      const drift = this.drift + k ** 3 * DRIFT_UNIT;
      const gapToNeighbours = 3 * k ** 2 + 1;
      const prior = gapToNeighbours / (1 + ((drift - this.#expectedDrift) / USUAL_DRIFT) ** 2);
      return { drift, prior, cost: this.#up.cost(now, drift) + this.#down.cost(now, drift) };
    });
    const leastCost = Math.min(...tries.map(({ cost }) => cost));
    let sum = 0;
    let total = 0;
    for (const { drift, prior, cost } of tries) {
      const weight = prior * Math.exp(leastCost - cost);
      sum += weight * drift;
      total += weight;
    }
    return clamp(sum / total, -LARGEST_DRIFT, LARGEST_DRIFT);
  }

  /** How many of the oldest batches to forget. */
  #countOutdated(now: number): number {
    const { drift } = this;
    const up = this.#up;
    const down = this.#down;
    const [oldest] = up.batches;
    const { length } = up.batches;
    if (!oldest || length <= ENOUGH_BATCHES) return 0;
    // Slower both ways is a new route. Its floors show the drift, and the old ones no longer do.
    if (up.isSlower(now, drift, ENOUGH_BATCHES) && down.isSlower(now, drift, ENOUGH_BATCHES))
      return length - ENOUGH_BATCHES;
    const bestTrip = (from: number, to?: number) => up.floor(now, drift, from, to) + down.floor(now, drift, from, to);
    const wasFaster = bestTrip(0, 3) < bestTrip(-3) - Math.min(up.spread, down.spread) / BATCH_SIZE;
    return Number(length > MOST_BATCHES || (now > oldest.at + MEMORY && !wasFaster));
  }
}
