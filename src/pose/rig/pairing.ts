import { matchNodes } from "./match-nodes.ts";
import { distance, length, likeness } from "./math.ts";
import type { Tree } from "./tree.ts";

/** Exporters round, so lengths within 1% are the same, and turns within 1°. */
const ROUNDING = 0.01;
const SAME_TURN = Math.cos(Math.PI / 180);

const pairings = new WeakMap<Tree, WeakMap<Tree, Pairing>>();

/** The rig that a clip was made for, laid beside the skeleton that it is to play on. */
export class Pairing {
  /** By source node: the target's node, or -1. */
  readonly matches: Int32Array;
  /** The source's nodes that have a match. */
  readonly matched: readonly number[];
  /** The target's nodes that are a match. */
  readonly taken: ReadonlySet<number>;
  readonly source: Tree;
  readonly target: Tree;
  private readonly haveSameOffsets: boolean;

  static of(source: Tree, target: Tree): Pairing {
    const byTarget = pairings.get(source) ?? new WeakMap<Tree, Pairing>();
    const pairing = byTarget.get(target) ?? new Pairing(source, target);
    pairings.set(source, byTarget.set(target, pairing));
    return pairing;
  }

  private constructor(source: Tree, target: Tree) {
    this.source = source;
    this.target = target;
    this.matches = source === target ? Int32Array.from(source.nodes.keys()) : matchNodes(source, target);
    this.matched = source.order.filter((node) => this.matches[node] >= 0);
    this.taken = new Set(this.matches);
    const named = this.matched.filter((node) => source.nodes[node].name);
    const judged = named.length > 0 ? named : this.matched;
    this.haveSameOffsets = judged.filter((node) => this.hasSameOffset(node)).length * 4 >= judged.length * 3;
  }

  /** Whether the target is the source's rig, as far as a clip that moves these matched nodes can tell. */
  isSameRig(moved: ReadonlySet<number>): boolean {
    const tops = this.source.topmost(this.source.inOrder(moved));
    // Where a top joint itself rests alike, the target is the same model, only turned or scaled as a whole.
    return this.haveSameOffsets && tops.every((node) => this.hasSameParentFrame(node) || this.restsAlike(node));
  }

  hasSameOffset(node: number): boolean {
    const [a, b] = this.restsOf(node).map(({ translation }) => translation);
    return distance(a, b) <= ROUNDING * length(a) + 1e-5;
  }

  hasSameTurn(node: number): boolean {
    const [a, b] = this.restsOf(node).map(({ rotation }) => rotation);
    return likeness(a, b) > SAME_TURN;
  }

  /** A source node's local transform at rest, and its match's. */
  restsOf(node: number) {
    return [this.source.local(node), this.target.local(this.matches[node])] as const;
  }

  /** Where the parents of a source node and of its match rest. */
  parentsOf(node: number) {
    const { source, target } = this;
    return [source.rest(source.parents[node]), target.rest(target.parents[this.matches[node]])] as const;
  }

  private restsAlike(node: number): boolean {
    return length(this.source.local(node).translation) > 0 && this.hasSameOffset(node) && this.hasSameTurn(node);
  }

  private hasSameParentFrame(node: number): boolean {
    const [a, b] = this.parentsOf(node);
    return likeness(a.rotation, b.rotation) > SAME_TURN && Math.abs(a.size - b.size) <= ROUNDING * Math.abs(a.size);
  }
}
