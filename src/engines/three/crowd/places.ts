import { RECORD } from "./layout.ts";
import type { Roster } from "./member.ts";

/** Where the members stand on one frame. */
export class Places {
  /** By member: the centre and radius of a sphere round its pose. The radius is -Infinity if it is hidden. */
  spheres = new Float32Array(0);
  /** By member: 1 if its scale mirrors it, which turns its triangles inside out. */
  mirrored = new Uint8Array(0);
  count = 0;
  mirroredCount = 0;

  /** Also writes each member's place and tint into its record. */
  read({ members, records }: Roster): void {
    if (this.mirrored.length < members.length) {
      this.spheres = new Float32Array(members.length * 8);
      this.mirrored = new Uint8Array(members.length * 2);
    }
    const { values } = records;
    this.count = members.length;
    this.mirroredCount = 0;
    for (let index = 0; index < members.length; index++) {
      const { position, quaternion, scale, tint, visible } = members[index];
      const { x, y, z, w } = quaternion;
      const { x: sx, y: sy, z: sz } = scale;
      const record = records.startOf(index);
      const at = record + RECORD.place;
      // Matrix4.compose, by rows.
      values[at] = (1 - 2 * (y * y + z * z)) * sx;
      values[at + 1] = 2 * (x * y - w * z) * sy;
      values[at + 2] = 2 * (x * z + w * y) * sz;
      values[at + 3] = position.x;
      values[at + 4] = 2 * (x * y + w * z) * sx;
      values[at + 5] = (1 - 2 * (x * x + z * z)) * sy;
      values[at + 6] = 2 * (y * z - w * x) * sz;
      values[at + 7] = position.y;
      values[at + 8] = 2 * (x * z - w * y) * sx;
      values[at + 9] = 2 * (y * z + w * x) * sy;
      values[at + 10] = (1 - 2 * (x * x + y * y)) * sz;
      values[at + 11] = position.z;
      values[record + RECORD.tint] = tint.r;
      values[record + RECORD.tint + 1] = tint.g;
      values[record + RECORD.tint + 2] = tint.b;
      this.mirrored[index] = sx * sy * sz < 0 ? 1 : 0;
      this.mirroredCount += this.mirrored[index];
      this.bound(index, values, record);
      if (visible) this.spheres[index * 4 + 3] *= Math.max(Math.abs(sx), Math.abs(sy), Math.abs(sz));
      else this.spheres[index * 4 + 3] = -Infinity;
    }
  }

  /** Writes a sphere round the record's box, at its place but not yet at its scale. */
  private bound(index: number, values: Float32Array, record: number): void {
    const min = record + RECORD.box;
    const max = min + 4;
    const halfX = (values[max] - values[min]) / 2;
    const halfY = (values[max + 1] - values[min + 1]) / 2;
    const halfZ = (values[max + 2] - values[min + 2]) / 2;
    const x = values[min] + halfX;
    const y = values[min + 1] + halfY;
    const z = values[min + 2] + halfZ;
    for (let axis = 0, row = record + RECORD.place; axis < 3; axis++, row += 4) {
      this.spheres[index * 4 + axis] = values[row] * x + values[row + 1] * y + values[row + 2] * z + values[row + 3];
    }
    this.spheres[index * 4 + 3] = Math.sqrt(halfX * halfX + halfY * halfY + halfZ * halfZ);
  }
}
