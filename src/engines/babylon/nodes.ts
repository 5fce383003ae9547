import type { StraySkin } from "../stray-skin.ts";
import type { BabylonNode, Morphs, Part } from "./types.ts";

/** One node of the glTF file, as Babylon's loader made it. */
export interface FileNode {
  part: Part;
  name: string;
  /** Indices. */
  children: number[];
  /** One for each primitive of its mesh that has morph targets. */
  morphs: Morphs[];
}

/** A skinned mesh, and its primitives. */
interface Skin {
  name: string;
  meshes: Part[];
}

/**
 * Finds the file's nodes again, parents first. The loader adds others: a mesh for each primitive under a node that
 * has several, and for a skinned mesh a second node of the same name, elsewhere in the tree.
 */
export function findNodes(root: Part): { nodes: FileNode[]; strays: StraySkin[] } {
  const nodes: FileNode[] = [];
  const skins: Skin[] = [];
  // A stack and no recursion, since a chain may be very long.
  const stack: { part: Part; parent?: FileNode }[] = [{ part: root }];
  for (let next = stack.pop(); next; next = stack.pop()) {
    const { part, parent } = next;
    const name = nameInFile(part);
    const children = part.getChildren().filter(isPart);
    const primitives = children.filter((child) => isPrimitiveOf(name, child));
    const meshes = [part, ...primitives];
    const isSkin = parent !== undefined && meshes.some((mesh) => mesh.skeleton);
    const node: FileNode = { part, name, children: [], morphs: morphsOf(meshes) };
    if (isSkin) {
      skins.push({ name, meshes });
      continue;
    }
    parent?.children.push(nodes.length);
    nodes.push(node);
    for (const child of children.reverse()) if (!primitives.includes(child)) stack.push({ part: child, parent: node });
  }

  // A joint may have the name of a skinned mesh, but it is not that mesh's node.
  const skeletons = new Set(skins.flatMap(({ meshes }) => meshes.map((mesh) => mesh.skeleton)));
  const taken = new Set<unknown>(
    [...skeletons].flatMap((skeleton) => skeleton?.bones.map((bone) => bone.getTransformNode())),
  );
  for (const { name, meshes } of skins) {
    const candidates = nodes.filter((node) => node.name === name && node.part.getClassName() === "TransformNode");
    const owner = candidates.find(({ part }) => !taken.has(part)) ?? candidates[0];
    taken.add(owner?.part);
    owner?.morphs.push(...morphsOf(meshes));
  }
  return { nodes, strays: skins.flatMap((skin) => asStray(skin, nodes) ?? []) };
}

/** `clone` copies the joints' nodes, but leaves each skinned mesh with the original's skeleton. */
function asStray({ name, meshes }: Skin, nodes: readonly FileNode[]): StraySkin | undefined {
  const bones = meshes.find((mesh) => mesh.skeleton)?.skeleton?.bones ?? [];
  const joints = new Set(bones.flatMap((bone) => bone.getTransformNode() ?? []));
  if (joints.size === 0 || nodes.some(({ part }) => joints.has(part))) return undefined;
  const names = new Set(Array.from(joints, nameInFile));
  const twins = nodes.flatMap((node, index) => (names.has(node.name) ? [index] : []));
  return { mesh: name, twins, copier: "instantiateModelsToScene()" };
}

/** Cameras and lights are nodes too, but have no transform of this kind. */
export function isPart(node: BabylonNode | undefined): node is Part {
  return typeof node?.getChildren === "function" && "scaling" in node && "rotationQuaternion" in node;
}

/** By `id`, which keeps the file's name when a game, or the name function of a copy, changes `name`. */
function nameInFile({ id }: BabylonNode): string {
  const name = id.replace(/^(Clone of |instance of )/, "");
  // The id of a mesh's copy is "Clone of NAME.NAME".
  const half = name.slice(0, (name.length - 1) / 2);
  return name !== id && name === `${half}.${half}` ? half : name;
}

function isPrimitiveOf(name: string, child: Part): boolean {
  return child.getClassName() !== "TransformNode" && /^(.*)_primitive\d+$/s.exec(nameInFile(child))?.[1] === name;
}

function morphsOf(meshes: readonly Part[]): Morphs[] {
  return meshes.flatMap((mesh) => mesh.morphTargetManager ?? []);
}
