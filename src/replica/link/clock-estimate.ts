import { clamp } from "../../base/numbers.ts";
import { type Bounds, ClockFit } from "./clock-fit.ts";

/** A larger change of the estimate is made at once. */
const LARGEST_SLEW = 0.25;
/** Clocks that are read coarsely may beat a bound by this much. */
const TOLERANCE = 0.002;
/** Fewer round trips than this say nothing about a line's jitter. */
const FEW_TRIPS = 5;
/** With this many, a fit is as good as the estimate that it replaces. */
const ENOUGH_TRIPS = 48;
/** Few enough that their median follows a change within 10 s, at the rare pings of a calm line. */
const RECENT_TRIPS = 7;
/** Up to this spread of delays, a few pings find the floor. */
const CALM_SPREAD = 0.02;
/** A second trip that is too fast must come within this many of the first. */
export const CONFIRMING_TRIPS = 10;

/**
 * What a sample showed. "suspect": it was too fast for the line, which may be luck.
 * "changed": a clock has jumped, as in a sleep, or the line has become faster, so earlier trips no longer count.
 */
type Verdict = "usual" | "suspect" | "changed";

/** The authority's clock less this replica's. It takes its value from a `ClockFit`, notices jumps, and smooths changes. */
export class ClockEstimate {
  /** As of this frame. */
  offset = 0;
  /** The median of the latest round trips. */
  roundTrip = 0;
  /** Counts the changes that were made at once. 0 while there is no estimate. */
  steps = 0;
  /** The latest round trip was near the best, on a line with little jitter. */
  isCalm = false;
  readonly #fit = new ClockFit();
  readonly #recentTrips: number[] = [];
  /** The fit has started over, and has not yet shown the estimate to be wrong. */
  #isHolding = false;
  /** Until the fit has this many trips, another that is too fast confirms a change. */
  #suspectUntil = 0;
  // The offset goes straight from `from` to `to`, and then on with the drift.
  #slew = { since: 0, from: 0, until: 0, to: 0, drift: 0 };

  /** Continuous but for steps, and never slower than half speed. */
  offsetAt(now: number): number {
    const { since, from, until, to, drift } = this.#slew;
    if (now >= until) return to + drift * (now - until);
    return now <= since ? from + drift * (now - since) : from + ((to - from) * (now - since)) / (until - since);
  }

  /** Takes in a round trip, or any other packet's stamp with `atMost` infinite. */
  add(sample: Bounds, now: number): Verdict {
    const verdict = this.#judge(sample, now);
    if (verdict === "changed") this.#startOver(sample, now);
    else if (verdict === "suspect") this.#suspectUntil = this.#fit.count + CONFIRMING_TRIPS;
    else this.#learn(sample, now);
    return verdict;
  }

  #learn(sample: Bounds, now: number): void {
    const trip = sample.atMost - sample.atLeast;
    if (trip === Infinity || trip < -TOLERANCE) return;
    this.#noteTrip(Math.max(0, trip));

    const fit = this.#fit;
    fit.add(sample, now);
    const { atLeast, atMost } = fit.boundsAt(now);
    const middle = (atLeast + atMost) / 2;
    const bestTrip = atMost - atLeast;
    this.isCalm = Math.max(fit.spread, trip - bestTrip) < CALM_SPREAD;
    const doubt = fit.count < FEW_TRIPS ? bestTrip / 2 : (2.5 * fit.spread) / fit.count;
    this.#isHolding &&= fit.count < ENOUGH_TRIPS && Math.abs(middle - this.offsetAt(now)) < doubt;
    if (!this.#isHolding) this.#aimAt(middle, now);
  }

  /** Delay only ever loosens bounds. One that is tighter than jitter explains cannot belong with the trips before it. */
  #judge(sample: Bounds, now: number): Verdict {
    if (this.steps === 0) return "usual";
    const { count, spread } = this.#fit;
    const aim = this.#aim(now);
    const best = count > 0 ? this.#fit.boundsAt(now) : { atLeast: aim, atMost: aim };
    const noise = TOLERANCE + spread * Math.max(6 / Math.max(count, FEW_TRIPS), 0.05);
    const lead = Math.max(sample.atLeast - best.atLeast, best.atMost - sample.atMost) - noise;
    // By the estimate, this packet arrived before it left.
    if (lead > Math.max(0, best.atMost - best.atLeast) / 2) return "changed";
    // No offset fits both it and the earlier trips, as when one of those spanned a sleep. Jitter cannot explain that.
    if (count > 0 && Math.max(sample.atLeast - best.atMost, best.atLeast - sample.atMost) > TOLERANCE) return "changed";
    if (lead <= 0 || count < FEW_TRIPS || sample.atMost === Infinity) return "usual";
    return count < this.#suspectUntil ? "changed" : "suspect";
  }

  #startOver({ atLeast, atMost }: Bounds, now: number): void {
    this.#fit.restart();
    this.#suspectUntil = 0;
    const aim = this.#aim(now);
    this.#isHolding = atLeast <= aim && aim <= atMost;
    if (this.#isHolding) return;
    // Only the bound that was broken is sure to be from after the jump, and the other way may have been held up.
    const oneWay = Math.min(this.roundTrip, atMost >= atLeast ? atMost - atLeast : Infinity) / 2;
    this.#aimAt(aim < atLeast ? atLeast + oneWay : atMost - oneWay, now);
  }

  #noteTrip(trip: number): void {
    const trips = this.#recentTrips;
    if (trips.push(trip) > RECENT_TRIPS) trips.shift();
    this.roundTrip = [...trips].sort((a, b) => a - b)[(trips.length - 1) >> 1] ?? trip;
  }

  /** What the offset would be with its slew finished. */
  #aim(now: number): number {
    const { until, to, drift } = this.#slew;
    return to + drift * (now - until);
  }

  #aimAt(target: number, now: number): void {
    const { drift } = this.#fit;
    const shown = this.offsetAt(now);
    const distance = Math.abs(target - shown);
    const over = clamp(distance * 10, 0.05, 2 * LARGEST_SLEW);
    const to = target + drift * over;
    const isStep = this.steps === 0 || Math.abs(to - shown) > LARGEST_SLEW;
    this.steps += Number(isStep);
    this.offset = isStep ? target : shown;
    this.#slew = { since: now, from: this.offset, until: now + over, to, drift };
  }
}
