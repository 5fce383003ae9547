import { badArgument } from "../base/checks.ts";
import { checkOptionNames } from "../base/options.ts";
import type { Layering } from "../catalog/types.ts";
import type { Layer } from "../playback/types.ts";
import type { Evaluator } from "../presenter/types.ts";
import { type Clip, checkClip } from "./clip.ts";
import { blendMorphs, evaluate } from "./evaluate.ts";
import { maskProblem } from "./mask.ts";
import { Matrices } from "./matrices.ts";
import { queueOf } from "./options.ts";
import { Skeleton } from "./skeleton.ts";
import { stack } from "./stack.ts";
import type { PosePool } from "./workers/pool.ts";

/** The options of a {@link Pose}. */
export interface PoseOptions {
  /** From `playhead/workers`. `present` then hands the work to the pool, and reading a matrix waits for it. */
  pool?: PosePool;
}

/**
 * The evaluator that needs no renderer. It starts in the rest pose. A node is a name, a role such as "@head", or its
 * index in the glTF file.
 *
 * @example
 * const pose = new Pose(model.skeleton);
 * replica.host("knight").attach(pose);
 * replica.update();
 * const [x, y, z] = pose.worldMatrix("hand.r").subarray(12);
 */
export class Pose implements Evaluator<Clip> {
  /** The skeleton, so that a replica keeps a host's content when one pose of it replaces another. */
  readonly key: unknown;
  /** The skeleton that it poses. */
  readonly skeleton: Skeleton;
  /** @internal */
  readonly matrices: Matrices;
  private readonly morphs: Float32Array | undefined;
  private matrix: Float32Array | undefined = undefined;

  /** Makes a pose of a model's skeleton, at rest. */
  constructor(skeleton: Skeleton, options: PoseOptions = {}) {
    if (!(skeleton instanceof Skeleton)) throw badArgument("skeleton", "a model's skeleton", skeleton);
    checkOptionNames(options, "Pose", ["pool"]);
    this.key = this.skeleton = skeleton;
    this.matrices = new Matrices(skeleton, queueOf(options.pool));
    this.morphs = skeleton.restMorphs.length > 0 ? skeleton.restMorphs.slice() : undefined;
  }

  /** Why the clip does not fit the skeleton, or undefined when it does. */
  check(clip: Clip): string | undefined {
    return checkClip(clip).bind(this.skeleton).misfit;
  }

  /** What is done to a clip to make it fit, such as "retargeted from another rig"; undefined if it plays as keyed. */
  describe(clip: Clip): string | undefined {
    return checkClip(clip).bind(this.skeleton).note;
  }

  /** The mask's names that the skeleton lacks, with the nearest that it has; or undefined. */
  checkMask(mask: NonNullable<Layering["mask"]>): string | undefined {
    return maskProblem(mask, this.skeleton);
  }

  /** Poses every node, starting from the rest pose. The layers are oldest first. */
  present(layers: readonly Layer<Clip>[]): void {
    stack.fill(layers, this.skeleton);
    evaluate(this.skeleton, this.matrices, false);
    if (this.morphs !== undefined) blendMorphs(this.skeleton, this.morphs);
  }

  /** Column-major 4×4, relative to the model. Without `out`, valid until the next call on this pose. */
  worldMatrix(node: string | number, out?: Float32Array): Float32Array {
    if (out !== undefined && !(out?.length >= 16)) throw badArgument("out", "an array of 16 numbers or more", out);
    const at = (this.matrices.address >> 2) + this.skeleton.slotOf(node) * 16;
    const values = this.matrices.read();
    if (out === undefined) this.matrix ??= new Float32Array(16);
    const matrix = out ?? (this.matrix as Float32Array);
    for (let i = 0; i < 16; i++) matrix[i] = values[at + i];
    return matrix;
  }

  /** One weight for each morph target of the node's mesh. Without `out`, valid until the next call on this pose. */
  morphWeights(node: string | number, out?: Float32Array): Float32Array {
    const { skeleton, morphs = skeleton.restMorphs } = this;
    const index = skeleton.nodeAt(skeleton.slotOf(node));
    const start = skeleton.morphStarts[index];
    const count = skeleton.morphStarts[index + 1] - start;
    if (out === undefined) return morphs.subarray(start, start + count);
    if (!(out?.length >= count)) throw badArgument("out", `an array of ${count} numbers or more`, out);
    for (let i = 0; i < count; i++) out[i] = morphs[start + i];
    return out;
  }

  /**
   * Gives its kernel memory back now; otherwise that happens once it is collected. It is then in the rest pose, and
   * stays usable.
   */
  dispose(): void {
    this.matrices.reset();
    this.morphs?.set(this.skeleton.restMorphs);
  }
}
