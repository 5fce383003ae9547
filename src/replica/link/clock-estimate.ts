import { clamp } from "../../base/numbers.ts";

/** One round trip bounds the offset from both sides: neither way can have taken less than no time. */
interface Sample {
  readonly atLeast: number;
  readonly atMost: number;
}

const SAMPLES = 120;
/** With this many, the fastest trips are close to the line's best. */
const ENOUGH_SAMPLES = 10;
/** A larger change of the estimate is made at once. */
const LARGEST_SLEW = 0.25;
/** Clocks that drift apart, or are read coarsely, may contradict an old sample by this much. */
const TOLERANCE = 0.002;
/** After this long without a sample, the old ones count only as far as drift allows. */
const GAP = 5;
const LARGEST_DRIFT = 5e-4;

/**
 * The authority's clock less this replica's. The fastest trip in each direction is taken apart from the other,
 * since both are rarely fast together; the estimate is half way between the two bounds.
 */
export class ClockEstimate {
  /** As of this frame. */
  offset = 0;
  /** Of the fastest trips. */
  roundTrip = 0;
  /** Counts the changes that were made at once. 0 while there is no estimate. */
  steps = 0;
  #samples: Sample[] = [];
  #sampledAt = Infinity;
  #target = 0;
  #slew = { from: 0, since: 0, over: 0 };

  /** Continuous but for steps, and never slower than half speed. */
  offsetAt(now: number): number {
    const { from, since, over } = this.#slew;
    return now >= since + over ? this.#target : from + (this.#target - from) * Math.max(0, (now - since) / over);
  }

  /** True when the older samples have lost their worth, as after a sleep, so that many new ones are wanted. */
  add(sample: Sample, now: number): boolean {
    if (sample.atLeast > sample.atMost + TOLERANCE) return false;
    const drift = now > this.#sampledAt + GAP ? (now - this.#sampledAt) * LARGEST_DRIFT : 0;
    this.#sampledAt = now;
    const before = this.#samples.map(({ atLeast, atMost }) => ({ atLeast: atLeast - drift, atMost: atMost + drift }));
    const agreeing = before.filter(
      (old) => old.atMost + TOLERANCE >= sample.atLeast && old.atLeast - TOLERANCE <= sample.atMost,
    );
    const hasJumped = (before.length > 0 && agreeing.length === 0) || isTooFast(sample, before);
    const trusted = hasJumped ? [sample] : [...agreeing, sample].slice(-SAMPLES);
    // The trip that shows a jump may have been under way during it, so it serves only until the next.
    this.#samples = hasJumped ? [] : trusted;
    const { atLeast, atMost } = tightest(trusted);
    this.roundTrip = Math.max(0, atMost - atLeast);
    this.#aimAt((atLeast + atMost) / 2, now);
    return hasJumped || drift > 0;
  }

  #aimAt(target: number, now: number): void {
    if (this.steps > 0 && target === this.#target) return;
    const from = this.offsetAt(now);
    const distance = Math.abs(target - from);
    const isStep = this.steps === 0 || distance > LARGEST_SLEW;
    this.steps += Number(isStep);
    this.#target = target;
    const over = isStep ? 0 : clamp(distance * 10, 0.05, 2 * LARGEST_SLEW);
    this.#slew = { from: isStep ? target : from, since: now, over };
    this.offset = this.offsetAt(now);
  }
}

function tightest(samples: readonly Sample[]): Sample {
  return {
    atLeast: Math.max(...samples.map(({ atLeast }) => atLeast)),
    atMost: Math.min(...samples.map(({ atMost }) => atMost)),
  };
}

/**
 * A jump shorter than the way to the authority contradicts no sample. It shows as one way that beats all before it
 * by more than the line's jitter explains, which no delay can do.
 */
function isTooFast(sample: Sample, before: readonly Sample[]): boolean {
  if (before.length < ENOUGH_SAMPLES) return false;
  const best = tightest(before);
  const meanTrip = before.reduce((sum, { atLeast, atMost }) => sum + atMost - atLeast, 0) / before.length;
  const noise = 2 * TOLERANCE + Math.max(0, meanTrip - (best.atMost - best.atLeast)) / 4;
  return Math.max(sample.atLeast - best.atLeast, best.atMost - sample.atMost) > noise;
}
