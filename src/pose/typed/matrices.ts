import { localIndex } from "../layout.ts";
import { bounded, LARGEST_ELEMENT } from "../numbers.ts";

const local = new Float64Array(12);

/** Writes a column-major 4×4 for each slot that has an entry in `parents`, relative to the model. */
export function modelMatrices(locals: Float32Array, parents: Int32Array, out: Float32Array): void {
  for (let slot = 0; slot < parents.length; slot++) {
    compose(locals, localIndex(slot));
    const at = slot * 16;
    const parent = parents[slot] * 16;
    let size = 0;
    for (let row = 0; row < 3; row++) {
      const x = parent < 0 ? +(row === 0) : out[parent + row];
      const y = parent < 0 ? +(row === 1) : out[parent + 4 + row];
      const z = parent < 0 ? +(row === 2) : out[parent + 8 + row];
      const a = x * local[0] + y * local[1] + z * local[2];
      const b = x * local[3] + y * local[4] + z * local[5];
      const c = x * local[6] + y * local[7] + z * local[8];
      const d = x * local[9] + y * local[10] + z * local[11] + (parent < 0 ? 0 : out[parent + 12 + row]);
      out[at + row] = a;
      out[at + 4 + row] = b;
      out[at + 8 + row] = c;
      out[at + 12 + row] = d;
      size += Math.abs(a) + Math.abs(b) + Math.abs(c) + Math.abs(d);
    }
    out[at + 3] = out[at + 7] = out[at + 11] = 0;
    out[at + 15] = 1;
    if (!(size < LARGEST_ELEMENT)) for (let i = at; i < at + 16; i++) out[i] = bounded(out[i], LARGEST_ELEMENT);
  }
}

/** Three rows of each column of translation × rotation × scale. */
function compose(locals: Float32Array, at: number): void {
  const x = locals[at + 12];
  const y = locals[at + 16];
  const z = locals[at + 20];
  const w = locals[at + 24];
  const sx = locals[at + 28];
  const sy = locals[at + 32];
  const sz = locals[at + 36];
  local[0] = (1 - 2 * (y * y + z * z)) * sx;
  local[1] = 2 * (x * y + w * z) * sx;
  local[2] = 2 * (x * z - w * y) * sx;
  local[3] = 2 * (x * y - w * z) * sy;
  local[4] = (1 - 2 * (x * x + z * z)) * sy;
  local[5] = 2 * (y * z + w * x) * sy;
  local[6] = 2 * (x * z + w * y) * sz;
  local[7] = 2 * (y * z - w * x) * sz;
  local[8] = (1 - 2 * (x * x + y * y)) * sz;
  local[9] = locals[at];
  local[10] = locals[at + 4];
  local[11] = locals[at + 8];
}
