export interface Rate {
  readonly perSecond: number;
  readonly burst: number;
}

/** Allows a steady rate with bursts. The rate comes with each call, since it follows what a client owns. */
export class TokenBucket {
  /** Spent and not yet refilled. Counted this way, a burst that has grown is there at once. */
  #spent = 0;
  #refilledAt = 0;

  /** What may be spent now. It is negative after an overdraft. */
  available(now: number, { perSecond, burst }: Rate): number {
    this.#spent = Math.max(0, this.#spent - (now - this.#refilledAt) * perSecond);
    this.#refilledAt = now;
    return burst - this.#spent;
  }

  /** Never refuses: ask `available` first. */
  spend(amount: number): void {
    this.#spent += amount;
  }
}
