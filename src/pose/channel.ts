import { AT_START, type ChannelData } from "./data.ts";
import { clean, nearlyEqual, normalize } from "./numbers.ts";
import { sample, sampleTime } from "./typed/sample.ts";

/** A channel that is ready to sample: bounded, its rotations of unit length, and one key if it never changes. */
export interface Channel extends ChannelData {
  /** Numbers in one value. */
  readonly width: number;
  /** What an additive layer is measured from: the value at time 0, unless a binding has put a reference pose's here. */
  readonly first: readonly number[];
}

export function prepareChannel(data: ChannelData): Channel {
  const { node, occurrence, path, morph } = data;
  let { interpolation, times } = data;
  let values = data.values.slice();
  const isCubic = interpolation === "CUBICSPLINE";
  // As an integer, or every index that is made from it would be a float.
  const width = (values.length / times.length / (isCubic ? 3 : 1)) | 0;
  // A spline runs through its quaternions as they are, so only its result is normalised.
  if (path === "rotation" && !isCubic) alignRotations(values);
  const isConstant = cleanKeys(values, width) && !isCubic;
  if (isConstant) [interpolation, times, values] = ["LINEAR", AT_START, values.slice(0, width)];
  const channel = { node, occurrence, path, morph, interpolation, times, values, width, first: [] as number[] };
  channel.first = Array.from(valueAt(channel, 0));
  return channel;
}

/** Says whether the values are then all the same. */
function cleanKeys(values: Float32Array, width: number): boolean {
  let isConstant = true;
  for (let at = 0; at < values.length; at += width) {
    clean(values, at, width);
    isConstant &&= nearlyEqual(values, at, values, width);
  }
  return isConstant;
}

/** The channel with each value, and each tangent of a spline, changed by `change`. */
export function mapValues(channel: Channel, change: (value: number[]) => readonly number[]): Channel {
  const { values, width } = channel;
  const changed: number[] = [];
  for (let at = 0; at < values.length; at += width) changed.push(...change([...values.subarray(at, at + width)]));
  return prepareChannel({ ...channel, values: Float32Array.from(changed) });
}

/** For use outside a frame: it allocates. */
export function valueAt(channel: Channel, time: number): Float64Array {
  const value = new Float64Array(channel.width);
  sampleTime[0] = time;
  sample(channel, value);
  return value;
}

/** Puts each key on the side of the one before, so that the short way between them is the straight one. */
function alignRotations(keys: Float32Array): void {
  for (let at = 0; at < keys.length; at += 4) {
    let dot = 0;
    normalize(keys, at);
    if (at > 0) for (let i = at; i < at + 4; i++) dot += keys[i] * keys[i - 4];
    if (dot < 0) for (let i = at; i < at + 4; i++) keys[i] = -keys[i];
  }
}
