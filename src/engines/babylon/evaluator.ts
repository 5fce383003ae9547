import { badArgument } from "../../base/checks.ts";
import { checkOptionNames } from "../../base/options.ts";
import type { Clip } from "../../pose/clip.ts";
import { LocalPose } from "../../pose/local-pose.ts";
import { withHumanoid } from "../../pose/rig/given-roles.ts";
import type { Humanoid } from "../../pose/rig/roles.ts";
import type { Skeleton } from "../../pose/skeleton.ts";
import type { Evaluator } from "../../presenter/types.ts";
import { sharedSkeleton } from "../shared-skeleton.ts";
import { straySkinProblem } from "../stray-skin.ts";
import { NodeWriter } from "./node-writer.ts";
import { type FileNode, findNodes, isPart } from "./nodes.ts";
import { skeletonData, targetsOf } from "./skeleton.ts";
import type { BabylonNode, Part } from "./types.ts";

/** The options of {@link babylonEvaluator}. */
export interface BabylonEvaluatorOptions {
  /** Joints by role, where they are not found or are found wrongly; false for no humanoid. */
  humanoid?: Humanoid | false;
}

/** What was below a root when it was read. Evaluators that find the same share one, as their key. */
interface Character {
  readonly nodes: readonly FileNode[];
  readonly skeleton: Skeleton;
}

const latest = new WeakMap<BabylonNode, Character>();

/**
 * Animates what Babylon's glTF loader made, or a copy from `instantiateModelsToScene`, in place of its animation
 * groups. It stops those that play on the model. It drives what is below `root` now, and writes only the channels that
 * its own clips have moved. A node's rest pose is the one that it had before any evaluator moved it.
 *
 * @param root - The loader's `__root__` node, or any node that holds one character.
 * @example
 * ```js
 * const { meshes } = await ImportMeshAsync("knight.glb", scene);
 * replica.host("knight").attach(babylonEvaluator(meshes[0]));
 * scene.onBeforeAnimationsObservable.add(() => replica.update());
 * ```
 */
export function babylonEvaluator(root: BabylonNode, options: BabylonEvaluatorOptions = {}): Evaluator<Clip> {
  if (!isPart(root)) throw badArgument("The root", "a TransformNode or Mesh, such as the loader's meshes[0]", root);
  checkOptionNames(options, "babylonEvaluator", ["humanoid"]);
  const { nodes, strays } = findNodes(root);
  stopAnimationGroups(root, nodes);
  const skeleton = sharedSkeleton(withHumanoid(skeletonData(nodes), options.humanoid));
  const pose = new LocalPose(skeleton);
  const writer = new NodeWriter(nodes, pose);
  const evaluator = {
    key: keyOf(root, { nodes, skeleton }),
    check(clip: Clip) {
      const misfit = pose.check(clip);
      return straySkinProblem(strays, clip, skeleton) ?? misfit;
    },
    describe: pose.describe.bind(pose),
    checkMask: pose.checkMask.bind(pose),
    present(layers: Parameters<LocalPose["present"]>[0]) {
      pose.present(layers);
      writer.read();
      writer.write();
    },
    repeat: () => writer.write(),
  };
  return evaluator;
}

function keyOf(root: Part, character: Character): Character {
  const known = latest.get(root);
  const hasSameParts = known?.nodes.every(({ part }, index) => part === character.nodes[index]?.part);
  if (known?.skeleton === character.skeleton && hasSameParts) return known;
  latest.set(root, character);
  return character;
}

/** The loader starts the file's first clip by default. It would overwrite every pose, and spoil the rest pose. */
function stopAnimationGroups(root: Part, nodes: readonly FileNode[]): void {
  const playing = root.getScene().animationGroups.filter((group) => group.isStarted);
  if (playing.length === 0) return;
  const morphTargets = nodes.flatMap((node) => node.morphs).flatMap(targetsOf);
  const targets = new Set<unknown>([...nodes.slice(1).map(({ part }) => part), ...morphTargets]);
  for (const group of playing) {
    if (!group.targetedAnimations.some(({ target }) => targets.has(target))) continue;
    group.reset();
    group.stop();
  }
}
