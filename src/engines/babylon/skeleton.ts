import { IDENTITY, type NodeData, type SkeletonData } from "../../pose/data.ts";
import { restOf } from "../rest-pose.ts";
import type { FileNode } from "./nodes.ts";
import type { BabylonNode, Morphs, Part } from "./types.ts";

/** The node that Babylon's loader puts a file under, which holds its change of handedness. */
const LOADER_ROOT = "__root__";

/** The nodes at rest, as their file has them. */
export function skeletonData(nodes: readonly FileNode[]): SkeletonData {
  const placements = findPlacements(nodes);
  return { nodes: nodes.map((node) => ({ ...atRest(node), ...(placements.has(node.part) && IDENTITY) })), roots: [0] };
}

/** The loader's root and all above it say where the character stands, which must not make it unlike its copies. */
function findPlacements(nodes: readonly FileNode[]): Set<BabylonNode> {
  const placements = new Set<BabylonNode>();
  for (const { part } of nodes.filter(({ name }) => name === LOADER_ROOT)) {
    const ancestors: BabylonNode[] = [];
    for (let above = part.parent; above; above = (above as Part).parent) ancestors.push(above);
    const isProp = ancestors.some(({ id }) => id.endsWith(LOADER_ROOT));
    for (const node of isProp ? [part] : [part, ...ancestors]) placements.add(node);
  }
  return placements;
}

function atRest({ part, name, children, morphs: [morphs] }: FileNode): NodeData {
  const { position, scaling } = part;
  const { x, y, z, w } = part.rotationQuaternion ?? part.rotation.toQuaternion();
  const targets = targetsOf(morphs);
  // The loader calls a target with no name "morphTarget2".
  const morphNames = targets.map((target, index) => (target.name === `morphTarget${index}` ? "" : target.name));
  return {
    // It calls a node with no name "node7". As an alias, that also serves a file that has such names itself.
    ...(/^node\d+$/.test(name) ? { name: "", alias: name } : { name }),
    children,
    ...restOf(part, part.getClassName() === "TransformNode", {
      translation: [position.x, position.y, position.z],
      rotation: [x, y, z, w],
      scale: [scaling.x, scaling.y, scaling.z],
      weights: targets.map((target) => target.influence),
    }),
    ...(morphNames.some(Boolean) && { morphNames }),
  };
}

export function targetsOf(morphs: Morphs | undefined): ReturnType<Morphs["getTarget"]>[] {
  return morphs ? Array.from({ length: morphs.numTargets }, (_, index) => morphs.getTarget(index)) : [];
}
