import type { NodeData, SkeletonData } from "../data.ts";
import { hierarchyOrder, NameIndex } from "../names.ts";
import { normalized, vector } from "./math.ts";
import { MODEL, type Placement, place } from "./placement.ts";

/** One morph target of a node's mesh. */
interface Morph {
  readonly node: number;
  readonly morph: number;
}

/** A skeleton's hierarchy, and the questions that are asked of it. A node is its index, and -1 is the model itself. */
export class Tree {
  readonly nodes: readonly NodeData[];
  readonly parents: readonly number[];
  readonly depths: readonly number[];
  /** Each node comes straight before its descendants. */
  readonly order: readonly number[];
  readonly index: NameIndex;
  /** By node: how many descendants it has. */
  readonly sizes: readonly number[];
  /** By node: its place in `order`. */
  private readonly ranks: readonly number[];
  private placements: Placement[] | undefined = undefined;
  private morphsByName: Map<string, Morph[]> | undefined = undefined;

  constructor(data: SkeletonData) {
    const { nodes } = data;
    const order = hierarchyOrder(data);
    const parents = nodes.map(() => -1);
    const [depths, sizes, ranks] = [0, 0, 0].map(() => nodes.map(() => 0));
    for (const [rank, node] of order.entries()) {
      ranks[node] = rank;
      for (const child of nodes[node].children) {
        parents[child] = node;
        depths[child] = depths[node] + 1;
      }
    }
    for (const node of order.toReversed()) if (parents[node] >= 0) sizes[parents[node]] += sizes[node] + 1;
    this.nodes = nodes;
    this.parents = Object.freeze(parents);
    this.depths = depths;
    this.order = order;
    this.index = new NameIndex(data, order);
    this.sizes = sizes;
    this.ranks = ranks;
  }

  /** Whether `node` is `top` or one of its descendants. */
  holds(top: number, node: number): boolean {
    if (top < 0 || node < 0) return top < 0;
    const steps = this.ranks[node] - this.ranks[top];
    return steps >= 0 && steps <= this.sizes[top];
  }

  /** The descendants, in order. */
  below(top: number): readonly number[] {
    return top < 0 ? this.order : this.order.slice(this.ranks[top] + 1, this.ranks[top] + 1 + this.sizes[top]);
  }

  inOrder(nodes: Iterable<number>): number[] {
    return [...nodes].sort((a, b) => this.ranks[a] - this.ranks[b]);
  }

  /** Those that are below no other. The nodes are in order. */
  topmost(nodes: readonly number[]): number[] {
    const tops: number[] = [];
    for (const node of nodes) if (tops.length === 0 || !this.holds(tops[tops.length - 1], node)) tops.push(node);
    return tops;
  }

  /** The lowest node that holds them both. */
  fork(first: number, second: number): number {
    let top = first;
    while (!this.holds(top, second)) top = this.parents[top];
    return top;
  }

  /** The nodes from just below `top` down to `end` itself. If `top` is not above `end`, from where their lines part. */
  path(top: number, end: number): number[] {
    const path: number[] = [];
    for (let node = end; node >= 0 && !this.holds(node, top); node = this.parents[node]) path.push(node);
    return path.reverse();
  }

  /** The morph targets of this name, on any mesh. */
  morphsNamed(name: string): readonly Morph[] {
    if (!this.morphsByName) {
      const byName = new Map<string, Morph[]>();
      for (const [node, { morphNames = [] }] of this.nodes.entries()) {
        for (const [morph, each] of morphNames.entries()) {
          byName.get(each)?.push({ node, morph }) ?? byName.set(each, [{ node, morph }]);
        }
      }
      this.morphsByName = byName;
    }
    return this.morphsByName.get(name) ?? [];
  }

  /** A node's rest transform in its parent's space. The rotation has unit length. */
  local(node: number) {
    const { translation, rotation, scale } = this.nodes[node];
    const turn = normalized([rotation[0], rotation[1], rotation[2], rotation[3]]);
    return { translation: vector(translation), rotation: turn, scale: vector(scale) };
  }

  /** Where a node rests in the model's space. */
  rest(node: number): Placement {
    if (!this.placements) {
      this.placements = new Array(this.nodes.length);
      for (const each of this.order) {
        const { translation, rotation, scale } = this.local(each);
        this.placements[each] = place(this.rest(this.parents[each]), translation, rotation, scale);
      }
    }
    return node < 0 ? MODEL : this.placements[node];
  }
}
