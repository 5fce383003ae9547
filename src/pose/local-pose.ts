import type { Layer } from "../playback/types.ts";
import { type Clip, checkClip } from "./clip.ts";
import { blendMorphs, evaluate, locals } from "./evaluate.ts";
import { LANES, localIndex } from "./layout.ts";
import { type Mask, maskProblem } from "./mask.ts";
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
  /** By layer: the id of the binding that was last added to `moves`. */
  private readonly noted: number[] = [];

  constructor(skeleton: Skeleton) {
    this.skeleton = skeleton;
    this.moves = new Uint8Array(skeleton.names.length);
    this.morphs = skeleton.restMorphs.slice();
  }

  check(clip: Clip): string | undefined {
    return checkClip(clip).bind(this.skeleton).misfit;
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
      if (this.noted[layer] !== stack.bindings[layer].id) this.note(layer);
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

  private note(layer: number): void {
    const { moves, id } = stack.bindings[layer];
    this.noted[layer] = id;
    for (let node = 0; node < moves.length; node++) {
      if (moves[node] & ~this.moves[node]) this.revision++;
      this.moves[node] |= moves[node];
    }
  }
}
