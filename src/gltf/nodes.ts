import { MathUtils, type mat4, type vec3, type vec4 } from "@gltf-transform/core";
import type { NodeData, SkeletonData } from "../pose/data.ts";
import type { Spend } from "./buffers.ts";
import { findRoots } from "./hierarchy.ts";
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

function restTransform(node: Entry<"nodes">) {
  const translation = node.translation ?? [0, 0, 0];
  const rotation = node.rotation ?? [0, 0, 0, 1];
  const scale = node.scale ?? [1, 1, 1];
  if (node.matrix) MathUtils.decompose(node.matrix as mat4, translation as vec3, rotation as vec4, scale as vec3);
  // A matrix that scales to nothing, as for a hidden prop, has no rotation to find.
  const length = Math.hypot(...rotation);
  return { translation, rotation: length > 1e-12 && length < Infinity ? rotation : [0, 0, 0, 1], scale };
}
