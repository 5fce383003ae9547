import { adjustJoints, adjustMorphs } from "./controls/adjust.ts";
import { SCRATCH_LOCALS } from "./kernel/format.ts";
import { needs, prepareJob, writeJob } from "./kernel/job.ts";
import { type Kernel, loadKernel } from "./kernel/kernel.ts";
import type { Matrices } from "./matrices.ts";
import type { Skeleton } from "./skeleton.ts";
import { stack } from "./stack.ts";
import { blend } from "./typed/blend.ts";
import { modelMatrices } from "./typed/matrices.ts";

let typedLocals = new Float32Array(0);

/** The local transforms of the last evaluation that asked for them: from `start` on, as layout.ts describes. */
export const locals: { values: Float32Array; start: number } = { values: typedLocals, start: 0 };

/** Poses a skeleton by the stack's layers, with the kernel where it can. */
export function evaluate(skeleton: Skeleton, matrices: Matrices | undefined, wantsLocals: boolean): void {
  const kernel = loadKernel();
  if (kernel === undefined || !evaluateInKernel(kernel, skeleton, matrices, wantsLocals))
    evaluateTyped(skeleton, matrices);
}

/** The fallback, and the reference that the kernel is tested against. */
export function evaluateTyped(skeleton: Skeleton, matrices: Matrices | undefined): void {
  const { rest, matrixParents } = skeleton;
  if (typedLocals.length < rest.length) typedLocals = new Float32Array(rest.length);
  typedLocals.set(rest);
  blend("transforms", typedLocals, rest.length);
  if (stack.needsAdjusting) adjustJoints(skeleton, typedLocals, 0);
  if (matrices !== undefined) modelMatrices(typedLocals, matrixParents, matrices.outside());
  locals.values = typedLocals;
  locals.start = 0;
}

/** The stack's morph weights. Both paths do these on typed arrays: they are few, and have no hierarchy. */
export function blendMorphs({ restMorphs }: Skeleton, out: Float32Array): void {
  out.set(restMorphs);
  blend("morphs", out, out.length);
  adjustMorphs(out);
}

/** False when kernel memory is full. */
function evaluateInKernel(
  kernel: Kernel,
  skeleton: Skeleton,
  matrices: Matrices | undefined,
  wantsLocals: boolean,
): boolean {
  if (!prepareJob(kernel, skeleton)) return false;
  let out = 0;
  let copiedBytes = 0;
  if (matrices !== undefined) {
    out = matrices.reside(kernel);
    if (out === 0) copiedBytes = matrices.bytes;
    else if (matrices.queue !== undefined) {
      matrices.settle();
      // Workers run only the kernel, and controls are not in it.
      if (!wantsLocals && !stack.needsAdjusting && matrices.queue.add(skeleton, matrices)) return true;
    }
  }
  const scratch = kernel.workspace(needs.scratchBytes + needs.jobBytes + copiedBytes);
  if (scratch === 0) return false;
  const job = scratch + needs.scratchBytes;
  if (copiedBytes > 0) out = job + needs.jobBytes;
  const { needsAdjusting } = stack;
  writeJob(kernel, job, skeleton, needsAdjusting ? 0 : out, needsAdjusting || wantsLocals);
  kernel.exports.evaluate(job, scratch);
  if (needsAdjusting) adjustInKernel(kernel, skeleton, out, scratch);
  if (copiedBytes > 0) matrices?.outside().set(kernel.f32.subarray(out >> 2, (out + copiedBytes) >> 2));
  if (wantsLocals) {
    locals.values = kernel.f32;
    locals.start = (scratch + SCRATCH_LOCALS) >> 2;
  }
  return true;
}

/** Ends a job that has only blended. `out` is the address for the matrices, or 0. */
function adjustInKernel(kernel: Kernel, skeleton: Skeleton, out: number, scratch: number): void {
  adjustJoints(skeleton, kernel.f32, (scratch + SCRATCH_LOCALS) >> 2);
  if (out !== 0) kernel.exports.matricesOfLocals(skeleton.address, out, scratch);
}
