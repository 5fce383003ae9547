import type { Mesh, Object3D } from "three";
import type { NodeData, SkeletonData } from "../../pose/data.ts";

/** The glTF nodes in a three.js scene, as they stand now. Lists are by node index. */
export interface SceneNodes {
  readonly data: SkeletonData;
  readonly objects: readonly Object3D[];
  /** The meshes that take the node's morph weights: itself, or its primitives. */
  readonly morphed: readonly (readonly Mesh[])[];
}

/** GLTFLoader makes a Group only for a scene or a mesh, so any other must not count among the unnamed nodes. */
const NOT_A_NODE = "(group)";

/** @param isOther Whether an object is the root of another character, such as a rider, and so no part of this one. */
export function readSceneNodes(root: Object3D, isOther: (object: Object3D) => boolean): SceneNodes {
  const nodes: (NodeData & { children: number[] })[] = [];
  const objects: Object3D[] = [];
  const morphed: Mesh[][] = [];
  const roots: number[] = [];
  const waiting = [{ object: root, siblings: roots }];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const { object, siblings } = next;
    if (isOther(object)) continue;
    const parts = object === root && !hasFileName(root) ? [] : primitivesOf(object);
    const meshes = [object as Mesh, ...parts].filter((mesh) => mesh.morphTargetInfluences?.length);
    const children: number[] = [];
    // The root's transform says where the character stands, and must not make its skeleton unlike its clones'.
    const isPlaced = object === root && !hasFileName(root);
    siblings.push(nodes.length);
    objects.push(object);
    morphed.push(meshes);
    nodes.push({
      name: isPlaced && !isLoneNode(root) ? NOT_A_NODE : nameOf(object, parts.length > 0),
      alias: isPlaced && !isLoneNode(root) ? "" : object.name,
      children,
      translation: isPlaced ? [0, 0, 0] : object.position.toArray(),
      rotation: isPlaced ? [0, 0, 0, 1] : object.quaternion.toArray(),
      scale: isPlaced ? [1, 1, 1] : object.scale.toArray(),
      weights: Array.from(meshes[0]?.morphTargetInfluences ?? []),
    });
    for (const child of object.children.slice(parts.length).reverse())
      waiting.push({ object: child, siblings: children });
  }
  return { data: { nodes, roots }, objects, morphed };
}

/** GLTFLoader keeps the file's name here, and changes `name` to be unique and free of punctuation. */
function hasFileName(object: Object3D): boolean {
  return typeof object.userData.name === "string";
}

/** A root that clips may move, unlike a scene or a wrapper round one. */
function isLoneNode(root: Object3D): boolean {
  return "isBone" in root || "geometry" in root;
}

function nameOf(object: Object3D, hasParts: boolean): string {
  if (hasFileName(object)) return object.userData.name;
  // An unnamed node takes the name of its mesh, camera or light.
  if (hasParts || "geometry" in object || "isCamera" in object || "isLight" in object) return "";
  return object.name || ("isGroup" in object ? NOT_A_NODE : "");
}

/** The children that are no nodes: GLTFLoader puts a mesh's primitives first, named after it, with no transform. */
function primitivesOf(object: Object3D): Mesh[] {
  const isGroup = "isGroup" in object;
  if (!isGroup && !("isBone" in object && hasFileName(object))) return [];
  const first = object.children[0]?.name ?? "";
  const stem = /^mesh_\d+$/.test(first) ? first : first.replace(/_\d+$/, "");
  const end = object.children.findIndex((child) => !isBareMesh(child) || !`${child.name}_`.startsWith(`${stem}_`));
  const parts = object.children.slice(0, end < 0 ? undefined : end) as Mesh[];
  if (!isGroup) return parts.slice(0, 1);
  return parts.length > 1 || hasFileName(object) ? parts : [];
}

function isBareMesh(object: Object3D): boolean {
  const { position, quaternion, scale } = object;
  const isUnmoved = position.lengthSq() === 0 && quaternion.w === 1 && scale.x === 1 && scale.y === 1 && scale.z === 1;
  return "geometry" in object && !hasFileName(object) && isUnmoved;
}
