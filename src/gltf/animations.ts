import type * as v from "valibot";
import { quote } from "../base/errors.ts";
import { findBrokenKey, PATHS, valuesPerKey, WIDTHS, withoutRepeats } from "../files/keys.ts";
import { badModel, conform } from "../files/refusal.ts";
import type { ChannelData, SkeletonData } from "../pose/data.ts";
import { type AccessorEntry, decodeAccessor, numbersIn, viewsOf } from "./accessors.ts";
import type { Buffers, Spend } from "./buffers.ts";
import { Channel, type Entry, entry, type Root, Sampler } from "./schema.ts";

interface AnimationContext {
  root: Root;
  buffers: Buffers;
  skeleton: SkeletonData;
  occurrences: ArrayLike<number>;
  spend: Spend;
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
  const { root, buffers, skeleton, spend } = context;
  const accessors = new Map<number, AccessorEntry>();
  const use = (index: number) => {
    if (!accessors.has(index)) accessors.set(index, entry(root, "accessors", index));
    return accessors.get(index) as AccessorEntry;
  };
  const refuse = (node: number, path: string, problem: string) => {
    const { name } = skeleton.nodes[node];
    return badModel(`the ${path} channel of ${name ? quote(name) : `node ${node}`} ${problem}`);
  };
  const wanted = new Map<string, Target & v.InferOutput<typeof Sampler>>();
  let duration = 0;
  let early = 0;
  animation.channels.forEach((given, index) => {
    const channel = conform(Channel, given, `channels[${index}]`, "bad-model");
    const target = findTarget(channel.target, skeleton);
    const stated = statedTimes(root, animation.samplers[channel.sampler]);
    if (!target || stated.count === 0) {
      duration = Math.max(duration, stated.last);
      return;
    }
    const sampler = conform(Sampler, animation.samplers[channel.sampler], `samplers[${channel.sampler}]`, "bad-model");
    const { node, path } = target;
    refuseUnknownExtension(root, animation.samplers[channel.sampler]);
    for (const accessor of [sampler.input, sampler.output]) refuseUnknownExtension(root, root.accessors[accessor]);
    const input = use(sampler.input);
    const needed = input.count * target.width * valuesPerKey(sampler.interpolation);
    const found = numbersIn(use(sampler.output));
    if (input.type !== "SCALAR") throw refuse(node, path, `has times of type ${input.type}`);
    if (input.bufferView == null && input.count > (input.sparse?.count ?? 0) + 1) {
      throw refuse(node, path, "has no times");
    }
    if (found !== needed) throw refuse(node, path, `has ${found} numbers, but its ${input.count} keys need ${needed}`);
    wanted.set(`${node} ${path} ${target.morph}`, { ...target, ...sampler });
  });
  const views = new Set([...accessors.values()].flatMap(viewsOf));
  for (const view of views) {
    refuseUnknownExtension(root, root.bufferViews[view]);
    refuseUnknownExtension(root, root.buffers[entry(root, "bufferViews", view).buffer]);
    buffers.reserve(view);
  }
  for (const accessor of accessors.values()) spend(numbersIn(accessor) * 4);
  const counted = new Set<number>();
  for (const { node, output } of wanted.values()) {
    // Channels may share values in the file, but each has its own in a clip.
    spend(skeleton.nodes[node].name.length + (counted.has(output) ? numbersIn(use(output)) * 4 : 0));
    counted.add(output);
  }

  return async () => {
    await buffers.load(views);
    const floats = new Map<number, Float32Array>();
    for (const [index, accessor] of accessors) floats.set(index, decodeAccessor(accessor, index, buffers));
    const channels = [...wanted.values()].map(({ node, path, morph, interpolation, input, output }) => {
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

function findTarget(target: v.InferOutput<typeof Channel>["target"], { nodes }: SkeletonData): Target | undefined {
  const pointer = /^\/nodes\/(\d+)\/(\w+)(?:\/(\d+))?$/.exec(target.extensions?.KHR_animation_pointer.pointer ?? "");
  const node = pointer ? Number(pointer[1]) : target.node;
  const path = PATHS.find((known) => known === (pointer?.[2] ?? target.path));
  if (node == null || !path) return undefined;
  if (node >= nodes.length) throw badModel(`a channel moves node ${node}, which does not exist`);
  const width = path === "weights" ? nodes[node].weights.length : WIDTHS[path];
  if (pointer?.[3] === undefined) return width > 0 ? { node, path, width } : undefined;
  const morph = Number(pointer[3]);
  return path === "weights" && morph < width ? { node, path, width: 1, morph } : undefined;
}

/** A required extension on an entry that holds keys changes what they mean, so they cannot be read without it. */
function refuseUnknownExtension({ extensionsRequired }: Root, holder: unknown): void {
  const used = Object.keys((holder as { extensions?: object } | undefined)?.extensions ?? {});
  const unknown = used.find(
    (name) => !/^(EXT|KHR)_meshopt_compression$/.test(name) && extensionsRequired.includes(name),
  );
  if (unknown) throw badModel(`its keys need the extension ${quote(unknown)}. Export the model without it.`);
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
