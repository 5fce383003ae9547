// What three.js's loaders did to a file's nodes, and how to undo it. GLTFLoader makes `name` unique and free of
// punctuation, and keeps the file's own in `userData.name`, where a node's or a mesh's `extras` may overwrite it.
import { type Mesh, type Object3D, PropertyBinding } from "three";

/** For objects that GLTFLoader cannot have made for a node, so that they do not count among the unnamed nodes. */
export const NOT_A_NODE = "(group)";

/** What GLTFLoader calls a mesh that has no name. */
const UNNAMED_MESH = /^mesh_\d+/;

/** Whether GLTFLoader made it for a named node. */
export function hasFileName(object: Object3D): boolean {
  const { name } = object.userData;
  if (typeof name !== "string" || object.name === "" || UNNAMED_MESH.test(object.name)) return isSpeltAlike(object);
  // A scene is a Group too, and has a `userData.name` only from its extras.
  return !("isGroup" in object) || isSpeltAlike(object) || primitivesIn(object).length > 1;
}

function isSpeltAlike({ name, userData }: Object3D): boolean {
  if (typeof userData.name !== "string") return false;
  const spelt = PropertyBinding.sanitizeNodeName(userData.name);
  return name === spelt || name.replace(/_\d+$/, "") === spelt;
}

/**
 * The node's name in its file, and another to try when no clip knows that one.
 * @param isInFile Whether the object hangs in a tree that GLTFLoader made.
 */
export function namesOf(object: Object3D, isInFile: boolean): { name: string; alias: string } {
  const { name, userData } = object;
  if (isSpeltAlike(object)) return { name: userData.name, alias: name };
  // Either the game renamed it, or its extras have a name.
  if (hasFileName(object)) return { name, alias: userData.name };
  if (typeof userData.originalName === "string") return { name: userData.originalName, alias: name };
  const { geometry } = object as Mesh;
  if (geometry && name === "") return { name: isInFile ? NOT_A_NODE : "", alias: "" };
  // An unnamed node takes the name of its mesh, camera or light.
  const isBorrowed = geometry?.type === "BufferGeometry" || "isCamera" in object || "isLight" in object;
  if (isBorrowed || primitivesOf(object).length > 0) return { name: "", alias: name };
  return { name: name || ("isGroup" in object ? NOT_A_NODE : ""), alias: "" };
}

/** The children that are no nodes but the parts of the object's own mesh. */
export function primitivesOf(object: Object3D): Mesh[] {
  if (!("isGroup" in object)) {
    if (!("isBone" in object && hasFileName(object))) return [];
    return primitivesIn(object)
      .slice(0, 1)
      .filter((mesh) => !hasFileName(mesh));
  }
  const parts = primitivesIn(object);
  const [isNode, areNodes] = [isSpeltAlike(object), parts.some(isSpeltAlike)];
  if (parts.length > 1) return isNode || !areNodes ? parts : [];
  return isNode && !areNodes ? parts : [];
}

/** GLTFLoader puts a mesh's primitives first among the children, all named after it, with no transform. */
function primitivesIn({ children }: Object3D): Mesh[] {
  const [first] = children;
  if (!first?.name) return [];
  const stem = /^mesh_\d+$/.test(first.name) ? first.name : first.name.replace(/_\d+$/, "");
  const isPrimitive = (child: Object3D) =>
    isUnmovedMesh(child) && `${child.name}_`.startsWith(`${stem}_`) && child.userData.name === first.userData.name;
  const end = children.findIndex((child) => !isPrimitive(child));
  return children.slice(0, end < 0 ? undefined : end) as Mesh[];
}

function isUnmovedMesh(object: Object3D): boolean {
  const { position, quaternion, scale } = object;
  const isUnscaled = scale.x === 1 && scale.y === 1 && scale.z === 1;
  return "geometry" in object && position.lengthSq() === 0 && quaternion.w === 1 && isUnscaled;
}

/** Undefined when the file names none: three.js then calls them "0", "1" and so on. */
export function morphNamesOf({ morphTargetDictionary = {}, morphTargetInfluences = [] }: Mesh): string[] | undefined {
  const named = Object.entries(morphTargetDictionary ?? {}).filter(([name, index]) => name !== String(index));
  if (named.length === 0) return undefined;
  const names = Array.from(morphTargetInfluences, () => "");
  for (const [name, index] of named) if (index < names.length) names[index] = name;
  return names;
}
