import { checkCount } from "../files/bounds.ts";
import { findRoots } from "../files/hierarchy.ts";
import type { Spend } from "../files/reading.ts";
import type { NodeData, SkeletonData } from "../pose/data.ts";
import { decompose, orIdentity } from "./decompose.ts";
import { type Entry, entry, type Root } from "./schema.ts";
import { readVrmExpressions, readVrmRoles } from "./vrm.ts";

/** Every node of the file at rest. */
export function readNodes(root: Root, spend: Spend): SkeletonData {
  checkCount("nodes", root.nodes.length);
  let weightCount = 0;
  const morphs = root.meshes.map((_, index) => {
    const { primitives, weights, extras } = entry(root, "meshes", index);
    const length = primitives.reduce((most, { targets }) => Math.max(most, targets.length), 0);
    // VRM 0.x exporters put the names on each primitive.
    const names = (extras ?? primitives[0]?.extras)?.targetNames;
    return {
      weights: Array.from({ length }, (_, target) => weights[target] ?? 0),
      names: names?.length === length && names.some(Boolean) ? names : undefined,
    };
  });
  const expressions = readVrmExpressions(root.extensions);
  const nodes = root.nodes.map((_, index): NodeData => {
    const node = entry(root, "nodes", index);
    const { weights = [], names } = morphs[node.mesh ?? -1] ?? {};
    weightCount += weights.length;
    checkCount("morph weights", weightCount);
    spend(weights.length * 8 + (names?.join("").length ?? 0));
    return {
      name: node.name,
      children: [...new Set(node.children)],
      ...restTransform(node),
      weights: weights.map((weight, target) => node.weights?.[target] ?? weight),
      ...(names && { morphNames: names }),
      ...(expressions.has(index) && { expression: expressions.get(index) }),
    };
  });
  const roots = new Set(findRoots(nodes, "bad-model"));
  const inScene = (root.scenes[root.scene]?.nodes ?? []).filter((node) => roots.has(node));
  const humanoid = readVrmRoles(root.extensions, nodes.length);
  return { nodes, roots: [...new Set([...inScene, ...roots])], ...(humanoid && { humanoid }) };
}

function restTransform({ matrix, translation, rotation, scale }: Entry<"nodes">) {
  if (matrix) return decompose(matrix);
  return { translation: translation ?? [0, 0, 0], rotation: orIdentity(rotation ?? []), scale: scale ?? [1, 1, 1] };
}
