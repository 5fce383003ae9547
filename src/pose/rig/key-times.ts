import type { Channel } from "../channel.ts";

/** Joints that turn together between two keys trace no simple arc, so a longer gap than this gets keys of its own. */
const LONGEST_GAP = 1 / 20;
/** However long a gap is, a joint turns half way round in it at most, so this many steps are fine enough. */
const MOST_STEPS = 64;
/** A jump becomes two keys this far apart, in seconds. */
const JUMP = 1e-4;
/** Channels that were thinned one by one may have far more times together than any motion needs. */
const MOST_PER_SECOND = 120;
/** Bounds the memory of a retargeted clip. It is 18 minutes at 30 keys a second. */
const MOST_KEYS = 2 ** 15;

/** The times at which to retarget these channels, and how to go between them. */
export function keyTimes(channels: readonly Channel[]): Pick<Channel, "times" | "interpolation"> {
  const moving = channels.filter(({ times }) => times.length > 1);
  const isStepped = moving.length > 0 && moving.every(({ interpolation }) => interpolation === "STEP");
  const interpolation = isStepped ? "STEP" : "LINEAR";
  const found = new Set([0]);
  const seen = { LINEAR: new Set(), STEP: new Set(), CUBICSPLINE: new Set() };
  for (const channel of moving) {
    const { times } = channel;
    if (seen[channel.interpolation].has(times)) continue;
    seen[channel.interpolation].add(times);
    for (let key = 0; key < times.length; key++) {
      const jumps = !isStepped && (channel.interpolation === "STEP" || (key > 0 && times[key] === times[key - 1]));
      if (jumps) found.add(Math.max(Math.fround(times[key] - JUMP), 0));
      found.add(Math.max(times[key], 0));
    }
  }
  const keys = Float32Array.from(found).sort();
  const end = keys[keys.length - 1];
  const longest = moving.reduce((most, { times }) => Math.max(most, times.length), 1);
  const most = Math.min(Math.ceil(end * MOST_PER_SECOND) + 2 * longest, MOST_KEYS);
  const times: number[] = [0];
  for (let key = 1; key < keys.length && times.length <= most; key++) {
    const gap = keys[key] - keys[key - 1];
    const steps = isStepped ? 1 : Math.min(Math.ceil(gap / LONGEST_GAP - 0.01), MOST_STEPS);
    for (let step = 1; step < steps; step++) times.push(keys[key - 1] + (gap * step) / steps);
    times.push(keys[key]);
  }
  if (times.length <= most) return { interpolation, times: Float32Array.from(times) };
  return { interpolation, times: Float32Array.from({ length: most }, (_, key) => (end * key) / (most - 1)) };
}
