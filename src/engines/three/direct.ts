import type { Object3D, SkinnedMesh } from "three";
import type { Matrices } from "../../pose/matrices.ts";
import type { Skeleton } from "../../pose/skeleton.ts";
import { FlatUpdate } from "./flat-update.ts";
import { JointMatrix } from "./joint-matrix.ts";
import { shareMatrices } from "./shared-matrices.ts";
import { driveSkin } from "./skin.ts";

/** Makes a character's bones and skins take their matrices from `matrices`. Returns what undoes all of it. */
export function goDirect(
  root: Object3D,
  objects: readonly Object3D[],
  skeleton: Skeleton,
  matrices: Matrices,
): () => void {
  const anchors: (Object3D | null)[] = [];
  skeleton.matrixParents.forEach((parent, slot) => {
    const bone = objects[skeleton.nodeAt(slot)];
    const anchor = parent < 0 ? bone.parent : anchors[parent];
    anchors.push(anchor);
    // A bone that another character's evaluator has taken is left to it.
    if (anchor && !(bone.matrixWorld instanceof JointMatrix)) JointMatrix.install(bone, matrices, slot, anchor);
  });
  const meshes = root.getObjectsByProperty("isSkinnedMesh", true) as SkinnedMesh[];
  const skins = new Set(meshes.map((mesh) => mesh.skeleton).filter(Boolean));
  const undoing = [
    ...[...skins].map((skin) => driveSkin(skin, matrices)),
    ...shareMatrices(meshes.filter((mesh) => objects.includes(mesh))),
  ];
  const update = new FlatUpdate(root, objects, matrices);
  return () => {
    update.release();
    for (const undo of undoing) undo?.();
    for (const object of objects) if (JointMatrix.of(object, matrices)) JointMatrix.remove(object);
  };
}
