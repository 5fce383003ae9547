// A clip file lists each node and each list of times once, and its channels refer to them by index.
import type { ChannelData } from "../pose/data.ts";

export interface Table<Item> {
  /** In the order of first use. */
  items: Item[];
  /** For each channel. */
  indices: number[];
}

/** `keyOf` must give equal keys for equal items. */
function tabulate<Item>(
  all: Item[],
  keyOf: (item: Item) => unknown,
  isEqual: (a: Item, b: Item) => boolean,
): Table<Item> {
  const items: Item[] = [];
  const byKey = new Map<unknown, number[]>();
  const indices = all.map((item) => {
    const key = keyOf(item);
    const candidates = byKey.get(key) ?? [];
    const known = candidates.find((index) => isEqual(items[index], item));
    if (known !== undefined) return known;
    candidates.push(items.length);
    byKey.set(key, candidates);
    return items.push(item) - 1;
  });
  return { items, indices };
}

/** Each item is a name and its occurrence. */
export function nodeTable(channels: readonly ChannelData[]): Table<[string, number]> {
  const nodes = channels.map(({ node, occurrence }): [string, number] => [node, occurrence]);
  return tabulate(
    nodes,
    ([name, occurrence]) => (occurrence === 0 ? name : `${occurrence} ${name}`),
    (a, b) => a[1] === b[1],
  );
}

export function timelineTable(channels: readonly ChannelData[]): Table<Float32Array> {
  const timelines = channels.map(({ times }) => times);
  return tabulate(
    timelines,
    hashOf,
    (a, b) => a === b || (a.length === b.length && a.every((time, i) => time === b[i])),
  );
}

/** Random, so that no file can be made whose timelines all collide. */
const FACTOR = (Math.random() * 2 ** 32) | 1;
const FLOAT = new Float32Array(1);
const BITS = new Int32Array(FLOAT.buffer);

function hashOf(times: Float32Array): number {
  let hash = 0;
  for (let i = 0; i < times.length; i++) {
    FLOAT[0] = times[i] + 0; // Adding 0 turns -0 into the 0 that it equals.
    hash = Math.imul(hash ^ (hash >>> 15) ^ BITS[0], FACTOR);
  }
  return hash;
}
