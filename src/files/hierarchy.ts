import { PlayheadError, quote } from "../base/errors.ts";
import type { NodeData } from "../pose/data.ts";

/** The nodes without a parent, by index. Refuses, with `code`, nodes that do not form trees. */
export function findRoots(nodes: readonly NodeData[], code: string): number[] {
  const refuse = (index: number, problem: string) =>
    new PlayheadError(code, `node ${index} (${quote(nodes[index].name)}) ${problem}`);
  const hasParent = new Uint8Array(nodes.length);
  nodes.forEach((node, index) => {
    for (const child of node.children) {
      if (child >= nodes.length) throw refuse(index, `has the child ${child}, which does not exist`);
      if (hasParent[child]++) throw refuse(child, "has more than one parent");
    }
  });
  const roots = [...nodes.keys()].filter((index) => !hasParent[index]);
  const reached = new Set(roots);
  for (const index of reached) for (const child of nodes[index].children) reached.add(child);
  const lost = nodes.findIndex((_, index) => !reached.has(index));
  if (lost >= 0) throw refuse(lost, "has no root: its ancestors form a cycle");
  return roots;
}
