import { badArgument, LARGEST_NUMBER } from "../base/checks.ts";
import type { Point } from "../catalog/types.ts";
import type { Layer } from "../playback/types.ts";
import type { Binding } from "./binding.ts";
import { type Clip, checkClip } from "./clip.ts";
import { maskLanes } from "./mask.ts";
import type { Skeleton } from "./skeleton.ts";

/** A fainter layer cannot be seen, and its products would be denormal. */
const FAINTEST = 1e-9;

interface ControlLayer {
  binding: Binding;
  target: Point | undefined;
  /** At most 1. */
  weight: number;
}

/**
 * The layers of one `present`, bound, with sane numbers, and in the order in which they apply: rising priority, then
 * the additive ones. Within each they stay oldest first. Controls are listed apart, as they apply after all clips.
 */
class Stack {
  count = 0;
  /** How many of them are not additive. */
  blended = 0;
  readonly bindings: Binding[] = [];
  readonly masks: (Uint8Array | undefined)[] = [];
  hasModelSpace = false;
  controlCount = 0;
  /** Oldest first. The entries are used again. */
  readonly controls: ControlLayer[] = [];
  /** Whether joints need the step between blending and matrices. */
  needsAdjusting = false;
  times = new Float64Array(8);
  weights = new Float64Array(8);
  private priorities = new Float64Array(8);
  /** By layer, and set only for one with a mask: 1 if that is in the model's space. */
  private spaces = new Uint8Array(8);

  fill(layers: readonly Layer<Clip>[], skeleton: Skeleton): void {
    if (!Array.isArray(layers as unknown)) throw badArgument("layers", "an array", layers);
    if (layers.length > this.times.length) this.grow(layers.length * 2);
    const { bindings, masks, times, weights, priorities } = this;
    let count = 0;
    let blended = 0;
    this.controlCount = 0;
    this.hasModelSpace = this.needsAdjusting = false;
    for (let i = 0; i < layers.length; i++) {
      const layer = layers[i];
      const { weight, time, mask } = layer;
      if (!(weight >= FAINTEST)) continue;
      const binding = checkClip(layer.content).bind(skeleton);
      if (binding.control !== undefined) {
        this.addControl(binding, layer);
        continue;
      }
      let priority = Infinity;
      if (!layer.additive) {
        priority = Math.min(layer.priority || 0, Number.MAX_VALUE) || 0;
        blended++;
      }
      let at = count++;
      for (; at > 0 && priorities[at - 1] > priority; at--) this.moveUp(at - 1);
      bindings[at] = binding;
      masks[at] = mask ? this.takeMask(at, layer, skeleton) : undefined;
      times[at] = Math.max(time, 0) || 0;
      weights[at] = Math.min(weight, LARGEST_NUMBER);
      priorities[at] = priority;
    }
    this.count = count;
    this.blended = blended;
  }

  /** Whether this is the last layer of its priority. False for an additive one. */
  endsPriority(layer: number): boolean {
    return layer + 1 < this.blended ? this.priorities[layer + 1] !== this.priorities[layer] : layer < this.blended;
  }

  isInModelSpace(layer: number): boolean {
    return this.masks[layer] !== undefined && this.spaces[layer] === 1;
  }

  private takeMask(at: number, { mask = {}, additive }: Layer<Clip>, skeleton: Skeleton): Uint8Array {
    this.spaces[at] = Number(mask.space === "model" && !additive);
    if (this.spaces[at]) this.hasModelSpace = this.needsAdjusting = true;
    return maskLanes(mask, skeleton);
  }

  private addControl(binding: Binding, { target, weight }: Layer<Clip>): void {
    if (target !== undefined && target?.length !== 3) throw badArgument("A layer's target", "[x, y, z]", target);
    this.controls[this.controlCount] ??= { binding, target, weight };
    const control = this.controls[this.controlCount++];
    control.binding = binding;
    control.target = target;
    control.weight = Math.min(weight, 1);
    this.needsAdjusting ||= target !== undefined && binding.control?.solver !== undefined;
  }

  private moveUp(from: number): void {
    this.spaces[from + 1] = this.spaces[from];
    this.bindings[from + 1] = this.bindings[from];
    this.masks[from + 1] = this.masks[from];
    this.times[from + 1] = this.times[from];
    this.weights[from + 1] = this.weights[from];
    this.priorities[from + 1] = this.priorities[from];
  }

  private grow(size: number): void {
    this.times = new Float64Array(size);
    this.weights = new Float64Array(size);
    this.priorities = new Float64Array(size);
    this.spaces = new Uint8Array(size);
  }
}

/** One serves all poses, since no user code runs between filling it and using it. */
export const stack = new Stack();
