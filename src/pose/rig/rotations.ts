import type { Rotation } from "./math.ts";

/** Quaternions side by side, for the work that is done on every joint at every key. Only `get` allocates. */
export class Rotations {
  private readonly values: Float64Array;

  constructor(count: number) {
    this.values = new Float64Array(count * 4);
  }

  static from(rotations: readonly Rotation[]): Rotations {
    const list = new Rotations(rotations.length);
    for (const [index, rotation] of rotations.entries()) list.set(index, rotation);
    return list;
  }

  get(index: number): Rotation {
    const { values } = this;
    return [values[index * 4], values[index * 4 + 1], values[index * 4 + 2], values[index * 4 + 3]];
  }

  set(index: number, rotation: ArrayLike<number>): void {
    for (let i = 0; i < 4; i++) this.values[index * 4 + i] = rotation[i];
  }

  copyTo(index: number, out: Float32Array, at: number): void {
    for (let i = 0; i < 4; i++) out[at + i] = this.values[index * 4 + i];
  }

  /** Stores `a[i]` times `b[j]`; with a `sign` of -1, the inverse of `a[i]` times `b[j]`. */
  setProduct(index: number, a: Rotations, i: number, b: Rotations, j: number, sign = 1): void {
    const ax = a.values[i * 4] * sign;
    const ay = a.values[i * 4 + 1] * sign;
    const az = a.values[i * 4 + 2] * sign;
    const aw = a.values[i * 4 + 3];
    const bx = b.values[j * 4];
    const by = b.values[j * 4 + 1];
    const bz = b.values[j * 4 + 2];
    const bw = b.values[j * 4 + 3];
    this.values[index * 4] = aw * bx + ax * bw + ay * bz - az * by;
    this.values[index * 4 + 1] = aw * by + ay * bw + az * bx - ax * bz;
    this.values[index * 4 + 2] = aw * bz + az * bw + ax * by - ay * bx;
    this.values[index * 4 + 3] = aw * bw - ax * bx - ay * by - az * bz;
  }
}
