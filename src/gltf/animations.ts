import type * as v from "valibot";
import { quote } from "../base/errors.ts";
import { findBrokenKey, PATHS, valuesPerKey, WIDTHS, withoutRepeats } from "../files/keys.ts";
import { badModel, conform } from "../files/refusal.ts";
import type { ChannelData, SkeletonData } from "../pose/data.ts";
import { type AccessorEntry, decodeAccessors, numbersIn } from "./accessors.ts";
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
}

interface Target {
  node: number;
  path: ChannelData["path"];
  width: number;
}

/** The checked keys of one animation. */
export async function readKeys(animation: Entry<"animations">, context: AnimationContext): Promise<Keys> {
  const { root, skeleton, spend } = context;
  const accessors = new Map<number, AccessorEntry>();
  const use = (index: number) => {
    if (!accessors.has(index)) accessors.set(index, entry(root, "accessors", index));
    return accessors.get(index) as AccessorEntry;
  };
  const wanted = new Map<string, Target & v.InferOutput<typeof Sampler> & { what: string }>();
  let duration = 0;
  animation.channels.forEach((given, index) => {
    const channel = conform(Channel, given, `channels[${index}]`, "bad-model");
    const target = findTarget(channel.target, skeleton);
    const stated = statedTimes(root, animation.samplers[channel.sampler]);
    if (!target || stated.count === 0) {
      duration = Math.max(duration, stated.last);
      return;
    }
    const sampler = conform(Sampler, animation.samplers[channel.sampler], `samplers[${channel.sampler}]`, "bad-model");
    const { name } = skeleton.nodes[target.node];
    const what = `the ${target.path} channel of ${name ? quote(name) : `node ${target.node}`}`;
    const input = use(sampler.input);
    const needed = input.count * target.width * valuesPerKey(sampler.interpolation);
    const found = numbersIn(use(sampler.output));
    if (input.type !== "SCALAR") throw badModel(`${what} has times of type ${input.type}`);
    if (input.bufferView == null && input.count > (input.sparse?.count ?? 0) + 1)
      throw badModel(`${what} has no times`);
    if (found !== needed) throw badModel(`${what} has ${found} numbers, but its ${input.count} keys need ${needed}`);
    wanted.set(`${target.node} ${target.path}`, { ...target, ...sampler, what });
  });
  const floats = await decodeAccessors(accessors, context.buffers, spend);
  const counted = new Set<number>();
  const channels = [...wanted.values()].map(({ node, path, interpolation, input, output, what }) => {
    const [times, values] = [input, output].map((index) => floats.get(index) as Float32Array);
    const { name } = skeleton.nodes[node];
    // Channels may share values in the file, but each has its own in a clip.
    spend(name.length + (counted.has(output) ? values.byteLength : 0));
    counted.add(output);
    const channel = { node: name, occurrence: context.occurrences[node], path, interpolation, times, values };
    const problem = findBrokenKey(channel);
    if (problem) throw badModel(`${what} ${problem}`);
    duration = Math.max(duration, times[times.length - 1]);
    return withoutRepeats(channel);
  });
  return { duration, channels, ignored: animation.channels.length - channels.length };
}

function findTarget(target: v.InferOutput<typeof Channel>["target"], { nodes }: SkeletonData): Target | undefined {
  const pointer = /^\/nodes\/(\d+)\/(\w+)$/.exec(target.extensions?.KHR_animation_pointer.pointer ?? "");
  const node = pointer ? Number(pointer[1]) : target.node;
  const path = PATHS.find((known) => known === (pointer?.[2] ?? target.path));
  if (node == null || !path) return undefined;
  if (node >= nodes.length) throw badModel(`a channel moves node ${node}, which does not exist`);
  const width = path === "weights" ? nodes[node].weights.length : WIDTHS[path];
  return width > 0 ? { node, path, width } : undefined;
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
