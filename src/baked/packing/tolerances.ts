// How far each channel's numbers may be rounded. Errors add up along a limb, and a turn matters more the further the
// limb reaches, so each channel gets a share of what the whole character may be off by.
import type { ChannelData, SkeletonData } from "../../pose/data.ts";
import { hierarchyOrder, occurrences } from "../../pose/names.ts";

/** In metres: no point within `MARGIN` of a node moves by more than `TOLERANCE`. Both shrink for a model under 1 m. */
const [TOLERANCE, MARGIN] = [0.0001, 0.1];
/** A channel that stands still has few numbers to store, so it can afford a small share of the tolerance. */
const STILL_SHARE = 1 / 16;

interface Node {
  parent: Node | undefined;
  channels: ChannelData[];
  /** The largest scale that it has in the model's space. */
  scale: number;
  /** The furthest that it gets from its parent, and that any node below it gets from it, in the model's space. */
  offset: number;
  reach: number;
  /** The shares of its channels and those above, and the most that the channels on one way down have. */
  sharesAbove: number;
  sharesBelow: number;
}

/**
 * The error that each channel may have: a distance in its parent's space, an angle in radians, or a fraction of the
 * scale. It has nothing for morph weights, or for a channel whose node is not in `rig`.
 */
export function tolerances(channels: readonly ChannelData[], rig: SkeletonData): Map<ChannelData, number> {
  const nodes = measureNodes(channels, rig);
  const size = nodes.reduce((most, { reach }) => Math.max(most, reach), 0);
  const shrink = Math.min(size || 1, 1);
  const result = new Map<ChannelData, number>();
  for (const node of nodes) {
    // A large model has large parts around its last joints, too.
    const radius = node.reach + Math.max(MARGIN * shrink, size / 20);
    for (const channel of node.channels) {
      const distance = (TOLERANCE * shrink * shareOf(channel)) / (node.sharesAbove + node.sharesBelow);
      result.set(channel, distance / (channel.path === "translation" ? (node.parent?.scale ?? 1) : radius));
    }
  }
  return result;
}

/** Parents come before their children. */
function measureNodes(channels: readonly ChannelData[], rig: SkeletonData): Node[] {
  const byNode = new Map<string, ChannelData[]>();
  for (const channel of channels.filter(({ path }) => path !== "weights")) {
    const key = `${channel.occurrence} ${channel.node}`;
    byNode.set(key, [...(byNode.get(key) ?? []), channel]);
  }
  const occurrence = occurrences(rig);
  const parents = new Map<number, Node>();
  const nodes = hierarchyOrder(rig).map((index) => {
    const { name, children, translation, scale } = rig.nodes[index];
    const own = byNode.get(`${occurrence[index]} ${name}`) ?? [];
    const keyed = (path: string) => own.find((channel) => channel.path === path)?.values;
    const parent = parents.get(index);
    const node: Node = {
      parent,
      channels: own,
      scale: (parent?.scale ?? 1) * largest(keyed("scale") ?? scale),
      offset: (parent?.scale ?? 1) * longest(keyed("translation") ?? translation),
      reach: 0,
      sharesAbove: own.reduce((sum, channel) => sum + shareOf(channel), parent?.sharesAbove ?? 0),
      sharesBelow: 0,
    };
    for (const child of children) parents.set(child, node);
    return node;
  });
  for (const { parent, offset, reach, sharesAbove, sharesBelow } of nodes.toReversed()) {
    if (!parent) continue;
    parent.reach = Math.max(parent.reach, offset + reach);
    parent.sharesBelow = Math.max(parent.sharesBelow, sharesAbove - parent.sharesAbove + sharesBelow);
  }
  return nodes;
}

/** Exporters leave noise in the last digits of channels that stand still. */
function shareOf({ times, values }: ChannelData): number {
  const stride = values.length / times.length;
  return values.every((value, i) => Math.abs(value - values[i % stride]) < 1e-6) ? STILL_SHARE : 1;
}

function largest(numbers: Iterable<number>): number {
  let most = 0;
  for (const number of numbers) most = Math.max(most, Math.abs(number));
  return most;
}

/** Of the vectors that `numbers` hold, three numbers to each. */
function longest(numbers: ArrayLike<number>): number {
  let most = 0;
  for (let at = 0; at < numbers.length; at += 3) {
    most = Math.max(most, numbers[at] ** 2 + numbers[at + 1] ** 2 + numbers[at + 2] ** 2);
  }
  return Math.sqrt(most);
}
