import type { Object3D, SkinnedMesh } from "three";
import type { Matrices } from "../../pose/matrices.ts";
import type { Skeleton } from "../../pose/skeleton.ts";
import { Limb } from "./limb.ts";
import { shareMatrices } from "./shared-matrices.ts";
import { driveSkin } from "./skin.ts";

/** Makes a character's bones and skins take their matrices from `matrices`. Returns what undoes all of it. */
export function goDirect(
  root: Object3D,
  objects: readonly Object3D[],
  skeleton: Skeleton,
  matrices: Matrices,
): () => void {
  const limbs = limbsOf(objects, skeleton).map((slots) => new Limb(slots, matrices));
  const meshes = root.getObjectsByProperty("isSkinnedMesh", true) as SkinnedMesh[];
  const skins = new Set(meshes.map((mesh) => mesh.skeleton).filter(Boolean));
  const undoing = [...[...skins].map((skin) => driveSkin(skin, matrices)), ...shareMatrices(meshes)];
  return () => {
    for (const undo of undoing) undo?.();
    for (const limb of limbs) limb.release();
  };
}

/** Each tree of joints, with their slots. One that another character's evaluator has already taken is left to it. */
function limbsOf(objects: readonly Object3D[], skeleton: Skeleton): Map<Object3D, number>[] {
  const limbBySlot: Map<Object3D, number>[] = [];
  skeleton.matrixParents.forEach((parent, slot) => {
    limbBySlot[slot] = limbBySlot[parent] ?? new Map();
    limbBySlot[slot].set(objects[skeleton.nodeAt(slot)], slot);
  });
  return [...new Set(limbBySlot)].filter((slots) => ![...slots.keys()].some(Limb.jointOf));
}
