/** The fastest of a few trips in a row. */
interface Batch {
  at: number;
  transit: number;
  count: number;
}

export const BATCH_SIZE = 12;
/** A batch does not reach across a pause in the pings. */
const LONGEST_BATCH = 15;
/** Clocks are read coarsely, so no line counts as steadier than this. */
const LEAST_SPREAD = 0.003;
/** A batch whose trips would all be this slow by chance once in e^3 times has met a queue. */
const QUEUED_COST = 3;

/**
 * The trips in one direction. A trip's transit is its arrival by one clock less its departure by the other: the delay,
 * plus or minus the offset. Delay has a floor, so the least transits lie on a straight line whose slope is the drift.
 */
export class OneWay {
  /** Oldest first. */
  readonly batches: Batch[] = [];
  /** Of trips since `clear`. */
  count = 0;
  /** 1 if the transit grows with the offset, and -1 if it shrinks. */
  readonly #sign: number;
  /** The mean difference between one transit and the next. */
  #jitter = 0;
  /** The same from batch to batch. It tells more where fast trips are rare, as under a bell curve. */
  #batchJitter = 0;
  #last = 0;
  #batchEndsAt = 0;

  constructor(sign: 1 | -1) {
    this.#sign = sign;
  }

  /** About how widely delays scatter. The fastest of n trips is about `spread / n` above the floor. */
  get spread(): number {
    return Math.max(LEAST_SPREAD, 3 * this.#jitter, BATCH_SIZE * this.#batchJitter);
  }

  add(transit: number, now: number, drift: number): void {
    // One spike must not pass for jitter.
    const change = Math.min(Math.abs(transit - this.#last), this.count < BATCH_SIZE ? 0.1 : this.spread);
    if (this.count > 0) this.#jitter += (change - this.#jitter) / Math.min(this.count, 32);
    this.#last = transit;
    this.count++;

    const batch = this.batches.at(-1);
    if (!batch || batch.count === BATCH_SIZE || now > this.#batchEndsAt) {
      this.batches.push({ at: now, transit, count: 1 });
      this.#batchEndsAt = now + LONGEST_BATCH;
      return;
    }
    batch.count++;
    if (transit < this.#projected(batch, now, drift)) Object.assign(batch, { at: now, transit });
    const before = this.batches.at(-2);
    if (batch.count < BATCH_SIZE || !before) return;
    const step = Math.abs(this.#projected(batch, now, drift) - this.#projected(before, now, drift));
    this.#batchJitter += (Math.min(step, this.spread / 4) - this.#batchJitter) / Math.min(this.batches.length, 16);
  }

  clear(): void {
    this.batches.length = this.count = 0;
  }

  /** The least transit that a trip could have now, going by the batches from index `from` up to `to`. */
  floor(now: number, drift: number, from = 0, to?: number): number {
    let floor = Infinity;
    for (const batch of this.batches.slice(from, to)) floor = Math.min(floor, this.#projected(batch, now, drift));
    return floor;
  }

  /** How badly a drift explains the batches: a negative log-likelihood. A queued batch costs the same under any drift. */
  cost(now: number, drift: number): number {
    const floor = this.floor(now, drift);
    const { spread } = this;
    let cost = 0;
    for (const batch of this.batches)
      cost += Math.min(QUEUED_COST, ((this.#projected(batch, now, drift) - floor) * batch.count) / spread);
    return cost;
  }

  /** None of the latest batches has come near the floor. */
  isSlower(now: number, drift: number, batches: number): boolean {
    return this.floor(now, drift, -batches) - this.floor(now, drift) > (QUEUED_COST * this.spread) / BATCH_SIZE;
  }

  #projected({ at, transit }: Batch, now: number, drift: number): number {
    return transit + this.#sign * drift * (now - at);
  }
}
