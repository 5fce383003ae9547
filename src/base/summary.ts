/** A series of measurements, in brief. */
export interface Summary {
  /** How many there were. */
  count: number;
  /** Their mean, or 0. */
  mean: number;
  /** The largest, or 0. */
  max: number;
}

export function emptySummary(): Summary {
  return { count: 0, mean: 0, max: 0 };
}

export function addSample(summary: Summary, value: number): void {
  summary.mean += (value - summary.mean) / ++summary.count;
  summary.max = Math.max(summary.max, value);
}
