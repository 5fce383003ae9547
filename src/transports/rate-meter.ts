/** Measures how far something has run ahead of a steady rate. One second's worth may come at once. */
export class RateMeter {
  readonly #costMs: number;
  /** When all that was counted would have come, at the steady rate. */
  #dueAt = 0;

  constructor(perSecond: number) {
    this.#costMs = 1000 / perSecond;
  }

  /** Counts one more. Returns the milliseconds by which it is early, or 0. */
  count(): number {
    const now = performance.now();
    this.#dueAt = Math.max(this.#dueAt, now) + this.#costMs;
    return Math.max(0, this.#dueAt - now - 1000);
  }

  /** Counts one more only if it is within the rate, and says whether it was. */
  tryCount(): boolean {
    if (this.count() === 0) return true;
    this.#dueAt -= this.#costMs;
    return false;
  }
}
