import { badArgument } from "../../base/checks.ts";
import type { Clip } from "../../pose/clip.ts";
import type { NodeData } from "../../pose/data.ts";
import { MOVES } from "../../pose/layout.ts";
import { LocalPose } from "../../pose/local-pose.ts";
import type { Evaluator } from "../../presenter/types.ts";
import { sharedSkeleton } from "../shared-skeleton.ts";
import { type FileNode, findNodes, isPart } from "./nodes.ts";
import type { BabylonNode, Part } from "./types.ts";

const evaluators = new WeakMap<BabylonNode, Evaluator<Clip>>();
const local = new Float32Array(10);

/**
 * Animates what Babylon's glTF loader made, or a copy from `instantiateModelsToScene`, in place of its animation
 * groups. It stops those that play on the model. Each root has one evaluator, and its pose now is the rest pose.
 *
 * @param root The loader's `__root__` node, or any node that holds one character.
 * @example
 * ```js
 * const { meshes } = await ImportMeshAsync("knight.glb", scene);
 * replica.host("knight").attach(babylonEvaluator(meshes[0]));
 * scene.onBeforeAnimationsObservable.add(() => replica.update());
 * ```
 */
export function babylonEvaluator(root: BabylonNode): Evaluator<Clip> {
  if (!isPart(root)) throw badArgument("The root", "a TransformNode or Mesh, such as the loader's meshes[0]", root);
  const known = evaluators.get(root);
  if (known) return known;
  const nodes = findNodes(root);
  stopAnimationGroups(root, nodes);
  const pose = new LocalPose(sharedSkeleton({ nodes: nodes.map(atRest), roots: [0] }));
  const evaluator: Evaluator<Clip> = {
    key: root,
    check: (clip) => pose.check(clip),
    checkMask: (mask) => pose.checkMask(mask),
    present(layers) {
      pose.present(layers);
      for (let i = 0; i < nodes.length; i++) if (pose.moves[i]) write(pose, i, nodes[i]);
    },
  };
  evaluators.set(root, evaluator);
  return evaluator;
}

/** The loader starts the file's first clip by default. It would overwrite every pose, and spoil the rest pose. */
function stopAnimationGroups(root: Part, nodes: readonly FileNode[]): void {
  const playing = root.getScene().animationGroups.filter((group) => group.isStarted);
  if (playing.length === 0) return;
  const targets = new Set<unknown>(nodes.slice(1).map(({ part }) => part));
  for (const morphs of nodes.flatMap((node) => node.morphs)) {
    for (let i = 0; i < morphs.numTargets; i++) targets.add(morphs.getTarget(i));
  }
  for (const group of playing) {
    if (!group.targetedAnimations.some(({ target }) => targets.has(target))) continue;
    group.reset();
    group.stop();
  }
}

function atRest({ part, name, children, morphs: [morphs] }: FileNode): NodeData {
  // Where the character stands must not make its skeleton unlike those of its copies.
  if (name === "__root__")
    return { name, children, translation: [0, 0, 0], rotation: [0, 0, 0, 1], scale: [1, 1, 1], weights: [] };
  const { position, scaling } = part;
  const { x, y, z, w } = part.rotationQuaternion ?? part.rotation.toQuaternion();
  return {
    // The loader calls a node with no name "node7". As an alias, it also serves a file that has such names itself.
    ...(/^node\d+$/.test(name) ? { name: "", alias: name } : { name }),
    children,
    translation: [position.x, position.y, position.z],
    rotation: [x, y, z, w],
    scale: [scaling.x, scaling.y, scaling.z],
    weights: Array.from({ length: morphs?.numTargets ?? 0 }, (_, i) => morphs.getTarget(i).influence),
  };
}

/** Only what clips have moved, so that the rest stays the game's. The setters tell Babylon that a matrix is stale. */
function write(pose: LocalPose, index: number, { part, morphs }: FileNode): void {
  const moves = pose.moves[index];
  pose.read(index, local);
  if (moves & MOVES.translation) part.position.set(local[0], local[1], local[2]);
  if (moves & MOVES.scale) part.scaling.set(local[7], local[8], local[9]);
  if (moves & MOVES.rotation) {
    part.rotationQuaternion ??= part.rotation.toQuaternion();
    part.rotationQuaternion.set(local[3], local[4], local[5], local[6]);
  }
  if (!(moves & MOVES.weights)) return;
  const start = pose.skeleton.morphStarts[index];
  const count = pose.skeleton.morphStarts[index + 1] - start;
  for (const manager of morphs) {
    for (let i = 0; i < Math.min(count, manager.numTargets); i++)
      manager.getTarget(i).influence = pose.morphs[start + i];
  }
}
