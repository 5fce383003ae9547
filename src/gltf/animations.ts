import { quote } from "../base/errors.ts";
import { findBrokenKey, PATHS, valuesPerKey, WIDTHS, withoutRepeats } from "../files/keys.ts";
import type { Spend } from "../files/reading.ts";
import { badModel } from "../files/refusal.ts";
import type { ChannelData, SkeletonData } from "../pose/data.ts";
import { type AccessorEntry, addViews, decodeAccessors, numbersIn } from "./accessors.ts";
import type { Buffers } from "./buffers.ts";
import type { CheckExtensions } from "./required-extensions.ts";
import { type Entry, entry, type Root } from "./schema.ts";

interface AnimationContext {
  root: Root;
  buffers: Buffers;
  skeleton: SkeletonData;
  occurrences: ArrayLike<number>;
  spend: Spend;
  checkExtensions: CheckExtensions;
}

export interface Keys {
  duration: number;
  channels: ChannelData[];
  /** Channels that move no node, such as those for a material's colour. */
  ignored: number;
  /** The time of the earliest key, if that is before 0. */
  early: number;
}

interface Target {
  node: number;
  path: ChannelData["path"];
  width: number;
  morph?: number;
}

/**
 * Checks one animation's entries and counts what its keys will take, but allocates none of them. The function that it
 * returns reads the keys.
 */
export function planKeys(animation: Entry<"animations">, context: AnimationContext): () => Promise<Keys> {
  const { root, buffers, skeleton, spend, checkExtensions } = context;
  const accessors = new Map<number, AccessorEntry>();
  const views = new Set<number>();
  const use = (index: number) => {
    let accessor = accessors.get(index);
    if (accessor) return accessor;
    checkExtensions(root.accessors[index]);
    accessor = entry(root, "accessors", index);
    accessors.set(index, accessor);
    addViews(accessor, views);
    return accessor;
  };
  const refuse = (node: number, path: string, problem: string) => {
    const { name } = skeleton.nodes[node];
    return badModel(`the ${path} channel of ${name ? quote(name) : `node ${node}`} ${problem}`);
  };
  const wanted = new Map<number | string, { target: Target; sampler: Entry<"samplers"> }>();
  let duration = 0;
  let early = 0;
  animation.channels.forEach((_, index) => {
    const channel = entry(animation, "channels", index);
    const target = findTarget(channel, skeleton);
    const stated = statedTimes(root, animation.samplers[channel.sampler]);
    if (!target || stated.count === 0) {
      duration = Math.max(duration, stated.last);
      return;
    }
    checkExtensions(animation.samplers[channel.sampler]);
    const sampler = entry(animation, "samplers", channel.sampler);
    const { node, path, morph } = target;
    const input = use(sampler.input);
    const needed = input.count * target.width * valuesPerKey(sampler.interpolation);
    const found = numbersIn(use(sampler.output));
    if (input.type !== "SCALAR") throw refuse(node, path, `has times of type ${input.type}`);
    if (input.bufferView == null && input.count > (input.sparse?.count ?? 0) + 1) {
      throw refuse(node, path, "has no times");
    }
    if (found !== needed) throw refuse(node, path, `has ${found} numbers, but its ${input.count} keys need ${needed}`);
    // Of two channels for one property, the later one counts.
    const property = morph === undefined ? node * PATHS.length + PATHS.indexOf(path) : `${node} ${morph}`;
    wanted.set(property, { target, sampler });
  });
  for (const view of views) {
    checkExtensions(root.bufferViews[view]);
    checkExtensions(root.buffers[buffers.reserve(view).buffer]);
  }
  for (const accessor of accessors.values()) spend(numbersIn(accessor) * 4);
  const counted = new Set<number>();
  for (const { target, sampler } of wanted.values()) {
    const { output } = sampler;
    // Channels may share values in the file, but each has its own in a clip.
    spend(skeleton.nodes[target.node].name.length + (counted.has(output) ? numbersIn(use(output)) * 4 : 0));
    counted.add(output);
  }

  return async () => {
    await buffers.load(views);
    const floats = decodeAccessors(accessors, buffers);
    const channels = [...wanted.values()].map(({ target, sampler }) => {
      const { node, path, morph } = target;
      const { interpolation, input, output } = sampler;
      const times = floats.get(input) as Float32Array;
      const values = floats.get(output) as Float32Array;
      const { name } = skeleton.nodes[node];
      const channel = { node: name, occurrence: context.occurrences[node], path, morph, interpolation, times, values };
      const problem = findBrokenKey(channel);
      if (problem) throw refuse(node, path, problem);
      duration = Math.max(duration, times[times.length - 1]);
      const kept = withoutRepeats(channel);
      early = Math.min(early, kept.times[0]);
      return kept;
    });
    return { duration, channels, early, ignored: animation.channels.length - channels.length };
  };
}

function findTarget({ target }: Entry<"channels">, { nodes }: SkeletonData): Target | undefined {
  const text = target.extensions?.KHR_animation_pointer.pointer;
  const pointer = text ? /^\/nodes\/(\d+)\/(\w+)(?:\/(\d+))?$/.exec(text) : undefined;
  const node = pointer ? Number(pointer[1]) : target.node;
  const path = PATHS.find((known) => known === (pointer?.[2] ?? target.path));
  if (node == null || !path) return undefined;
  if (node >= nodes.length) throw badModel(`a channel moves node ${node}, which does not exist`);
  const width = path === "weights" ? nodes[node].weights.length : WIDTHS[path];
  if (pointer?.[3] === undefined) return width > 0 ? { node, path, width } : undefined;
  const morph = Number(pointer[3]);
  return path === "weights" && morph < width ? { node, path, width: 1, morph } : undefined;
}

/** What a sampler says of its times. For an ignored channel that is all that is read, so it cannot fail a load. */
function statedTimes(root: Root, sampler: unknown): { count: unknown; last: number } {
  const input = (sampler as { input?: unknown } | undefined)?.input;
  const accessor = (typeof input === "number" ? root.accessors[input] : undefined) as
    | { count?: unknown; max?: unknown[] }
    | undefined;
  const last = accessor?.max?.[0];
  return { count: accessor?.count, last: typeof last === "number" && last < 1e9 ? Math.fround(last) : 0 };
}
