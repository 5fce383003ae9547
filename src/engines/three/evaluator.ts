import type { Object3D } from "three";
import { badArgument, checkBoolean } from "../../base/checks.ts";
import { checkOptionNames } from "../../base/options.ts";
import { queueOf } from "../../pose/options.ts";
import type { Humanoid } from "../../pose/rig/roles.ts";
import type { PosePool } from "../../pose/workers/pool.ts";
import { readCharacter } from "./character.ts";
import { CharacterEvaluator } from "./character-evaluator.ts";
import { checkRoot } from "./check-root.ts";
import type { ThreeEvaluator } from "./types.ts";

/** The options of {@link threeEvaluator}. */
export interface ThreeEvaluatorOptions {
  /**
   * Writes the skin's matrices itself and keeps bare bones out of the scene's update. Attachments still follow, and
   * a bone's `matrixWorld` stays right, but its `position`, `quaternion` and `scale` are neither written nor read.
   * Results are right after `scene.updateMatrixWorld()` and `skeleton.update()`, wherever the root is. Default false.
   */
  direct?: boolean;
  /** From `playhead/workers`. Needs `direct`. */
  pool?: PosePool;
  /** Joints by role, where they are not found or are found wrongly; false for no humanoid. */
  humanoid?: Humanoid | false;
}

/**
 * Animates `root` and what is below it now, in place of an AnimationMixer: a GLTFLoader scene, a SkeletonUtils clone of
 * one, or any other objects. It writes only the channels that its own clips have moved. An object's rest pose is the
 * one that it had before any evaluator moved it.
 *
 * @example
 * const knight = SkeletonUtils.clone(gltf.scene);
 * scene.add(knight);
 * replica.host("knight").attach(threeEvaluator(knight));
 */
export function threeEvaluator(root: Object3D, options: ThreeEvaluatorOptions = {}): ThreeEvaluator {
  checkRoot(root);
  checkOptionNames(options, "threeEvaluator", ["direct", "pool", "humanoid"]);
  const { direct = false, pool } = options;
  checkBoolean(direct, "direct");
  const queue = queueOf(pool);
  if (pool && !direct) throw badArgument("direct", "true when there is a pool", options.direct);
  return new CharacterEvaluator(readCharacter(root, options.humanoid), direct, queue);
}
