// The step between blending and matrices. It is the same code with and without the kernel.
import type { Skeleton } from "../skeleton.ts";
import { stack } from "../stack.ts";
import { posed } from "./joints.ts";
import { keepModelOrientations } from "./model-space.ts";
import { Vec } from "./vector.ts";

const goal = /* @__PURE__ */ new Vec();

/** Applies the stack's masks in the model's space, and then its aims and reaches, to blended local transforms. */
export function adjustJoints(skeleton: Skeleton, values: Float32Array, start: number): void {
  posed.values = values;
  posed.start = start;
  if (stack.hasModelSpace) keepModelOrientations(skeleton);
  for (let i = 0; i < stack.controlCount; i++) {
    const { binding, target, weight } = stack.controls[i];
    if (target !== undefined) binding.control?.solver?.apply(goal.set(target[0], target[1], target[2]), weight);
  }
}

/** Applies the stack's morph controls to blended morph weights. */
export function adjustMorphs(weights: Float32Array): void {
  for (let i = 0; i < stack.controlCount; i++) {
    const { binding, weight } = stack.controls[i];
    for (const { at } of binding.control?.morphs ?? []) weights[at] += (1 - weights[at]) * weight;
  }
}
