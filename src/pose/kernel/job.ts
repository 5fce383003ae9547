import type { Skeleton } from "../skeleton.ts";
import { stack } from "../stack.ts";
import * as F from "./format.ts";
import type { Kernel } from "./kernel.ts";
import { packClip } from "./pack-clip.ts";
import { packSkeleton } from "./pack-skeleton.ts";

/** What the job that was last prepared takes. Both are multiples of 16. */
export const needs = { jobBytes: 0, scratchBytes: 0 };

/** Puts the skeleton and the stack's clips in kernel memory, and sets `needs`. False when there is no room. */
export function prepareJob(kernel: Kernel, skeleton: Skeleton): boolean {
  if (skeleton.address === 0 && packSkeleton(kernel, skeleton) === 0) return false;
  let jobBytes = F.JOB_LAYERS + stack.count * F.LAYER_BYTES;
  // One cursor to spare, which the tracks of a clip without timelines point at.
  let scratchBytes = cursorsStart(skeleton) + F.CURSOR_BYTES;
  for (let layer = 0; layer < stack.count; layer++) {
    const binding = stack.bindings[layer];
    if (binding.block.address === 0) {
      packClip(kernel, binding);
      if (binding.block.address === 0) return false;
    }
    if (stack.masks[layer] !== undefined) jobBytes += skeleton.groups;
    scratchBytes += binding.timelineCount * F.CURSOR_BYTES;
  }
  needs.jobBytes = (jobBytes + 15) & ~15;
  needs.scratchBytes = scratchBytes;
  return true;
}

/** Freezes the stack as a job that any thread can run. `out` is the address for the matrices, or 0. */
export function writeJob(kernel: Kernel, job: number, skeleton: Skeleton, out: number, wantsLocals: boolean): void {
  const { i32, f32, f64 } = kernel;
  const { count, times, weights, bindings, masks } = stack;
  i32[(job + F.JOB_SKELETON) >> 2] = skeleton.address;
  i32[(job + F.JOB_OUT) >> 2] = out;
  i32[(job + F.JOB_LAYER_COUNT) >> 2] = count;
  i32[(job + F.JOB_BLENDED_COUNT) >> 2] = stack.blended;
  i32[(job + F.JOB_WANTS_LOCALS) >> 2] = wantsLocals ? 1 : 0;
  i32[(job + F.JOB_BYTES) >> 2] = needs.jobBytes;
  let cursors = cursorsStart(skeleton);
  let maskAt = job + F.JOB_LAYERS + count * F.LAYER_BYTES;
  for (let layer = 0, at = job + F.JOB_LAYERS; layer < count; layer++, at += F.LAYER_BYTES) {
    const mask = masks[layer];
    f64[(at + F.LAYER_TIME) >> 3] = times[layer];
    f32[(at + F.LAYER_WEIGHT) >> 2] = weights[layer];
    i32[(at + F.LAYER_CLIP) >> 2] = bindings[layer].block.address;
    i32[(at + F.LAYER_MASK) >> 2] = mask === undefined ? 0 : maskAt;
    i32[(at + F.LAYER_ENDS_PRIORITY) >> 2] = stack.endsPriority(layer) ? 1 : 0;
    i32[(at + F.LAYER_CURSORS) >> 2] = cursors;
    cursors += bindings[layer].timelineCount * F.CURSOR_BYTES;
    if (mask !== undefined) for (let group = 0; group < mask.length; group++) kernel.u8[maskAt++] = mask[group];
  }
}

function cursorsStart(skeleton: Skeleton): number {
  return F.SCRATCH_LOCALS + skeleton.groups * F.SCRATCH_GROUP_BYTES;
}
