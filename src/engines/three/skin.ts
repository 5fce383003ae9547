import { type Matrix4, Skeleton as ThreeSkeleton } from "three";
import { MATRIX_BYTES, SKIN_JOINT_BYTES } from "../../pose/kernel/format.ts";
import { type Block, type Kernel, loadKernel } from "../../pose/kernel/kernel.ts";
import type { Matrices } from "../../pose/matrices.ts";
import { JointMatrix } from "./joint-matrix.ts";

/** A skin's inverse bind matrices and slots in kernel memory. Clones share their `boneInverses`, and so this. */
class JointTable {
  readonly block: Block;
  readonly count: number;
  /** `calculateInverses` replaces the matrices, so this one tells when the copy is out of date. */
  readonly firstInverse: Matrix4;
  private readonly slots: readonly number[];
  private readonly elements: readonly number[];
  /** The skinning matrices in the workspace. Making a view on every frame would be garbage. */
  private result: Float32Array = new Float32Array(0);
  private resultIn: Float32Array | undefined = undefined;
  private resultAt = 0;

  constructor(kernel: Kernel, inverses: readonly Matrix4[], slots: readonly number[]) {
    this.count = slots.length;
    this.firstInverse = inverses[0];
    this.slots = slots;
    this.elements = inverses.flatMap((inverse) => inverse.elements);
    this.block = kernel.allocate(slots.length * SKIN_JOINT_BYTES, this);
    for (let joint = 0; joint < slots.length && this.block.address !== 0; joint++) {
      const at = this.block.address + joint * SKIN_JOINT_BYTES;
      kernel.f32.set(inverses[joint].elements, at >> 2);
      kernel.i32[(at + MATRIX_BYTES) >> 2] = slots[joint] * MATRIX_BYTES;
    }
  }

  holds(inverses: readonly Matrix4[], slots: readonly number[]): boolean {
    const isSame = (slot: number, joint: number) =>
      slot === this.slots[joint] && inverses[joint].elements.every((x, i) => x === this.elements[joint * 16 + i]);
    return inverses[0] === this.firstInverse && slots.length === this.count && slots.every(isSame);
  }

  /** False if the kernel cannot do it. */
  write({ kernel, matrices, world: { elements: world } }: Driver, out: Float32Array): boolean {
    const work = kernel.workspace((this.count + 1) * MATRIX_BYTES);
    if (work === 0 || matrices.address === 0 || this.block.address === 0) return false;
    const f32 = matrices.read();
    for (let i = 0; i < 16; i++) f32[(work >> 2) + i] = world[i];
    kernel.exports.skin(this.block.address, this.count, matrices.address, work, work + MATRIX_BYTES);
    if (this.resultIn !== f32 || this.resultAt !== work) {
      this.result = f32.subarray((work >> 2) + 16, (work >> 2) + (this.count + 1) * 16);
      this.resultIn = f32;
      this.resultAt = work;
    }
    out.set(this.result);
    return true;
  }
}

const tables = new WeakMap<readonly Matrix4[], JointTable>();

interface Driver {
  readonly kernel: Kernel;
  readonly table: JointTable;
  readonly matrices: Matrices;
  /** The anchor's world matrix. */
  readonly world: Matrix4;
  readonly bones: readonly unknown[];
}

const DRIVER = Symbol("playhead.driver");
type Skin = ThreeSkeleton & { [DRIVER]?: Driver };

/**
 * Has the kernel do a skin's `update`, and returns what undoes that. Any skin that it cannot do, such as one with
 * bones of another character, keeps three.js's own `update`, which reads the bones' matrices and is just as right.
 */
export function driveSkin(skin: Skin, matrices: Matrices): (() => void) | undefined {
  const kernel = loadKernel();
  const { bones, boneInverses: inverses } = skin;
  const joints = bones.map((bone) => JointMatrix.of(bone, matrices));
  const anchor = joints[0]?.anchor;
  const slots = joints.map((joint) => (joint && joint.anchor === anchor ? joint.slot : -1));
  if (!kernel || !anchor || slots.includes(-1) || inverses.length !== slots.length) return;
  if (skin.update !== ThreeSkeleton.prototype.update) return;
  const known = tables.get(inverses);
  const table = known?.holds(inverses, slots) ? known : new JointTable(kernel, inverses, slots);
  tables.set(inverses, table);
  skin[DRIVER] = { kernel, table, matrices, world: anchor.matrixWorld, bones };
  skin.update = updateSkin;
  return () => {
    Reflect.deleteProperty(skin, "update");
    Reflect.deleteProperty(skin, DRIVER);
  };
}

function updateSkin(this: Skin): void {
  // Read each time: `computeBoneTexture` replaces `boneMatrices` when the mesh is first drawn.
  const { boneMatrices, boneTexture, [DRIVER]: driver } = this;
  const isCurrent = driver?.bones === this.bones && driver.table.firstInverse === this.boneInverses[0];
  if (!isCurrent || !boneMatrices || !driver.table.write(driver, boneMatrices))
    ThreeSkeleton.prototype.update.call(this);
  else if (boneTexture !== null) boneTexture.needsUpdate = true;
}
