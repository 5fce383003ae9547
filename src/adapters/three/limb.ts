import { Matrix4, type Object3D } from "three";
import type { Matrices } from "../../pose/matrices.ts";

const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

/**
 * Stands in for a bone's `matrixWorld`, and works it out when it is read. That keeps raycasts, bounding spheres,
 * helpers and `getWorldPosition` right, at no cost to a frame that uses none of them.
 */
class JointMatrix {
  readonly isMatrix4 = true;
  readonly original: Matrix4;
  readonly slot: number;
  readonly limb: Limb;
  /** Set while the bone's attachments are updated, so that all of them share one computation. */
  pinned: number[] | undefined = undefined;

  constructor(original: Matrix4, slot: number, limb: Limb) {
    this.original = original;
    this.slot = slot;
    this.limb = limb;
  }

  get elements(): number[] {
    return this.pinned ?? this.limb.worldOf(this.slot, this.original.elements);
  }
}

/** One array for each depth of characters attached to characters. */
const pins: number[][] = [];
let depth = 0;

/** A bone whose parent is no bone, with all bones below it, taken out of three.js's scene update. */
export class Limb {
  readonly matrices: Matrices;
  private readonly top: Object3D;
  private readonly slots: ReadonlyMap<Object3D, number>;
  /** Each bone's matrix that has attachments, followed by those. Undefined when they must be listed again. */
  private attached: (JointMatrix | Object3D)[] | undefined = undefined;
  private readonly onChange = () => {
    this.attached = undefined;
  };

  /** @param slots The bones, the top one first. */
  constructor(slots: ReadonlyMap<Object3D, number>, matrices: Matrices) {
    [this.top] = slots.keys();
    this.slots = slots;
    this.matrices = matrices;
    Object.setPrototypeOf(JointMatrix.prototype, Matrix4.prototype);
    Object.defineProperty(JointMatrix.prototype, "constructor", { value: Matrix4 });
    for (const [bone, slot] of slots) {
      bone.matrixWorld = new JointMatrix(bone.matrixWorld, slot, this) as unknown as Matrix4;
      bone.addEventListener("childadded", this.onChange);
      bone.addEventListener("childremoved", this.onChange);
    }
    this.top.updateMatrixWorld = () => this.updateAttachments();
  }

  /** Where a bone's matrix comes from, if it is in any limb. */
  static jointOf(bone: Object3D | undefined): { readonly limb: Limb; readonly slot: number } | undefined {
    return bone?.matrixWorld instanceof JointMatrix ? bone.matrixWorld : undefined;
  }

  /** The object that the model matrices are relative to. */
  get anchor(): Object3D | null {
    return this.top.parent;
  }

  get anchorWorld(): readonly number[] {
    return this.top.parent?.matrixWorld.elements ?? IDENTITY;
  }

  worldOf(slot: number, out: number[]): number[] {
    const world = this.anchorWorld;
    const model = this.matrices.read();
    const at = (this.matrices.address >> 2) + slot * 16;
    for (let column = 0; column < 16; column += 4) {
      const x = model[at + column];
      const y = model[at + column + 1];
      const z = model[at + column + 2];
      const w = model[at + column + 3];
      out[column] = world[0] * x + world[4] * y + world[8] * z + world[12] * w;
      out[column + 1] = world[1] * x + world[5] * y + world[9] * z + world[13] * w;
      out[column + 2] = world[2] * x + world[6] * y + world[10] * z + world[14] * w;
      out[column + 3] = w;
    }
    return out;
  }

  /** Hands the bones back to three.js. */
  release(): void {
    Reflect.deleteProperty(this.top, "updateMatrixWorld");
    for (const bone of this.slots.keys()) {
      if (bone.matrixWorld instanceof JointMatrix) bone.matrixWorld = bone.matrixWorld.original.copy(bone.matrixWorld);
      bone.removeEventListener("childadded", this.onChange);
      bone.removeEventListener("childremoved", this.onChange);
    }
  }

  private updateAttachments(): void {
    const attached = this.attached ?? this.listAttachments();
    if (depth === pins.length) pins.push(IDENTITY.map(() => 0.5));
    const pin = pins[depth++];
    let joint: JointMatrix | undefined;
    try {
      for (let i = 0; i < attached.length; i++) {
        const next = attached[i];
        if (next instanceof JointMatrix) {
          if (joint !== undefined) joint.pinned = undefined;
          joint = next;
          joint.pinned = this.worldOf(joint.slot, pin);
        } else {
          next.updateMatrixWorld(true);
        }
      }
    } finally {
      if (joint !== undefined) joint.pinned = undefined;
      depth--;
    }
  }

  private listAttachments(): (JointMatrix | Object3D)[] {
    this.attached = [...this.slots.keys()].flatMap(({ children, matrixWorld }) => {
      const props = children.filter((child) => !this.slots.has(child));
      return props.length > 0 && matrixWorld instanceof JointMatrix ? [matrixWorld, ...props] : props;
    });
    return this.attached;
  }
}
