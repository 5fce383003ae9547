import { badArgument } from "../base/checks.ts";
import { PlayheadError, quote } from "../base/errors.ts";
import { suggestNames } from "../base/nearest.ts";
import type { SkeletonData } from "./data.ts";
import { GROUP_FLOATS, LANES, localIndex, OFFSETS } from "./layout.ts";
import { hierarchyOrder, NameIndex } from "./names.ts";
import { bounded, clean, normalize } from "./numbers.ts";

/** Every node of a model, with its rest pose. Immutable, and shared by all poses of that model. */
export class Skeleton {
  /** Each node's name in the file, by its index there; "" where it has none. */
  readonly names: readonly string[];
  /** Each node's parent, or -1. */
  readonly parents: readonly number[];
  /** @internal Node indices, each before its children. */
  readonly order: readonly number[];
  /** @internal */
  readonly index: NameIndex;
  /** @internal By node: its place among the local transforms and the matrices. */
  readonly slots: Int32Array;
  /** @internal By slot, for those that get a matrix: the parent's slot, which is lower, or -1. */
  readonly matrixParents: Int32Array;
  /** @internal */
  readonly groups: number;
  /** @internal Local transforms, as layout.ts describes. */
  readonly rest: Float32Array;
  /** @internal By node, and one more: where its weights start in `restMorphs`. */
  readonly morphStarts: Int32Array;
  /** @internal */
  readonly restMorphs: Float32Array;
  /** @internal Of its copy in kernel memory, or 0. */
  address = 0;
  private readonly slotsByName = new Map<string, number>();
  private readonly nodesBySlot: readonly number[];

  /**
   * @internal
   * @param joints By node. When given, only these get matrices, relative to the nearest ancestor that is no joint.
   */
  constructor(data: SkeletonData, joints?: readonly boolean[]) {
    const { nodes } = data;
    const parents = nodes.map(() => -1);
    for (const [node, { children }] of nodes.entries()) for (const child of children) parents[child] = node;
    this.names = Object.freeze(nodes.map((node) => node.name));
    this.parents = Object.freeze(parents);
    this.order = hierarchyOrder(data);
    this.index = new NameIndex(data, this.order);

    // Going by depth keeps a matrix from waiting on the one just before it. Leaves go last: props and meshes, which
    // clips seldom move, then share groups that the kernel can skip.
    const hasMatrix = (node: number) => node >= 0 && (joints?.[node] ?? true);
    const depths = nodes.map(() => 0);
    for (const node of this.order) depths[node] = parents[node] < 0 ? 0 : depths[parents[node]] + 1;
    const rank = (node: number) => (!hasMatrix(node) ? 2 : nodes[node].children.some(hasMatrix) ? 0 : 1);
    const ranks = nodes.map((_, node) => rank(node));
    this.nodesBySlot = this.order.toSorted((a, b) => ranks[a] - ranks[b] || depths[a] - depths[b]);
    this.slots = new Int32Array(nodes.length);
    for (const [slot, node] of this.nodesBySlot.entries()) this.slots[node] = slot;
    this.matrixParents = Int32Array.from(this.nodesBySlot.filter(hasMatrix), (node) =>
      hasMatrix(parents[node]) ? this.slots[parents[node]] : -1,
    );

    this.groups = Math.ceil(nodes.length / LANES);
    this.rest = restTransforms(data, this.nodesBySlot, this.groups);
    this.restMorphs = Float32Array.from(
      nodes.flatMap((node) => node.weights),
      (weight) => bounded(weight),
    );
    this.morphStarts = new Int32Array(nodes.length + 1);
    for (const [node, { weights }] of nodes.entries())
      this.morphStarts[node + 1] = this.morphStarts[node] + weights.length;
  }

  /** @internal The slot of a node that a user names, or gives the index of. */
  slotOf(node: string | number): number {
    const slot = typeof node === "number" ? this.slots[node] : this.slotsByName.get(node);
    return slot === undefined ? this.lookUp(node) : slot;
  }

  /** @internal */
  nodeAt(slot: number): number {
    return this.nodesBySlot[slot];
  }

  /** @internal A sentence that offers the names most like this one. */
  suggest(name: string): string {
    return suggestNames(name, this.names.filter(Boolean));
  }

  private lookUp(name: unknown): number {
    if (typeof name !== "string") throw badArgument("node", `a name, or an index below ${this.names.length}`, name);
    const [node] = this.index.find(name);
    if (node === undefined) {
      throw new PlayheadError("unknown-node", `The skeleton has no node ${quote(name)}.${this.suggest(name)}`);
    }
    // Any prefix matches, so the spellings that callers may try have no bound of their own.
    if (this.slotsByName.size > 4 * this.names.length) this.slotsByName.clear();
    this.slotsByName.set(name, this.slots[node]);
    return this.slots[node];
  }
}

const IDENTITY = { translation: [0, 0, 0], rotation: [0, 0, 0, 1], scale: [1, 1, 1] };

function restTransforms({ nodes }: SkeletonData, nodesBySlot: readonly number[], groups: number): Float32Array {
  const rest = new Float32Array(groups * GROUP_FLOATS);
  const value = new Float32Array(4);
  for (let slot = 0; slot < groups * LANES; slot++) {
    for (const path of ["translation", "rotation", "scale"] as const) {
      const width = IDENTITY[path].length;
      value.set((nodes[nodesBySlot[slot]] ?? IDENTITY)[path]);
      if (path === "rotation") normalize(value, 0);
      clean(value, 0, width);
      for (let i = 0; i < width; i++) rest[localIndex(slot) + OFFSETS[path] + i * LANES] = value[i];
    }
  }
  return rest;
}
