import { clamp } from "../base/numbers.ts";

/** One round trip bounds the offset from both sides: neither way can have taken less than no time. */
interface Sample {
  readonly atLeast: number;
  readonly atMost: number;
}

const SAMPLES = 120;
/** The last three seconds, at the slow rate of pings. */
const RECENT = 10;
/** A larger change of the estimate is made at once. */
const LARGEST_SLEW = 0.25;
/** Clocks that drift apart, or are read coarsely, may contradict an old sample by this much. */
const TOLERANCE = 0.002;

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
  #target = 0;
  #slew = { from: 0, since: 0, over: 0 };

  /** Continuous but for steps, and never slower than half speed. */
  offsetAt(now: number): number {
    const { from, since, over } = this.#slew;
    return now >= since + over ? this.#target : from + (this.#target - from) * Math.max(0, (now - since) / over);
  }

  /** True when the sample shows that one of the clocks has jumped, as in a sleep. */
  add(sample: Sample, now: number): boolean {
    if (sample.atLeast > sample.atMost + TOLERANCE) return false;
    const before = this.#samples;
    const agreeing = before.filter(
      (old) => old.atMost + TOLERANCE >= sample.atLeast && old.atLeast - TOLERANCE <= sample.atMost,
    );
    const samples = [...agreeing, sample].slice(-SAMPLES);
    const hasShifted = hasRecentShift(samples);
    const hasJumped = before.length > 0 && agreeing.length === 0;
    const trusted = hasShifted ? samples.slice(-RECENT) : samples;
    // The trip that shows a jump may have been under way during it, so it serves only until the next.
    this.#samples = hasJumped ? [] : trusted;
    const { atLeast, atMost } = tightest(trusted);
    this.roundTrip = Math.max(0, atMost - atLeast);
    this.#aimAt((atLeast + atMost) / 2, now);
    return hasShifted || hasJumped;
  }

  #aimAt(target: number, now: number): void {
    if (this.steps > 0 && target === this.#target) return;
    const from = this.offsetAt(now);
    const distance = Math.abs(target - from);
    const isStep = this.steps === 0 || distance > LARGEST_SLEW;
    this.steps += Number(isStep);
    this.#target = target;
    this.#slew = {
      from: isStep ? target : from,
      since: now,
      over: isStep ? 0 : clamp(distance * 10, 0.05, 2 * LARGEST_SLEW),
    };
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
 * A jump shorter than the way to the authority contradicts no sample. It shows as both bounds moving the same way,
 * by more than the line's jitter explains. Delay only ever moves them apart.
 */
function hasRecentShift(samples: readonly Sample[]): boolean {
  if (samples.length < RECENT * 3) return false;
  const older = samples.slice(0, -RECENT);
  const [was, is] = [tightest(older), tightest(samples.slice(-RECENT))];
  const meanTrip = older.reduce((sum, { atLeast, atMost }) => sum + atMost - atLeast, 0) / older.length;
  const noise = TOLERANCE + Math.max(0, meanTrip - (was.atMost - was.atLeast)) / 4;
  const [low, high] = [is.atLeast - was.atLeast, is.atMost - was.atMost];
  return Math.min(low, high) > noise || Math.max(low, high) < -noise;
}
