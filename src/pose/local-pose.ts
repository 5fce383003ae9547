import type { Layer } from "../playback/types.ts";
import { type Clip, checkClip } from "./clip.ts";
import { blendMorphs, evaluate, locals } from "./evaluate.ts";
import { LANES, localIndex } from "./layout.ts";
import { isInMask, type Mask, maskProblem } from "./mask.ts";
import type { Matrices } from "./matrices.ts";
import type { Skeleton } from "./skeleton.ts";
import { stack } from "./stack.ts";

/** Local transforms, for an evaluator whose engine makes the matrices itself. Not public. */
export class LocalPose {
  readonly skeleton: Skeleton;
  /** By node: the `MOVES` bits of all that any clip has animated so far. The rest is the user's to move. */
  readonly moves: Uint8Array;
  /** Grows when `moves` does. */
  revision = 0;
  /** Node `n` has those from `skeleton.morphStarts[n]` up to `skeleton.morphStarts[n + 1]`. */
  readonly morphs: Float32Array;
  /** Like `morphs`: 1 for each weight that a clip has animated so far. */
  private readonly movedMorphs: Uint8Array;
  /** By layer: the id of the binding that was last added to `moves`, and its mask. */
  private readonly noted: number[] = [];
  private readonly notedMasks: (Uint8Array | undefined)[] = [];
  private readonly notedControls: number[] = [];

  constructor(skeleton: Skeleton) {
    this.skeleton = skeleton;
    this.moves = new Uint8Array(skeleton.names.length);
    this.morphs = skeleton.restMorphs.slice();
    this.movedMorphs = new Uint8Array(this.morphs.length);
  }

  check(clip: Clip): string | undefined {
    return checkClip(clip).bind(this.skeleton).misfit;
  }

  describe(clip: Clip): string | undefined {
    return checkClip(clip).bind(this.skeleton).note;
  }

  checkMask(mask: Mask): string | undefined {
    return maskProblem(mask, this.skeleton);
  }

  present(layers: readonly Layer<Clip>[]): void {
    this.take(layers);
    this.evaluate(undefined, true);
  }

  /** The first half of `present`, after which `moves` is up to date. */
  take(layers: readonly Layer<Clip>[]): void {
    stack.fill(layers, this.skeleton);
    for (let layer = 0; layer < stack.count; layer++) {
      const isNoted = this.noted[layer] === stack.bindings[layer].id && this.notedMasks[layer] === stack.masks[layer];
      if (!isNoted) this.note(layer);
    }
    for (let i = 0; i < stack.controlCount; i++) {
      if (this.notedControls[i] !== stack.controls[i].binding.id) this.noteControl(i);
    }
  }

  /** The second half, straight after `take`. */
  evaluate(matrices: Matrices | undefined, wantsLocals: boolean): void {
    evaluate(this.skeleton, matrices, wantsLocals);
    if (this.skeleton.restMorphs.length > 0) blendMorphs(this.skeleton, this.morphs);
  }

  /** Writes a node's translation (3), rotation (4) and scale (3). Call it straight after `present`. */
  read(node: number, out: Float32Array): Float32Array {
    const at = locals.start + localIndex(this.skeleton.slots[node]);
    for (let i = 0; i < 10; i++) out[i] = locals.values[at + i * LANES];
    return out;
  }

  /** The indices of the node's morph targets that clips have animated so far. */
  movedTargets(node: number): number[] {
    const moved = this.movedMorphs.subarray(this.skeleton.morphStarts[node], this.skeleton.morphStarts[node + 1]);
    return [...moved.keys()].filter((target) => moved[target]);
  }

  /** Gives every channel back to the user. */
  forgetMoves(): void {
    this.moves.fill(0);
    this.movedMorphs.fill(0);
    this.noted.length = this.notedControls.length = 0;
    this.revision++;
  }

  private noteControl(index: number): void {
    const { moves, control, id } = stack.controls[index].binding;
    this.notedControls[index] = id;
    for (let node = 0; node < moves.length; node++) this.moves[node] |= moves[node];
    for (const { at } of control?.morphs ?? []) this.movedMorphs[at] = 1;
    this.revision++;
  }

  private note(layer: number): void {
    const { moves, morphs, id } = stack.bindings[layer];
    const mask = stack.masks[layer];
    const { slots } = this.skeleton;
    this.noted[layer] = id;
    this.notedMasks[layer] = mask;
    for (let node = 0; node < moves.length; node++) {
      if (!(moves[node] & ~this.moves[node]) || !isInMask(mask, slots[node])) continue;
      this.moves[node] |= moves[node];
      this.revision++;
    }
    for (const { slot, at, width } of morphs) {
      if (!isInMask(mask, slot) || !this.movedMorphs.subarray(at, at + width).includes(0)) continue;
      this.movedMorphs.fill(1, at, at + width);
      this.revision++;
    }
  }
}
