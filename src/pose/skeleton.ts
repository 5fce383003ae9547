import { badArgument } from "../base/checks.ts";
import { PlayheadError, quote } from "../base/errors.ts";
import { suggestNames } from "../base/nearest.ts";
import { IDENTITY, type SkeletonData } from "./data.ts";
import { GROUP_FLOATS, LANES, localIndex, OFFSETS } from "./layout.ts";
import { bounded, clean, normalize } from "./numbers.ts";
import { type Body, findBody, type NoBody } from "./rig/body.ts";
import { type Humanoid, ROLES } from "./rig/roles.ts";
import { Tree } from "./rig/tree.ts";

/**
 * Every node of a model, with its rest pose. Immutable, and shared by all poses of that model.
 *
 * @example
 * const { skeleton } = await loadModel("knight.glb");
 * console.log(skeleton.names.length, skeleton.humanoid?.leftHand);
 */
export class Skeleton {
  /** Each node's name in the file, by its index there; "" where it has none. */
  readonly names: readonly string[];
  /** Each node's parent, or -1. */
  readonly parents: readonly number[];
  /** @internal Node indices, each before its children. */
  readonly order: readonly number[];
  /** @internal */
  readonly tree: Tree;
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
  private readonly givenRoles: SkeletonData["humanoid"];
  private found: Body | NoBody | undefined = undefined;
  private jointsByRole: Humanoid | undefined = undefined;

  /**
   * @internal
   * @param joints By node. When given, only these get matrices, relative to the nearest ancestor that is no joint.
   */
  constructor(data: SkeletonData, joints?: readonly boolean[]) {
    const { nodes } = data;
    this.tree = new Tree(data);
    const { parents, depths, order } = this.tree;
    this.names = Object.freeze(nodes.map((node) => node.name));
    this.parents = parents;
    this.order = order;
    this.givenRoles = data.humanoid;

    // Going by depth keeps a matrix from waiting on the one just before it. Leaves go last: props and meshes, which
    // clips seldom move, then share groups that the kernel can skip.
    const hasMatrix = (node: number) => node >= 0 && (joints?.[node] ?? true);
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

  /** The name of the joint that has each role, such as `leftHand`. Undefined for a skeleton that is no humanoid. */
  get humanoid(): Humanoid | undefined {
    const roles = this.body?.roles;
    this.jointsByRole ??=
      roles &&
      Object.freeze(
        Object.fromEntries(ROLES.filter((role) => role in roles).map((role) => [role, this.names[roles[role]]])),
      );
    return this.jointsByRole;
  }

  /** @internal */
  get body(): Body | undefined {
    const found = this.findBody();
    return "roles" in found ? found : undefined;
  }

  /** @internal The body that its own clips move, whose limbs may be loose. */
  get sourceBody(): Body | undefined {
    return this.body ?? this.noBody?.loose;
  }

  /** @internal Why it is no humanoid, if it is none. */
  get noBody(): NoBody | undefined {
    const found = this.findBody();
    return "reason" in found ? found : undefined;
  }

  /** @internal The nodes that a user means by a name, or by a role such as "@head". */
  find(name: string): readonly number[] {
    const node = name[0] === "@" && ROLES.includes(name.slice(1)) ? this.body?.roles[name.slice(1)] : undefined;
    return node === undefined ? this.tree.index.find(name) : [node];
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
    if (name[0] !== "@") return suggestNames(name, this.names.filter(Boolean));
    const roles = Object.keys(this.humanoid ?? {}).map((role) => `@${role}`);
    return this.noBody ? ` It is no humanoid: ${this.noBody.reason}.` : suggestNames(name, roles);
  }

  private findBody(): Body | NoBody {
    this.found ??= findBody(this.tree, this.givenRoles);
    return this.found;
  }

  private lookUp(name: unknown): number {
    if (typeof name !== "string") throw badArgument("node", `a name, or an index below ${this.names.length}`, name);
    const [node] = this.find(name);
    if (node === undefined) {
      throw new PlayheadError("unknown-node", `The skeleton has no node ${quote(name)}.${this.suggest(name)}`);
    }
    // Any prefix matches, so the spellings that callers may try have no bound of their own.
    if (this.slotsByName.size > 4 * this.names.length) this.slotsByName.clear();
    this.slotsByName.set(name, this.slots[node]);
    return this.slots[node];
  }
}

const skeletons = new WeakMap<SkeletonData, Skeleton>();

/** One skeleton for all clips of a file, so that they share what is worked out about it. */
export function skeletonOf(data: SkeletonData): Skeleton {
  const skeleton = skeletons.get(data) ?? new Skeleton(data);
  skeletons.set(data, skeleton);
  return skeleton;
}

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
