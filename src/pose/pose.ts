import { badArgument } from "../base/checks.ts";
import type { Layering } from "../catalog/types.ts";
import type { Layer } from "../playback/types.ts";
import type { Evaluator } from "../presenter/types.ts";
import { type Clip, checkClip } from "./clip.ts";
import { blendMorphs, typedLocals } from "./evaluate.ts";
import { maskProblem } from "./mask.ts";
import { Skeleton } from "./skeleton.ts";
import { stack } from "./stack.ts";
import { modelMatrices } from "./typed/matrices.ts";

export class Pose implements Evaluator<Clip> {
  readonly key: unknown;
  readonly skeleton: Skeleton;
  private readonly matrices: Float32Array;
  private readonly morphs: Float32Array;
  private readonly matrix = new Float32Array(16);

  constructor(skeleton: Skeleton) {
    if (!(skeleton instanceof Skeleton)) throw badArgument("skeleton", "a model's skeleton", skeleton);
    this.key = this.skeleton = skeleton;
    this.matrices = new Float32Array(skeleton.names.length * 16);
    this.morphs = skeleton.restMorphs.slice();
    this.present([]);
  }

  check(clip: Clip): string | undefined {
    return checkClip(clip).bind(this.skeleton).misfit;
  }

  checkMask(mask: NonNullable<Layering["mask"]>): string | undefined {
    return maskProblem(mask, this.skeleton);
  }

  present(layers: readonly Layer<Clip>[]): void {
    stack.fill(layers, this.skeleton);
    modelMatrices(typedLocals(this.skeleton), this.skeleton.matrixParents, this.matrices);
    blendMorphs(this.skeleton, this.morphs);
  }

  worldMatrix(node: string | number, out: Float32Array = this.matrix): Float32Array {
    const at = this.skeleton.slotOf(node) * 16;
    for (let i = 0; i < 16; i++) out[i] = this.matrices[at + i];
    return out;
  }

  morphWeights(node: string | number, out?: Float32Array): Float32Array {
    const index = this.skeleton.nodeAt(this.skeleton.slotOf(node));
    const weights = this.morphs.subarray(this.skeleton.morphStarts[index], this.skeleton.morphStarts[index + 1]);
    out?.set(weights);
    return out ?? weights;
  }

  dispose(): void {
    this.present([]);
  }
}
