import { Matrix4, type Object3D } from "three";
import type { Matrices } from "../../pose/matrices.ts";

/**
 * Stands in for a bone's `matrixWorld`, and works it out when it is read. That keeps raycasts, bounding spheres,
 * helpers and `getWorldPosition` right, at no cost to a frame that uses none of them. Writing to it has no effect.
 */
export class JointMatrix {
  readonly isMatrix4 = true;
  readonly matrices: Matrices;
  readonly slot: number;
  /** The nearest ancestor that is no bone, which the model matrix is relative to. */
  readonly anchor: Object3D;
  private readonly original: Matrix4;

  private constructor(original: Matrix4, matrices: Matrices, slot: number, anchor: Object3D) {
    this.original = original;
    this.matrices = matrices;
    this.slot = slot;
    this.anchor = anchor;
  }

  static install(bone: Object3D, matrices: Matrices, slot: number, anchor: Object3D): void {
    // Not `extends`: Matrix4's constructor would hide the accessor behind an array.
    if (!(JointMatrix.prototype instanceof Matrix4)) Object.setPrototypeOf(JointMatrix.prototype, Matrix4.prototype);
    bone.matrixWorld = new JointMatrix(bone.matrixWorld, matrices, slot, anchor) as unknown as Matrix4;
  }

  static remove(bone: Object3D): void {
    if (bone.matrixWorld instanceof JointMatrix) bone.matrixWorld = bone.matrixWorld.original.copy(bone.matrixWorld);
  }

  /** The bone's stand-in, if it reads from these matrices. */
  static of(bone: Object3D | null | undefined, matrices: Matrices): JointMatrix | undefined {
    const matrix = bone?.matrixWorld;
    return matrix instanceof JointMatrix && matrix.matrices === matrices ? matrix : undefined;
  }

  get elements(): number[] {
    return jointWorld(this.anchor.matrixWorld.elements, this.matrices, this.slot, this.original.elements);
  }

  clone(): Matrix4 {
    return new Matrix4().fromArray(this.elements);
  }
}

/** Writes `anchor` × the slot's model matrix. */
export function jointWorld(anchor: readonly number[], matrices: Matrices, slot: number, out: number[]): number[] {
  const model = matrices.read();
  const at = (matrices.address >> 2) + slot * 16;
  for (let column = 0; column < 16; column += 4) {
    const x = model[at + column];
    const y = model[at + column + 1];
    const z = model[at + column + 2];
    const w = model[at + column + 3];
    out[column] = anchor[0] * x + anchor[4] * y + anchor[8] * z + anchor[12] * w;
    out[column + 1] = anchor[1] * x + anchor[5] * y + anchor[9] * z + anchor[13] * w;
    out[column + 2] = anchor[2] * x + anchor[6] * y + anchor[10] * z + anchor[14] * w;
    out[column + 3] = w;
  }
  return out;
}
