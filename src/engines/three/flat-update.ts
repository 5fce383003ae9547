import { Matrix4, Object3D, SkinnedMesh } from "three";
import type { Matrices } from "../../pose/matrices.ts";
import { JointMatrix, jointWorld } from "./joint-matrix.ts";
import { isFollower } from "./shared-matrices.ts";

// A step is three entries of one array: the object, the object that it is relative to, and a joint's slot or one of:
/** It is relative to its parent, which is no joint. */
const NO_JOINT = -1;
/** The object updates itself and all below it. */
const OPAQUE = -2;
type Step = Object3D | null | number;

const UPDATE = Symbol("playhead.update");
type Root = Object3D & { [UPDATE]?: FlatUpdate };

const joint = /* @__PURE__ */ new Matrix4();
/** Takes what `prefetch` reads, so that the reads are not optimised away. */
const sink = new Float64Array(1);

/**
 * Takes the place of a root's `updateMatrixWorld`, and does the same from a flat list that leaves out the bones. In a
 * crowd the time goes in waiting for memory, so what counts is how few objects a frame touches.
 */
export class FlatUpdate {
  private steps: Step[] | undefined = undefined;
  private readonly matrices: Matrices;
  private readonly root: Root;
  private readonly nodes: readonly Object3D[];
  private readonly onChange = () => {
    this.steps = undefined;
  };

  /** @param nodes The character's own objects. Whatever else is attached to them updates itself. */
  constructor(root: Root, nodes: readonly Object3D[], matrices: Matrices) {
    this.root = root;
    this.nodes = nodes;
    this.matrices = matrices;
    // A root with an update of its own keeps it. That is slower, and just as right.
    if (!isPlain(root)) return;
    for (const node of nodes) {
      node.addEventListener("childadded", this.onChange);
      node.addEventListener("childremoved", this.onChange);
    }
    root[UPDATE] = this;
    root.updateMatrixWorld = updateRoot;
  }

  release(): void {
    if (this.root[UPDATE] !== this) return;
    if (this.root.updateMatrixWorld === updateRoot) Reflect.deleteProperty(this.root, "updateMatrixWorld");
    Reflect.deleteProperty(this.root, UPDATE);
    for (const node of this.nodes) {
      node.removeEventListener("childadded", this.onChange);
      node.removeEventListener("childremoved", this.onChange);
    }
  }

  run(root: Object3D): void {
    const steps = this.steps ?? this.plan();
    prefetch(steps, this.matrices);
    updateOne(root, root.parent?.matrixWorld);
    let heldSlot = NO_JOINT;
    for (let i = 0; i < steps.length; i += 3) {
      const object = steps[i] as Object3D;
      const base = steps[i + 1] as Object3D;
      const slot = steps[i + 2] as number;
      if (slot === OPAQUE) object.updateMatrixWorld(true);
      else if (slot >= 0 && slot !== heldSlot)
        jointWorld(base.matrixWorld.elements, this.matrices, slot, joint.elements);
      if (slot !== OPAQUE) updateOne(object, slot === NO_JOINT ? base.matrixWorld : joint);
      heldSlot = slot;
    }
  }

  private plan(): Step[] {
    const nodes = new Set(this.nodes);
    const steps: Step[] = [];
    const parents: Object3D[] = [this.root];
    for (const parent of parents) {
      const parentJoint = JointMatrix.of(parent, this.matrices);
      for (const child of parent.children) {
        const isOurs = nodes.has(child) && isPlain(child);
        if (!isOurs) steps.push(child, null, OPAQUE);
        else if (!JointMatrix.of(child, this.matrices) && !isFollower(child)) {
          steps.push(child, parentJoint?.anchor ?? parent, parentJoint?.slot ?? NO_JOINT);
        }
        if (isOurs) parents.push(child);
      }
    }
    this.steps = steps.slice();
    return this.steps;
  }
}

function updateRoot(this: Root, force?: boolean): void {
  const update = this[UPDATE];
  if (update) update.run(this);
  else Object.getPrototypeOf(this).updateMatrixWorld.call(this, force);
}

/**
 * Reads a little of all that the steps will use. In loops this short the processor waits for many cache misses at
 * once, where the arithmetic would have it wait for each in turn.
 */
function prefetch(steps: readonly Step[], matrices: Matrices): void {
  const model = matrices.read();
  let sum = 0;
  for (let i = 0; i < steps.length; i += 3) {
    const slot = steps[i + 2] as number;
    if ((steps[i] as Object3D).matrixAutoUpdate && slot >= 0) sum += model[(matrices.address >> 2) + slot * 16];
  }
  for (let i = 0; i < steps.length; i += 3) {
    const { position, quaternion, scale, matrix, matrixWorld } = steps[i] as Object3D;
    const local = matrix.elements;
    const world = matrixWorld.elements;
    sum += position.x + position.z + quaternion.x + quaternion.w + scale.x + scale.z;
    sum += local[0] + local[8] + local[15] + world[0] + world[8] + world[15];
  }
  sink[0] = sum;
}

/** Whether `updateOne` does all that the object's own methods would. */
function isPlain({ updateMatrixWorld, updateMatrix }: Object3D): boolean {
  const isKnown = [Object3D, SkinnedMesh].some(({ prototype }) => updateMatrixWorld === prototype.updateMatrixWorld);
  return isKnown && updateMatrix === Object3D.prototype.updateMatrix;
}

/** What three.js does for one object, without its children. */
function updateOne(object: Object3D, parent: Matrix4 | undefined): void {
  const { matrix, matrixWorld } = object;
  if (object.matrixAutoUpdate) {
    if (object.pivot) object.updateMatrix();
    else matrix.compose(object.position, object.quaternion, object.scale);
  }
  if (object.matrixWorldAutoUpdate) {
    if (parent === undefined) matrixWorld.copy(matrix);
    else matrixWorld.multiplyMatrices(parent, matrix);
  }
  object.matrixWorldNeedsUpdate = false;
  const mesh = object as SkinnedMesh;
  if (mesh.isSkinnedMesh)
    mesh.bindMatrixInverse.copy(mesh.bindMode === "attached" ? matrixWorld : mesh.bindMatrix).invert();
}
