import type { Channel } from "./channel.ts";
import type { BoundControl } from "./controls/control.ts";
import type { Block } from "./kernel/kernel.ts";
import { LANES, localIndex, MOVES, OFFSETS } from "./layout.ts";
import { FIT_NOTES, type Fit } from "./rig/fit.ts";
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

/** One clip's channels, each with its place in one skeleton's poses. */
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
  /** What was done to make it fit, if anything. */
  readonly note: string | undefined;
  /** Only for a control, which has no channels. */
  readonly control: BoundControl | undefined;
  /** Its keys in kernel memory, from the first time that it is played. */
  block: Block = { address: 0, bytes: 0 };
  timelineCount = 0;

  constructor(fit: Fit, skeleton: Skeleton, control?: BoundControl) {
    this.skeleton = skeleton;
    this.control = control;
    this.misfit = control?.misfit ?? fit.misfit;
    this.note = fit.misfit ? undefined : FIT_NOTES[fit.kind];
    this.moves = new Uint8Array(skeleton.names.length);
    for (const node of control?.turned ?? []) this.moves[node] |= MOVES.rotation;
    for (const { node } of control?.morphs ?? []) this.moves[node] |= MOVES.weights;
    for (const { channel, node } of fit.links()) {
      if (channel.path === "weights") this.bindMorphs(channel, node);
      else this.bindTransform(channel, channel.path, node);
    }
  }

  private bindMorphs(channel: Channel, node: number): void {
    const { slots, morphStarts } = this.skeleton;
    const at = morphStarts[node] + (channel.morph ?? 0);
    const width = Math.min(channel.width, morphStarts[node + 1] - at);
    if (width <= 0) return;
    this.morphs.push({ channel, slot: slots[node], at, stride: 1, width, isRotation: false });
    this.moves[node] |= MOVES.weights;
  }

  private bindTransform(channel: Channel, path: keyof typeof OFFSETS, node: number): void {
    if (this.moves[node] & MOVES[path]) return;
    const slot = this.skeleton.slots[node];
    const at = localIndex(slot) + OFFSETS[path];
    this.transforms.push({ channel, slot, at, stride: LANES, width: channel.width, isRotation: path === "rotation" });
    this.moves[node] |= MOVES[path];
  }
}
