import type { Spend } from "../../files/reading.ts";
import { type Channel, prepareChannel, valueAt } from "../../pose/channel.ts";
import type { ChannelData } from "../../pose/data.ts";
import { add, invert, normalized, ORIGIN, type Rotation, rotate, subtract, type Vector } from "../../pose/rig/math.ts";
import { MODEL, place } from "../../pose/rig/placement.ts";
import { type Skeleton, skeletonOf } from "../../pose/skeleton.ts";
import type { RiggedClip } from "./keys.ts";

type TransformPath = Exclude<ChannelData["path"], "weights">;
export type Transform = Record<TransformPath, readonly number[]>;

/** About what the arrays of one sampled transform take. */
const TRANSFORM_BYTES = 64;

/** A clip as it plays on its own rig. */
export class RigMotion {
  readonly clip: RiggedClip;
  readonly skeleton: Skeleton;
  /** The character's size at rest, in the model's units. Distances count as small or large by it. */
  readonly size: number;
  readonly #channels = new Map<number, Partial<Record<TransformPath, ChannelData>>>();
  readonly #prepared = new Map<ChannelData, Channel>();
  readonly #spend: Spend;

  constructor(clip: RiggedClip, spend: Spend) {
    this.clip = clip;
    this.skeleton = skeletonOf(clip.rest);
    this.size = sizeOf(this.skeleton);
    this.#spend = spend;
    spend(clip.rest.nodes.length * 8);
    for (const channel of clip.channels) {
      if (channel.path === "weights") continue;
      const node = this.skeleton.tree.index.matches(channel.node, 0)[channel.occurrence];
      this.#channels.set(node, { ...this.#channels.get(node), [channel.path]: channel });
    }
  }

  channelOf(node: number, path: TransformPath): ChannelData | undefined {
    return this.#channels.get(node)?.[path];
  }

  /** Whether the clip changes this property of the node over time. */
  changes(node: number, path: TransformPath): boolean {
    return (this.#prepare(this.channelOf(node, path))?.times.length ?? 0) > 1;
  }

  /** The channels that have a say in where the node is. */
  channelsAbove(node: number): Channel[] {
    const line = this.skeleton.tree.path(-1, node);
    return line.flatMap((each) => Object.values(this.#channels.get(each) ?? {}).flatMap((c) => this.#prepare(c) ?? []));
  }

  /** The local transforms of the node's ancestors, topmost first, and last its own. */
  lineAt(node: number, time: number): Transform[] {
    const { tree } = this.skeleton;
    this.#spend((tree.depths[node] + 1) * TRANSFORM_BYTES);
    return tree.path(-1, node).map((each) => {
      const read = (path: TransformPath) => {
        const channel = this.#prepare(this.channelOf(each, path));
        return channel ? [...valueAt(channel, time)] : tree.nodes[each][path];
      };
      return { translation: read("translation"), rotation: normalized(read("rotation")), scale: read("scale") };
    });
  }

  #prepare(channel: ChannelData | undefined): Channel | undefined {
    if (channel && !this.#prepared.has(channel)) this.#prepared.set(channel, prepareChannel(channel));
    return channel && this.#prepared.get(channel);
  }
}

/** Where the last node of a line is, in the model's space. */
export function positionOf(line: readonly Transform[]): Vector {
  return line.reduceRight((point, { translation, rotation, scale }) => {
    const scaled = point.map((x, axis) => x * scale[axis]);
    return add(translation, rotate(rotation, scaled));
  }, ORIGIN);
}

/** How the last node of a line is turned, in the model's space. */
export function rotationOf(line: readonly Transform[]): Rotation {
  return line.reduce((above, each) => place(above, each.translation, each.rotation, each.scale), MODEL).rotation;
}

/** A point of the model's space, in that of the last node of a line. */
export function intoSpaceOf(line: readonly Transform[], point: Vector): Vector {
  return line.reduce((outer, { translation, rotation, scale }) => {
    return rotate(invert(rotation), subtract(outer, translation)).map((x, axis) => x / (scale[axis] || 1));
  }, point);
}

/** The longest side of the box around all nodes. */
export function sizeOf({ tree }: Skeleton): number {
  let size = 0;
  for (let axis = 0; axis < 3; axis++) {
    let [least, most] = [Infinity, -Infinity];
    for (const node of tree.order) {
      const x = tree.rest(node).position[axis];
      [least, most] = [Math.min(least, x), Math.max(most, x)];
    }
    size = Math.max(size, most - least);
  }
  return size > 0 && size < Infinity ? size : 1;
}
