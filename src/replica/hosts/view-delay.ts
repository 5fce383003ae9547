import { badArgument } from "../../base/checks.ts";
import { clamp } from "../../base/numbers.ts";
import type { TimeBase } from "../../presenter/reused-layer.ts";

const LONGEST_VIEW_DELAY = 1;
/** Seconds of delay gained or lost in a second. The picture runs at 0.6 or 1.4 times its speed meanwhile. */
const EASING_RATE = 0.4;

export function checkViewDelay(seconds: unknown): number {
  if (typeof seconds === "number" && seconds >= 0 && seconds <= LONGEST_VIEW_DELAY) return seconds;
  throw badArgument("viewDelay", `from 0 to ${LONGEST_VIEW_DELAY} seconds`, seconds);
}

/** How far in the past one host is shown, eased from one value to the next. */
export class ViewDelay implements TimeBase {
  #from: number;
  #to: number;
  #since = 0;
  readonly #clockOffset: () => number;
  readonly #frames: { readonly framedAt: number };

  constructor(seconds: number, clockOffset: () => number, frames: { readonly framedAt: number }) {
    this.#from = this.#to = seconds;
    this.#clockOffset = clockOffset;
    this.#frames = frames;
  }

  get offset(): number {
    return this.#clockOffset() - this.at(this.#frames.framedAt);
  }

  at(now: number): number {
    const moved = Math.max(0, now - this.#since) * EASING_RATE;
    return this.#from + clamp(this.#to - this.#from, -moved, moved);
  }

  aimAt(seconds: number, now: number): void {
    this.#from = this.at(now);
    this.#to = seconds;
    this.#since = now;
  }
}
