import * as F from "./kernel/format.ts";
import { type Block, loadKernel } from "./kernel/kernel.ts";
import type { Matrices } from "./matrices.ts";

/** One matrix that a shader moves vertices by: `before` × a node's model matrix × `after`. All are column-major. */
export interface PaletteEntry {
  readonly slot: number;
  readonly before: ArrayLike<number> | undefined;
  /** For a joint of a skin, its inverse bind matrix. */
  readonly after: ArrayLike<number>;
  /** A box round the vertices that it moves, before it moves them. */
  readonly centre: ArrayLike<number>;
  readonly halfSize: ArrayLike<number>;
}

/** What a palette writes starts with the least and the greatest corner of a box round the pose, 4 floats each. */
export const BOX_FLOATS = 8;
/** Then come the top three rows of each entry's matrix. */
export const ENTRY_FLOATS = 12;

const model = new Float64Array(16);
const moved = new Float64Array(16);
const result = new Float64Array(16);

/** Turns model matrices into what a GPU skins with. */
export class Palette {
  private readonly entries: readonly PaletteEntry[];
  private readonly kernel = loadKernel();
  private readonly block: Block | undefined;

  constructor(entries: readonly PaletteEntry[]) {
    const { kernel } = this;
    this.entries = entries;
    this.block = kernel?.allocate(entries.length * F.ENTRY_BYTES, this);
    if (!kernel || !this.block?.address) return;
    for (const [index, { slot, before, after, centre, halfSize }] of entries.entries()) {
      const at = this.block.address + index * F.ENTRY_BYTES;
      kernel.f32.set(after, (at + F.ENTRY_AFTER) >> 2);
      kernel.f32.set(centre, (at + F.ENTRY_CENTRE) >> 2);
      kernel.f32.set(halfSize, (at + F.ENTRY_HALF_SIZE) >> 2);
      kernel.f32.set(before ?? [], (at + F.ENTRY_BEFORE) >> 2);
      kernel.i32[(at + F.ENTRY_MATRIX) >> 2] = slot * F.MATRIX_BYTES;
      kernel.i32[(at + F.ENTRY_HAS_BEFORE) >> 2] = before ? 1 : 0;
    }
  }

  /** Writes from `out[at]` on. The kernel does it when `out` is its memory. */
  write(matrices: Matrices, out: Float32Array, at: number): void {
    const { kernel, block } = this;
    if (kernel?.f32 === out && block?.address && matrices.address !== 0) {
      kernel.exports.palette(block.address, this.entries.length, matrices.address, at << 2);
    } else this.writeTyped(matrices, out, at);
  }

  dispose(): void {
    if (this.block) this.kernel?.free(this.block);
  }

  /** The fallback, and the reference that the kernel is tested against. */
  private writeTyped(matrices: Matrices, out: Float32Array, box: number): void {
    const values = matrices.read();
    out.fill(Infinity, box, box + 4).fill(-Infinity, box + 4, box + BOX_FLOATS);
    let at = box + BOX_FLOATS;
    for (const { slot, before, after, centre, halfSize } of this.entries) {
      for (let i = 0; i < 16; i++) model[i] = values[(matrices.address >> 2) + slot * 16 + i];
      multiply(before ? multiply(before, model, moved) : model, after, result);
      for (let row = 0; row < 3; row++) {
        let middle = result[12 + row];
        let reach = 0;
        for (let column = 0; column < 3; column++) {
          middle += result[column * 4 + row] * centre[column];
          reach += Math.abs(result[column * 4 + row]) * halfSize[column];
        }
        out[box + row] = Math.min(out[box + row], middle - reach);
        out[box + 4 + row] = Math.max(out[box + 4 + row], middle + reach);
        for (let column = 0; column < 4; column++) out[at++] = result[column * 4 + row];
      }
    }
  }
}

function multiply(a: ArrayLike<number>, b: ArrayLike<number>, out: Float64Array): Float64Array {
  for (let at = 0; at < 16; at += 4) {
    for (let row = 0; row < 4; row++) {
      out[at + row] = a[row] * b[at] + a[4 + row] * b[at + 1] + a[8 + row] * b[at + 2] + a[12 + row] * b[at + 3];
    }
  }
  return out;
}
