import { quote } from "../base/errors.ts";
import type { Channel } from "./channel.ts";
import type { Block } from "./kernel/kernel.ts";
import { LANES, localIndex, MOVES, OFFSETS } from "./layout.ts";
import { NameIndex } from "./names.ts";
import type { Skeleton } from "./skeleton.ts";

/** A channel, and the place in a pose that it writes. */
export interface Target {
  readonly channel: Channel;
  readonly slot: number;
  /** Its components are at `at`, `at + stride` and so on, among the local transforms or the morph weights. */
  readonly at: number;
  readonly stride: number;
  readonly width: number;
  readonly isRotation: boolean;
}

let made = 0;

/** One clip's channels, matched by name with one skeleton's nodes. */
export class Binding {
  /** Lets it be remembered without keeping an evicted clip's keys alive. */
  readonly id = made++;
  readonly skeleton: Skeleton;
  readonly transforms: Target[] = [];
  readonly morphs: Target[] = [];
  /** By node: the `MOVES` bits of what the clip animates. */
  readonly moves: Uint8Array;
  /** Why the clip does not fit, or undefined. */
  readonly misfit: string | undefined;
  /** Its keys in kernel memory, from the first time that it is played. */
  block: Block = { address: 0, bytes: 0 };
  timelineCount = 0;

  constructor(clipName: string, channels: readonly Channel[], skeleton: Skeleton) {
    this.skeleton = skeleton;
    this.moves = new Uint8Array(skeleton.names.length);
    const joints = new Map(channels.map((channel) => [jointKey(channel), channel]));
    const found = matchJoints(joints, skeleton.index);
    for (const channel of channels) {
      const node = found.get(jointKey(channel));
      if (node !== undefined) this.bind(channel, node);
    }
    if (found.size * 2 >= joints.size) return;
    const missing = [...joints].filter(([key]) => !found.has(key)).map(([, channel]) => channel);
    const named = missing
      .slice(0, 5)
      .map(({ node, occurrence }) => (node ? quote(node) : `unnamed node ${occurrence}`));
    this.misfit =
      `The clip ${quote(clipName)} moves ${joints.size} joints, and the skeleton has ${found.size} of them. ` +
      `Missing: ${named.join(", ")}${missing.length > named.length ? " and more" : ""}.`;
  }

  private bind(channel: Channel, node: number): void {
    const { path } = channel;
    const { slots, morphStarts } = this.skeleton;
    const slot = slots[node];
    if (this.moves[node] & MOVES[path]) return;
    if (path === "weights") {
      const width = Math.min(channel.width, morphStarts[node + 1] - morphStarts[node]);
      if (width === 0) return;
      this.morphs.push({ channel, slot, at: morphStarts[node], stride: 1, width, isRotation: false });
    } else {
      const at = localIndex(slot) + OFFSETS[path];
      this.transforms.push({ channel, slot, at, stride: LANES, width: channel.width, isRotation: path === "rotation" });
    }
    this.moves[node] |= MOVES[path];
  }
}

function jointKey({ node, occurrence }: Channel): string {
  return `${occurrence} ${node}`;
}

/** Every joint gets its exact match before any gets a looser one, and no node is given to two. */
function matchJoints(joints: ReadonlyMap<string, Channel>, index: NameIndex): Map<string, number> {
  const found = new Map<string, number>();
  const taken = new Set<number>();
  for (let level = 0; level < NameIndex.LEVELS; level++) {
    for (const [key, { node: name, occurrence }] of joints) {
      const node = found.has(key) ? undefined : index.matches(name, level)[occurrence];
      if (node === undefined || taken.has(node)) continue;
      found.set(key, node);
      taken.add(node);
    }
  }
  return found;
}
