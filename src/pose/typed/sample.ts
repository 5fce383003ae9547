import { LARGEST_NUMBER } from "../../base/checks.ts";
import type { Channel } from "../channel.ts";
import { normalize } from "../numbers.ts";
import { fraction, slerp } from "./quaternion.ts";

/** The time that `sample` reads, in seconds. Never NaN. */
export const sampleTime = new Float64Array(1);

const nextKey = new Float64Array(4);

/** Writes the channel's value as glTF defines it. Outside its keys a channel holds the nearest one. */
export function sample(channel: Channel, out: Float64Array): void {
  const { times, values, width, interpolation } = channel;
  const time = sampleTime[0];
  let key = 0;
  for (let span = times.length; span > 1; span -= span >> 1) {
    if (times[key + (span >> 1)] <= time) key += span >> 1;
  }
  const isBetween = key + 1 < times.length && time > times[key] && interpolation !== "STEP";
  fraction[0] = isBetween ? (time - times[key]) / (times[key + 1] - times[key]) : 0;
  if (interpolation === "CUBICSPLINE") {
    sampleSpline(channel, key, out);
    return;
  }
  const at = key * width;
  for (let i = 0; i < width; i++) out[i] = values[at + i];
  if (!isBetween) return;
  if (channel.path === "rotation") {
    for (let i = 0; i < 4; i++) nextKey[i] = values[at + 4 + i];
    slerp(out, nextKey);
  } else {
    for (let i = 0; i < width; i++) out[i] += (values[at + width + i] - out[i]) * fraction[0];
  }
}

function sampleSpline({ times, values, width, path }: Channel, key: number, out: Float64Array): void {
  const t = fraction[0];
  const at = (key * 3 + 1) * width;
  for (let i = 0; i < width; i++) out[i] = values[at + i];
  if (t > 0) {
    const span = Math.min(times[key + 1] - times[key], LARGEST_NUMBER);
    const toNext = t * t * (3 - 2 * t);
    const leaving = t * (t - 1) * (t - 1) * span;
    const arriving = t * t * (t - 1) * span;
    for (let i = 0; i < width; i++) {
      const tangents = values[at + width + i] * leaving + values[at + 2 * width + i] * arriving;
      out[i] += (values[at + 3 * width + i] - out[i]) * toNext + tangents;
    }
  }
  if (path === "rotation") normalize(out, 0);
}
