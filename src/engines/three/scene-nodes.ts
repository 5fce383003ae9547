import type { DirectionalLight, Mesh, Object3D } from "three";
import { IDENTITY, type NodeData, type SkeletonData } from "../../pose/data.ts";
import { restOf } from "../rest-pose.ts";
import { hasFileName, morphNamesOf, NOT_A_NODE, namesOf, primitivesOf } from "./file-names.ts";

/** The glTF nodes in a three.js scene, at rest. Lists are by node index, parents first. */
export interface SceneNodes {
  readonly data: SkeletonData;
  readonly objects: readonly Object3D[];
  /** The meshes that take the node's morph weights: itself, or its primitives. */
  readonly morphed: readonly (readonly Mesh[])[];
  /** The objects that say where the character stands. In `data` they have no transform. */
  readonly placements: ReadonlySet<Object3D>;
}

/** @param skipped Objects that are left out, with all below them. */
export function readSceneNodes(root: Object3D, skipped: ReadonlySet<Object3D> = new Set()): SceneNodes {
  const nodes: (NodeData & { children: number[] })[] = [];
  const objects: Object3D[] = [];
  const morphed: Mesh[][] = [];
  const roots: number[] = [];
  const placements = findPlacements(root);
  // A stack and no recursion, since a chain may be very long.
  const waiting = [{ object: root, siblings: roots, isInFile: false }];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const { object, siblings } = next;
    const isInFile = next.isInFile || hasFileName(object);
    const isPlacement = placements.has(object);
    const parts = isPlacement ? [] : primitivesOf(object);
    const meshes = [object as Mesh, ...parts].filter((mesh) => mesh.morphTargetInfluences?.length);
    const children: number[] = [];
    const isWrapper = isPlacement && !("geometry" in object);
    const morphNames = meshes[0] && morphNamesOf(meshes[0]);
    siblings.push(nodes.length);
    objects.push(object);
    morphed.push(meshes);
    nodes.push({
      ...(isWrapper ? { name: NOT_A_NODE } : namesOf(object, isInFile)),
      children,
      ...restOf(object, "isBone" in object, {
        translation: object.position.toArray(),
        rotation: object.quaternion.toArray(),
        scale: object.scale.toArray(),
        weights: Array.from(meshes[0]?.morphTargetInfluences ?? []),
      }),
      ...(isPlacement && IDENTITY),
      ...(morphNames && { morphNames }),
    });
    for (const child of object.children.slice(parts.length).reverse()) {
      // GLTFLoader hangs a light's target from the light.
      if (skipped.has(child) || child === (object as DirectionalLight).target) continue;
      waiting.push({ object: child, siblings: children, isInFile });
    }
  }
  return { data: { nodes, roots }, objects, morphed, placements };
}

/**
 * The root, unless it is a node of the file, and any loaded scene that unnamed groups in it hold. Their transforms are
 * the game's, and must make the skeleton unlike neither its file's nor its clones'.
 */
function findPlacements(root: Object3D): Set<Object3D> {
  if (hasFileName(root) || "isBone" in root) return new Set();
  const placements = new Set([root]);
  const wrappers = isLoadedScene(root) ? [] : [root];
  for (const wrapper of wrappers) {
    for (const child of wrapper.children) {
      if (!isLoadedScene(child)) {
        if ("isGroup" in child && child.name === "") wrappers.push(child);
        continue;
      }
      for (let above = child; above !== root; above = above.parent as Object3D) placements.add(above);
    }
  }
  return placements;
}

/** A group that gltfjsx wrote for an armature holds loaded bones too, but no other loaded node. */
function isLoadedScene(object: Object3D): boolean {
  if (!("isGroup" in object) || hasFileName(object)) return false;
  return object.children.some((child) => hasFileName(child) && !("isBone" in child));
}
