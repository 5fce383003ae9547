import type { Object3D, SkinnedMesh } from "three";

const followers = new WeakSet<Object3D>();

/** Whether another mesh's update does this one's too. */
export function isFollower(object: Object3D): boolean {
  return followers.has(object);
}

/**
 * A character is often several skinned meshes side by side. Each would compose, multiply and invert the same matrix on
 * every frame, so the first does it for all. One that is taken from its parent, or given a child, gets its own back.
 * Returns what undoes this, for each mesh.
 */
export function shareMatrices(meshes: readonly SkinnedMesh[]): (() => void)[] {
  const leaders: SkinnedMesh[] = [];
  return meshes.flatMap((mesh) => {
    if (mesh.bindMode !== "attached" || !mesh.matrixAutoUpdate || isFollower(mesh)) return [];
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
  const part = () => {
    if (!followers.delete(mesh)) return;
    mesh.matrixWorld = matrixWorld.copy(mesh.matrixWorld);
    mesh.bindMatrixInverse = bindMatrixInverse.copy(mesh.bindMatrixInverse);
    mesh.removeEventListener("removed", part);
    mesh.removeEventListener("childadded", part);
    leader.removeEventListener("removed", part);
  };
  mesh.updateMatrix();
  mesh.matrixWorld = leader.matrixWorld;
  mesh.bindMatrixInverse = leader.bindMatrixInverse;
  followers.add(mesh);
  mesh.addEventListener("removed", part);
  mesh.addEventListener("childadded", part);
  leader.addEventListener("removed", part);
  return part;
}
