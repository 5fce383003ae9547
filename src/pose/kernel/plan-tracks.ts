import type { Binding, Target } from "../binding.ts";
import type { ChannelData } from "../data.ts";
import { LANES, MOVES } from "../layout.ts";
import { nearlyEqual } from "../numbers.ts";

/** Up to four channels, of one property and one group, that the kernel samples together. */
export interface Track {
  readonly interpolation: ChannelData["interpolation"];
  /** An index into the plan's timelines; -1 when no channel changes. */
  readonly timeline: number;
  readonly targets: Target[];
}

interface Property {
  readonly group: number;
  /** 0 for translation, 1 for rotation, 2 for scale. */
  readonly index: number;
  readonly isAtRest: boolean;
  readonly tracks: Track[];
}

export interface Plan {
  readonly timelines: readonly Float32Array[];
  readonly properties: readonly Property[];
}

/** Sorts a binding's channels into as few tracks as keep every key where the source has it. */
export function planTracks({ transforms, skeleton }: Binding): Plan {
  const timelines = new Timelines();
  const byProperty = groupBy(transforms, ({ slot, channel }) => `${slot >> 2} ${channel.path}`);
  const isAtRest = ({ channel, at, width }: Target) =>
    channel.times.length === 1 &&
    nearlyEqual(
      channel.first,
      0,
      channel.first.map((_, i) => skeleton.rest[at + i * LANES]),
      width,
    );
  const properties = byProperty.map((targets) => ({
    group: targets[0].slot >> 2,
    index: Math.log2(MOVES[targets[0].channel.path]),
    isAtRest: targets.every(isAtRest),
    tracks: tracksFor(targets, timelines),
  }));
  return { timelines: timelines.all, properties };
}

function tracksFor(targets: readonly Target[], timelines: Timelines): Track[] {
  const moving = targets.filter(({ channel }) => channel.times.length > 1);
  const distinct = new Timelines();
  // A key added on a straight line changes nothing, so linear channels can share the union of their times. Not so
  // one that jumps, with two keys at one time.
  const sharing = groupBy(moving, ({ channel: { interpolation, times } }) =>
    interpolation === "LINEAR" && !hasJump(times) ? "union" : `${interpolation} ${distinct.indexOf(times)}`,
  );
  const tracks: Track[] = sharing.map((targets) => {
    const [{ times, interpolation }, ...others] = targets.map(({ channel }) => channel);
    const isShared = others.every((other) => sameTimes(other.times, times));
    const all = isShared
      ? times
      : Float32Array.from(new Set(targets.flatMap(({ channel }) => [...channel.times]))).sort();
    return { interpolation, timeline: timelines.indexOf(all), targets };
  });
  if (tracks.length === 0) tracks.push({ interpolation: "LINEAR", timeline: -1, targets: [] });
  tracks[0].targets.push(...targets.filter((target) => !moving.includes(target)));
  return tracks;
}

/** Equal lists of times are kept, and so searched, once. */
class Timelines {
  readonly all: Float32Array[] = [];
  private readonly bySum = new Map<number, number[]>();

  indexOf(times: Float32Array): number {
    let sum = 0;
    for (let key = 0; key < times.length; key++) sum += times[key] * (key + 1);
    const candidates = this.bySum.get(sum) ?? [];
    const known = candidates.find((index) => sameTimes(this.all[index], times));
    if (known !== undefined) return known;
    this.bySum.set(sum, [...candidates, this.all.length]);
    return this.all.push(times) - 1;
  }
}

function hasJump(times: Float32Array): boolean {
  for (let key = 1; key < times.length; key++) if (times[key] === times[key - 1]) return true;
  return false;
}

function sameTimes(a: Float32Array, b: Float32Array): boolean {
  return a === b || (a.length === b.length && a.every((time, key) => time === b[key]));
}

function groupBy<T>(items: readonly T[], keyOf: (item: T) => string): T[][] {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    groups.set(key, [...(groups.get(key) ?? []), item]);
  }
  return [...groups.values()];
}
