// Rigify hangs the joints that move the skin from its controls, or from nothing, and not from each other.
import { JointSearch } from "./joint-search.ts";
import type { Placement } from "./placement.ts";
import { SIDES } from "./roles.ts";
import { Tree } from "./tree.ts";
import { DEFORMS, SIDE_WORDS, WORDS } from "./words.ts";

/** The hierarchy that such a rig would have if its limbs hung from its trunk. Undefined for any other rig. */
export function joinLimbs(tree: Tree): Tree | undefined {
  const search = new JointSearch(tree);
  const deforming = search.named(tree.order, DEFORMS);
  const trunk = search.named(deforming, /spine|\bhips\b|chest/);
  const hips = search.largest(trunk);
  if (hips === undefined) return undefined;
  const heightOf = (node: number) => tree.rest(node).position[1];
  const parents = [...tree.parents];
  const hang = (node: number | undefined, parent: number | undefined) => {
    if (node === undefined || parent === undefined || tree.holds(parent, node)) return;
    for (let above = parent; above >= 0; above = parents[above]) if (above === node) return;
    parents[node] = parent;
  };
  for (const side of SIDES) {
    const find = (part: RegExp) => search.largest(search.named(deforming, SIDE_WORDS[side], part));
    const [shoulder, arm, hand] = [/shoulder/, /upper arm/, WORDS.hand].map(find);
    const top = shoulder ?? arm;
    const chest = trunk.findLast((node) => top !== undefined && heightOf(node) < heightOf(top));
    hang(find(/thigh/), hips);
    hang(top, chest);
    hang(arm, shoulder);
    for (const finger of WORDS.fingers) hang(find(finger), hand);
  }
  return new RejoinedTree(tree, parents);
}

/** The same nodes in the same places, under other parents. */
class RejoinedTree extends Tree {
  private readonly original: Tree;

  constructor(original: Tree, parents: readonly number[]) {
    const nodes = original.nodes.map((node) => ({ ...node, children: [] as number[] }));
    const roots: number[] = [];
    for (const node of original.order) (nodes[parents[node]]?.children ?? roots).push(node);
    super({ nodes, roots });
    this.original = original;
  }

  override rest(node: number): Placement {
    return this.original.rest(node);
  }
}
