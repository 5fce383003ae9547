// A series of whole numbers, stored as the errors of a prediction. Smooth motion leaves errors of a few bits each.

/** How many earlier numbers a prediction uses. With 0 the series is one number, repeated. */
export const ORDERS = [0, 1, 2, 3];

/** Number `i` as those before it suggest: the same as the last, on their line, or on their parabola. */
export function predict(series: Float64Array, i: number, order: number): number {
  const known = Math.min(i, order);
  if (known < 2) return known === 0 ? 0 : series[i - 1];
  return known === 2 ? 2 * series[i - 1] - series[i - 2] : 3 * (series[i - 1] - series[i - 2]) + series[i - 3];
}

/** The size in bits that the next error is expected to have, after one of `size`. Rounded where it is used. */
export function nextExpectedSize(expected: number, size: number): number {
  return (expected + size) / 2;
}
