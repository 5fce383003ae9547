import type { Object3D, SkinnedMesh } from "three";
import { withHumanoid } from "../../pose/rig/given-roles.ts";
import type { Humanoid } from "../../pose/rig/roles.ts";
import type { Skeleton } from "../../pose/skeleton.ts";
import { sharedSkeleton } from "../shared-skeleton.ts";
import type { StraySkin } from "../stray-skin.ts";
import { hasFileName } from "./file-names.ts";
import { readSceneNodes, type SceneNodes } from "./scene-nodes.ts";

/** A root and what was below it when it was read. Evaluators that find the same share one, as their key. */
export interface Character extends Omit<SceneNodes, "data"> {
  readonly root: Object3D;
  readonly skeleton: Skeleton;
  /** The objects that direct mode gives a matrix. */
  readonly bones: readonly Object3D[];
  readonly strays: readonly StraySkin[];
}

const latest = new WeakMap<Object3D, Character>();
/** By root: how many of its evaluators are not disposed of. */
const evaluatorCounts = new WeakMap<Object3D, number>();

export function countEvaluator({ root }: Character, change: 1 | -1): void {
  evaluatorCounts.set(root, (evaluatorCounts.get(root) ?? 0) + change);
}

export function readCharacter(root: Object3D, humanoid: Humanoid | false | undefined): Character {
  const scene = readSceneNodes(root, new Set(otherCharacters(root)));
  return characterOf({ ...scene, data: withHumanoid(scene.data, humanoid) });
}

export function characterOf({ data, ...scene }: SceneNodes): Character {
  const { objects } = scene;
  const [root] = objects;
  const joints = objects.map((object) => "isBone" in object && object !== root);
  const skeleton = sharedSkeleton(data, joints);
  const strays = findStraySkins(root, objects);
  const known = latest.get(root);
  const isSame = known?.skeleton === skeleton && known.objects.every((object, node) => object === objects[node]);
  if (isSame && known.strays.length === strays.length) return known;
  const character = { ...scene, root, skeleton, strays, bones: objects.filter((_, node) => joints[node]) };
  latest.set(root, character);
  return character;
}

/**
 * Skeletons below the root that have evaluators of their own, such as a rider's. Their joints may have the names of
 * the root's. A root that holds nothing else is only a wrapper, and drives them.
 */
export function otherCharacters(root: Object3D): Object3D[] {
  const others: Object3D[] = [];
  let hasOwnNodes = false;
  const objects = [root];
  for (const object of objects) {
    if (object !== root && evaluatorCounts.get(object) && object.getObjectByProperty("isBone", true)) {
      others.push(object);
      continue;
    }
    hasOwnNodes ||= "isBone" in object || hasFileName(object);
    for (const child of object.children) objects.push(child);
  }
  return hasOwnNodes ? others : [];
}

/** `Object3D.clone` copies the bones, but leaves each skinned mesh bound to the original's. */
function findStraySkins(root: Object3D, objects: readonly Object3D[]): StraySkin[] {
  const inside = new Set<Object3D>();
  root.traverse((object) => inside.add(object));
  return ([...inside] as SkinnedMesh[]).flatMap((mesh) => {
    const bones = (mesh.isSkinnedMesh && mesh.skeleton?.bones) || [];
    if (bones.length === 0 || bones.some((bone) => inside.has(bone))) return [];
    const names = new Set(bones.map((bone) => bone?.name));
    const twins = objects.flatMap((object, node) => ("isBone" in object && names.has(object.name) ? [node] : []));
    return { mesh: mesh.name, twins, copier: "SkeletonUtils.clone()" };
  });
}
