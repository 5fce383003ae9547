import type { Clock } from "../base/clock.ts";
import { addSample, emptySummary } from "../base/summary.ts";
import type { PresentationMetrics } from "./types.ts";

/** What a playback waits for, as bits. */
export const WAITS = { forEvaluator: 1, forContent: 2, isPending: 4 } as const;

/** Keeps the presentation's metrics. */
export class PresentationMeter {
  readonly metrics: Omit<PresentationMetrics, "staleDrops"> = {
    pending: 0,
    peakPending: 0,
    pendingDwell: emptySummary(),
    contentGap: emptySummary(),
    bindError: emptySummary(),
    lateBind: { phaseAligned: 0, replayOnce: 0, expireIfMissed: 0 },
    sameMeshNoops: 0,
    evaluatorRebuilds: 0,
    resurrections: 0,
  };
  readonly #clock: Clock;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** What a playback waits for has changed. Each of the two waits ends once, counted from `learnedAt`. */
  waitsChanged(before: number, after: number, learnedAt: number): void {
    const { metrics } = this;
    const ended = before & ~after;
    if (ended & WAITS.forEvaluator) addSample(metrics.pendingDwell, this.#clock.now() - learnedAt);
    if (ended & WAITS.forContent) addSample(metrics.contentGap, this.#clock.now() - learnedAt);
    metrics.pending += ((after & WAITS.isPending) - (before & WAITS.isPending)) / WAITS.isPending;
    metrics.peakPending = Math.max(metrics.peakPending, metrics.pending);
  }
}
