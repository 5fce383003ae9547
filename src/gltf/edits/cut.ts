import type { Marker } from "../../catalog/types.ts";
import { withoutRepeats } from "../../files/keys.ts";
import { prepareChannel, valueAt } from "../../pose/channel.ts";
import type { ChannelData } from "../../pose/data.ts";
import { portable, portableKeys } from "./keys.ts";

export type TimeRange = readonly [start: number, end: number];

/** The part of a channel within the range, which then starts at 0. Its curve is unchanged. */
export function cutChannel(channel: ChannelData, [start, end]: TimeRange): ChannelData {
  const { times, values, interpolation } = channel;
  if (times.length === 1) return channel;
  const stride = values.length / times.length;
  const keyAt = interpolation === "CUBICSPLINE" ? splineKeys(channel) : plainKeys(channel);
  const kept: { time: number; key: Float32Array }[] = [];
  // Outside its keys a channel holds still, so an end of the range needs a key only if there is one beyond it.
  if (times[0] <= start || times[0] > end) kept.push({ time: start, key: keyAt(start) });
  times.forEach((time, i) => {
    if (time > start && time <= end) kept.push({ time, key: values.subarray(i * stride, (i + 1) * stride) });
  });
  if (times[times.length - 1] > end && kept[kept.length - 1].time < end) kept.push({ time: end, key: keyAt(end) });

  const cut = new Float32Array(kept.length * stride);
  for (const [i, { key }] of kept.entries()) cut.set(key, i * stride);
  return withoutRepeats({ ...channel, times: Float32Array.from(kept, ({ time }) => time - start), values: cut });
}

/** The markers within the range, counted from its start. One that is malformed stays, for the catalog to refuse. */
export function cutMarkers(markers: readonly Marker[], [start, end]: TimeRange): Marker[] {
  return markers.flatMap((marker) => {
    const { time, duration } = marker ?? {};
    if (typeof time !== "number" || typeof (duration ?? 0) !== "number") return marker;
    const [from, until] = [Math.max(time, start), Math.min(time + (duration ?? 0), end)];
    if (from > until) return [];
    return { ...marker, time: portable(from - start), duration: duration && portable(until - from) };
  });
}

function plainKeys(channel: ChannelData): (time: number) => Float32Array {
  const prepared = prepareChannel(channel);
  return (time) => portableKeys(valueAt(prepared, time));
}

/** A key with the spline's value and, as both tangents, its slope. A rotation keeps its length, as the curve needs. */
function splineKeys({ times, values }: ChannelData): (time: number) => Float32Array {
  const width = values.length / times.length / 3;
  const part = (key: number, which: number) =>
    values.subarray((key * 3 + which) * width, (key * 3 + which + 1) * width);
  return (time) => {
    const key = times.findLastIndex((each) => each <= time);
    const result = new Float32Array(3 * width);
    result.set(part(Math.max(key, 0), 1), width);
    if (key < 0 || key === times.length - 1) return result;
    const span = times[key + 1] - times[key];
    const t = (time - times[key]) / span;
    const [from, leaving, arriving, to] = [part(key, 1), part(key, 2), part(key + 1, 0), part(key + 1, 1)];
    for (let i = 0; i < width; i++) {
      const rise = to[i] - from[i];
      const bend = t * (t - 1) * span * ((t - 1) * leaving[i] + t * arriving[i]);
      const slope =
        (6 * t * (1 - t) * rise) / span + (3 * t - 1) * (t - 1) * leaving[i] + t * (3 * t - 2) * arriving[i];
      result[i] = result[2 * width + i] = slope;
      result[width + i] = from[i] + rise * t * t * (3 - 2 * t) + bend;
    }
    return result;
  };
}
