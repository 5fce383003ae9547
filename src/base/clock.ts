import { checkFunction } from "./checks.ts";
import { describeCause, PlayheadError } from "./errors.ts";

/** Instants this close are the same instant: more than rounding gives, and far less than anyone sees. */
export const INSTANT = 1e-9;

/** Steps back below this are rounding in the user's clock, and are not worth a report. */
const NOISE = 1e-6;

/** Seconds that start at `start` and never go back, whatever the user's clock does. */
export class Clock {
  readonly #read: () => number;
  readonly #report: (error: PlayheadError) => void;
  #origin: number | undefined;
  #latest: number;
  #isSane = true;

  constructor(read: (() => number) | undefined, report: (error: PlayheadError) => void, start = 0) {
    this.#read = read ?? (() => performance.now() / 1000);
    checkFunction(this.#read, "nowSeconds");
    this.#report = report;
    this.#latest = start;
    this.now();
  }

  /** The last reading, which costs no new one. */
  get latest(): number {
    return this.#latest;
  }

  now(): number {
    let reading: number;
    try {
      reading = this.#read();
    } catch (cause) {
      return this.#standStill(`threw: ${describeCause(cause)}`);
    }
    if (!Number.isFinite(reading)) return this.#standStill(`gave ${describeCause(reading)}`);
    this.#origin ??= reading - this.#latest;
    const time = reading - this.#origin;
    if (time < this.#latest - NOISE) return this.#standStill(`went back by ${(this.#latest - time).toPrecision(3)} s`);
    this.#isSane = true;
    if (time > this.#latest) this.#latest = time;
    return this.#latest;
  }

  #standStill(problem: string): number {
    if (this.#isSane) {
      this.#report(new PlayheadError("bad-clock", `nowSeconds ${problem}. Time stands still until it is sane.`));
    }
    this.#isSane = false;
    return this.#latest;
  }
}
