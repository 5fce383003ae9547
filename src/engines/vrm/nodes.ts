import { Mesh, type Object3D } from "three";
import { IDENTITY } from "../../pose/data.ts";
import { otherCharacters } from "../three/character.ts";
import { readSceneNodes, type SceneNodes } from "../three/scene-nodes.ts";
import type { Vrm } from "./types.ts";

/** By VRM: a mesh in no scene, whose morph weights stand for the VRM's expressions. */
const expressionMeshes = new WeakMap<Vrm, Mesh>();

/** The nodes of the avatar's file, with its roles. One more, the last, has its expressions as morph targets. */
export function readVrmNodes(vrm: Vrm): SceneNodes {
  const { scene: root, humanoid, expressionManager } = vrm;
  const expressions = expressionManager?.expressions ?? [];
  const additions: Object3D[] = [humanoid.normalizedHumanBonesRoot, ...expressions];
  const scene = readSceneNodes(root, new Set([...additions, ...otherCharacters(root)]));
  const nodes = [...scene.data.nodes];

  const roles: Record<string, number> = {};
  for (const [role, bone] of Object.entries(humanoid.rawHumanBones)) {
    const node = scene.objects.indexOf(bone.node);
    if (node < 0) continue;
    // The game may have posed the avatar already.
    const { position = nodes[node].translation, rotation = nodes[node].rotation } = humanoid.rawRestPose[role] ?? {};
    nodes[node] = { ...nodes[node], translation: position, rotation };
    roles[role] = node;
  }

  const mesh = expressionMeshes.get(vrm) ?? new Mesh();
  expressionMeshes.set(vrm, mesh);
  mesh.morphTargetInfluences = expressions.map(() => 0);
  nodes.push({
    name: "(expressions)",
    children: [],
    ...IDENTITY,
    weights: expressions.map(() => 0),
    morphNames: expressions.map((expression) => expression.expressionName),
  });
  return {
    data: { nodes, roots: [...scene.data.roots, nodes.length - 1], humanoid: roles },
    objects: [...scene.objects, mesh],
    morphed: [...scene.morphed, [mesh]],
    placements: scene.placements,
  };
}
