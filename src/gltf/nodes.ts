import { MathUtils, type mat4, type vec3, type vec4 } from "@gltf-transform/core";
import { findRoots } from "../files/hierarchy.ts";
import type { NodeData, SkeletonData } from "../pose/data.ts";
import type { Spend } from "./buffers.ts";
import { type Entry, entry, type Root } from "./schema.ts";

/** Every node of the file at rest. */
export function readNodes(root: Root, spend: Spend): SkeletonData {
  const meshWeights = root.meshes.map((_, index) => {
    const { primitives, weights } = entry(root, "meshes", index);
    const length = primitives.reduce((most, { targets }) => Math.max(most, targets.length), 0);
    return Array.from({ length }, (_, target) => weights[target] ?? 0);
  });
  const nodes = root.nodes.map((_, index): NodeData => {
    const node = entry(root, "nodes", index);
    const weights = meshWeights[node.mesh ?? -1] ?? [];
    spend(weights.length * 8);
    return {
      name: node.name,
      children: [...new Set(node.children)],
      ...restTransform(node),
      weights: weights.map((weight, target) => node.weights?.[target] ?? weight),
    };
  });
  const roots = new Set(findRoots(nodes, "bad-model"));
  const inScene = (root.scenes[root.scene]?.nodes ?? []).filter((node) => roots.has(node));
  return { nodes, roots: [...new Set([...inScene, ...roots])] };
}

function restTransform({ matrix, translation, rotation, scale }: Entry<"nodes">) {
  if (matrix) return decompose(matrix);
  return { translation: translation ?? [0, 0, 0], rotation: orIdentity(rotation ?? []), scale: scale ?? [1, 1, 1] };
}

export function decompose(matrix: readonly number[]): Record<"translation" | "rotation" | "scale", number[]> {
  const [translation, rotation, scale]: [vec3, vec4, vec3] = [
    [0, 0, 0],
    [0, 0, 0, 1],
    [1, 1, 1],
  ];
  MathUtils.decompose(matrix as mat4, translation, rotation, scale);
  return { translation, rotation: orIdentity(rotation), scale };
}

/** A matrix that scales to nothing, as for a hidden prop, has no rotation to find. */
function orIdentity(rotation: number[]): number[] {
  const length = Math.hypot(...rotation);
  return length > 1e-12 && length < Infinity ? rotation : [0, 0, 0, 1];
}
