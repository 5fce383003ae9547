// Turns a channel's keys into whole numbers.
import { originOf, type Rounding } from "../../files/packed/packed-clip.ts";
import type { ChannelData } from "../../pose/data.ts";

export interface RoundedChannel extends Rounding {
  /** One for each of a key's numbers, through all the keys. */
  series: Float64Array[];
}

/** The coarsest step, whatever the rig, since a clip may be played on another. */
const LEAST_PRECISION = 14;
const WEIGHT_PRECISION = 16;
/** A quaternion's part is left out only if it stays this large: a small one cannot be told well from the others. */
const LEAST_OMITTED = 0.5;

/** Keeps the channel within `tolerance` (see `tolerances`). Where rounding is unsafe or saves nothing, it is exact. */
export function roundChannel(channel: ChannelData, tolerance = 0): RoundedChannel {
  const { path, interpolation, times, values } = channel;
  const stride = values.length / times.length;
  // A spline's tangents magnify an error by the time between its keys.
  const plan = interpolation === "CUBICSPLINE" ? undefined : planRounding(channel, tolerance);
  const split = (numberAt: (at: number) => number, omitted?: number) =>
    [...Array(stride).keys()]
      .filter((part) => part !== omitted)
      .map((part) => Float64Array.from(times, (_, key) => numberAt(key * stride + part)));
  if (plan) {
    const { precision, omitted, numbers } = plan;
    const series = split((at) => Math.round((numbers[at] - originOf(path)) * 2 ** precision), omitted);
    const isWorthIt = precision < 64 && series.every((each) => each.every((whole) => Math.abs(whole) <= 2 ** 26));
    if (isWorthIt) return { precision, omitted, series };
  }
  const bits = new Int32Array(values.buffer, values.byteOffset, values.length);
  return { precision: 0, series: split((at) => bits[at]) };
}

/** Rounding moves each number by at most half a step, so a vector of three by √3 halves. */
function planRounding(
  { path, values }: ChannelData,
  tolerance: number,
): (Rounding & { numbers: ArrayLike<number> }) | undefined {
  const precisionFor = (step: number) => Math.max(LEAST_PRECISION, Math.ceil(-Math.log2(step)));
  if (path === "weights") return { precision: WEIGHT_PRECISION, numbers: values };
  if (path === "translation") return { precision: precisionFor((2 * tolerance) / Math.sqrt(3)), numbers: values };
  if (path === "scale") {
    const smallest = values.reduce((least, value) => Math.min(least, Math.abs(value) || 1), Infinity);
    return { precision: precisionFor(2 * tolerance * smallest), numbers: values };
  }
  const numbers = alignedRotations(values);
  if (!numbers) return undefined;
  const least = [Infinity, Infinity, Infinity, Infinity];
  for (let at = 0; at < numbers.length; at++) least[at % 4] = Math.min(least[at % 4], Math.abs(numbers[at]));
  const omitted = least.indexOf(Math.max(...least));
  // A rotation is off by twice the angle that its quaternion is.
  if (least[omitted] < LEAST_OMITTED) return { precision: precisionFor(tolerance / 2), numbers };
  return {
    precision: precisionFor((tolerance * least[omitted]) / Math.sqrt(3)),
    omitted,
    numbers: numbers.map((number, at) => number * Math.sign(numbers[at - (at % 4) + omitted])),
  };
}

/**
 * Unit quaternions, each on the side of the one before. Undefined if two keys are over 120° apart: near half a turn,
 * the last digit decides which way round is the short one.
 */
function alignedRotations(values: Float32Array): Float64Array | undefined {
  const keys = Float64Array.from(values);
  for (let at = 0; at < keys.length; at += 4) {
    const key = keys.subarray(at, at + 4);
    const length = Math.sqrt(key.reduce((sum, number) => sum + number * number, 0));
    const cosine = at === 0 ? 1 : key.reduce((sum, number, i) => sum + number * keys[at - 4 + i], 0) / length;
    if (Math.abs(cosine) < 0.5) return undefined;
    for (let i = 0; i < 4; i++) key[i] *= Math.sign(cosine) / length;
  }
  return keys;
}
