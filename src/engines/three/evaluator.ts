import type { Object3D } from "three";
import { badArgument, checkBoolean } from "../../base/checks.ts";
import { checkOptionNames } from "../../base/options.ts";
import type { Layer } from "../../playback/types.ts";
import type { Clip } from "../../pose/clip.ts";
import type { Mask } from "../../pose/mask.ts";
import { queueOf } from "../../pose/options.ts";
import type { PosePool } from "../../pose/workers/pool.ts";
import type { Queue } from "../../pose/workers/queue.ts";
import type { Evaluator } from "../../presenter/types.ts";
import { Character } from "./character.ts";

export interface ThreeEvaluatorOptions {
  /**
   * Writes the skin's matrices itself and keeps bare bones out of the scene's update. Attachments still follow, and
   * a bone's `matrixWorld` stays right, but its `position`, `quaternion` and `scale` are neither written nor read.
   * Results are right after `scene.updateMatrixWorld()` and `skeleton.update()`, wherever the root is. Default false.
   */
  direct?: boolean;
  /** From `playhead/workers`. Needs `direct`. */
  pool?: PosePool;
}

export interface ThreeEvaluator extends Evaluator<Clip> {
  check(clip: Clip): string | undefined;
  checkMask(mask: NonNullable<Layer<Clip>["mask"]>): string | undefined;
  /** Puts the character in its rest pose, undoes `direct` and gives its kernel memory back. Detach it first. */
  dispose(): void;
}

/**
 * Animates a GLTFLoader scene, or a SkeletonUtils clone of one, in place of an AnimationMixer. The pose that it is in
 * when its first evaluator is made is its rest pose. Evaluators made for one root share their key and that rest pose.
 *
 * @example
 * const knight = SkeletonUtils.clone(gltf.scene);
 * scene.add(knight);
 * replica.host("knight").attach(threeEvaluator(knight));
 */
export function threeEvaluator(root: Object3D, options: ThreeEvaluatorOptions = {}): ThreeEvaluator {
  if (!root?.isObject3D) throw badArgument("root", "a three.js object, such as gltf.scene", root);
  checkOptionNames(options, "threeEvaluator", ["direct", "pool"]);
  const { direct = false, pool } = options;
  checkBoolean(direct, "direct");
  const queue = queueOf(pool);
  if (pool && !direct) throw badArgument("direct", "true when there is a pool", options.direct);
  return new CharacterEvaluator(root, Character.of(root), direct, queue);
}

class CharacterEvaluator implements ThreeEvaluator {
  readonly key: unknown;
  private readonly character: Character;
  private readonly direct: boolean;
  private readonly queue: Queue | undefined;

  constructor(root: Object3D, character: Character, direct: boolean, queue: Queue | undefined) {
    this.key = root;
    this.character = character;
    this.direct = direct;
    this.queue = queue;
  }

  check(clip: Clip): string | undefined {
    return this.character.pose.check(clip);
  }

  checkMask(mask: Mask): string | undefined {
    return this.character.pose.checkMask(mask);
  }

  present(layers: readonly Layer<Clip>[]): void {
    this.character.present(layers, this.direct, this.queue);
  }

  dispose(): void {
    this.character.present([], false, undefined);
  }
}
