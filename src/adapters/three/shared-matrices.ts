import type { SkinnedMesh } from "three";

function doNothing(): void {}

/**
 * A character is often several skinned meshes side by side. Each would compose, multiply and invert the same matrix on
 * every frame, so the first does it for all. One that is taken from its parent, or given a child, gets its own back.
 * Returns what undoes this, for each mesh.
 */
export function shareMatrices(meshes: readonly SkinnedMesh[]): (() => void)[] {
  const leaders: SkinnedMesh[] = [];
  return meshes.flatMap((mesh) => {
    if (mesh.bindMode !== "attached" || !mesh.matrixAutoUpdate || Object.hasOwn(mesh, "updateMatrixWorld")) return [];
    const leader = leaders.find((other) => standsWith(mesh, other));
    if (!leader) leaders.push(mesh);
    return leader && mesh.children.length === 0 ? [follow(mesh, leader)] : [];
  });
}

function standsWith(a: SkinnedMesh, b: SkinnedMesh): boolean {
  return (
    a.parent === b.parent &&
    a.position.equals(b.position) &&
    a.quaternion.equals(b.quaternion) &&
    a.scale.equals(b.scale)
  );
}

function follow(mesh: SkinnedMesh, leader: SkinnedMesh): () => void {
  const { matrixWorld, bindMatrixInverse } = mesh;
  let isFollowing = true;
  const part = () => {
    if (!isFollowing) return;
    isFollowing = false;
    mesh.matrixWorld = matrixWorld.copy(mesh.matrixWorld);
    mesh.bindMatrixInverse = bindMatrixInverse.copy(mesh.bindMatrixInverse);
    Reflect.deleteProperty(mesh, "updateMatrixWorld");
    mesh.removeEventListener("removed", part);
    mesh.removeEventListener("childadded", part);
    leader.removeEventListener("removed", part);
  };
  mesh.updateMatrix();
  mesh.matrixWorld = leader.matrixWorld;
  mesh.bindMatrixInverse = leader.bindMatrixInverse;
  mesh.updateMatrixWorld = doNothing;
  mesh.addEventListener("removed", part);
  mesh.addEventListener("childadded", part);
  leader.addEventListener("removed", part);
  return part;
}
