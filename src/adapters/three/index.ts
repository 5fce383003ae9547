import type { Object3D } from "three";
import type { Clip } from "../../pose/clip.ts";
import { LocalPose } from "../../pose/local-pose.ts";
import type { Evaluator } from "../../presenter/types.ts";
import { ObjectWriter } from "./object-writer.ts";
import { readSceneNodes } from "./scene-nodes.ts";
import { sharedSkeleton } from "./shared-skeleton.ts";

export interface ThreeEvaluatorOptions {
  direct?: boolean;
}

export interface ThreeEvaluator extends Evaluator<Clip> {
  dispose(): void;
}

const evaluators = new WeakMap<Object3D, ThreeEvaluator>();

/** Animates a GLTFLoader scene, or a SkeletonUtils clone of one, in place of an AnimationMixer. */
export function threeEvaluator(root: Object3D, _options: ThreeEvaluatorOptions = {}): ThreeEvaluator {
  const known = evaluators.get(root);
  if (known) return known;
  const scene = readSceneNodes(root);
  const pose = new LocalPose(sharedSkeleton(scene.data));
  const writer = new ObjectWriter(scene, { count: 0 }, pose);
  const evaluator: ThreeEvaluator = {
    key: root,
    check: (clip) => pose.check(clip),
    checkMask: (mask) => pose.checkMask(mask),
    present(layers) {
      pose.present(layers);
      writer.write();
    },
    dispose: () => evaluator.present([]),
  };
  evaluators.set(root, evaluator);
  return evaluator;
}
