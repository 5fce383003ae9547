import { LARGEST_NUMBER } from "../base/checks.ts";

/** No element of a matrix is left larger, so the product of two is finite in 32 bits. */
export const LARGEST_ELEMENT = 1e18;

/** NaN becomes 0. */
export function bounded(value: number, largest = LARGEST_NUMBER): number {
  return value > largest ? largest : value < -largest ? -largest : value || 0;
}

/**
 * Bounds a value in place, and zeroes the components that are only an exporter's rounding noise. Products of such
 * noise are denormal numbers, which can halve a processor's speed.
 */
export function clean(values: Float32Array, at: number, width: number): void {
  let largest = 0;
  for (let i = at; i < at + width; i++) {
    if (!(Math.abs(values[i]) <= LARGEST_NUMBER)) values[i] = bounded(values[i]);
    if (Math.abs(values[i]) > largest) largest = Math.abs(values[i]);
  }
  // Relative up to 1, so that neither a tiny model nor a small step far from the origin is lost.
  const noise = Math.max(Math.min(largest, 1) * 1e-6, 1e-10);
  for (let i = at; i < at + width; i++) if (Math.abs(values[i]) < noise) values[i] = 0;
}

/** Makes a unit quaternion in place. One with no direction becomes the identity. */
export function normalize(q: Float32Array | Float64Array, at: number): void {
  const length = Math.sqrt(q[at] * q[at] + q[at + 1] * q[at + 1] + q[at + 2] * q[at + 2] + q[at + 3] * q[at + 3]);
  if (length > 0 && length < Infinity) for (let i = at; i < at + 4; i++) q[i] /= length;
  else for (let i = 0; i < 4; i++) q[at + i] = i === 3 ? 1 : 0;
}

/** Whether two values differ by rounding only. */
export function nearlyEqual(a: ArrayLike<number>, at: number, b: ArrayLike<number>, width: number): boolean {
  let largest = 0;
  for (let i = 0; i < width; i++) largest = Math.max(largest, Math.abs(b[i]));
  const noise = Math.min(largest, 1) * 1e-5;
  for (let i = 0; i < width; i++) if (Math.abs(a[at + i] - b[i]) > noise) return false;
  return true;
}
