import type { Tree } from "./tree.ts";
import { HELPER, wordsOf } from "./words.ts";

/** Looks for joints by the words of their names. */
export class JointSearch {
  readonly tree: Tree;
  /** By node. */
  readonly words: readonly string[];

  constructor(tree: Tree) {
    this.tree = tree;
    this.words = tree.nodes.map(({ name }) => wordsOf(name));
  }

  /** Those of the nodes that are no helpers, and whose names match every pattern. */
  named(nodes: readonly number[], ...patterns: RegExp[]): number[] {
    const { words } = this;
    return nodes.filter((node) => patterns.every((pattern) => pattern.test(words[node])) && !HELPER.test(words[node]));
  }

  /** The one with the most descendants, which tells a joint from a mesh or an ornament that is named after it. */
  largest(nodes: readonly number[]): number | undefined {
    return best(nodes, (node) => this.tree.sizes[node]);
  }
}

/** The first of those with the highest score. */
export function best(nodes: readonly number[], score: (node: number) => number): number | undefined {
  const scores = nodes.map(score);
  return nodes[scores.indexOf(scores.reduce((most, each) => Math.max(most, each), -Infinity))];
}
