import * as F from "../format";
import { add, address, splat, sub } from "./lanes";
import { direction } from "./matrices";

/** Writes a box round the pose, then three rows of each entry's matrix. See ../../palette.ts. */
export function palette(entry: usize, count: u32, matrices: usize, out: usize): void {
  let min = splat(f32.MAX_VALUE), max = splat(-f32.MAX_VALUE);
  for (let rows = out + 32; count; count--, entry += F.ENTRY_BYTES, rows += 48) {
    const model = matrices + address(entry + F.ENTRY_MATRIX);
    let a = v128.load(model), b = v128.load(model, 16), c = v128.load(model, 32), d = v128.load(model, 48);
    if (load<u32>(entry, F.ENTRY_HAS_BEFORE)) {
      const before = entry + F.ENTRY_BEFORE;
      const p = v128.load(before), q = v128.load(before, 16), r = v128.load(before, 32);
      a = direction(p, q, r, model);
      b = direction(p, q, r, model + 16);
      c = direction(p, q, r, model + 32);
      d = add(direction(p, q, r, model + 48), v128.load(before, 48));
    }
    const after = entry + F.ENTRY_AFTER;
    const x = direction(a, b, c, after), y = direction(a, b, c, after + 16), z = direction(a, b, c, after + 32);
    const origin = add(direction(a, b, c, after + 48), d);

    const centre = add(direction(x, y, z, entry + F.ENTRY_CENTRE), origin);
    const halfSize = direction(f32x4.abs(x), f32x4.abs(y), f32x4.abs(z), entry + F.ENTRY_HALF_SIZE);
    min = f32x4.pmin(min, sub(centre, halfSize));
    max = f32x4.pmax(max, add(centre, halfSize));
    storeRows(rows, x, y, z, origin);
  }
  v128.store(out, min);
  v128.store(out, max, 16);
}

/** Transposes four columns, and leaves out the last row. */
@inline function storeRows(at: usize, a: v128, b: v128, c: v128, d: v128): void {
  const abLow = v128.shuffle<f32>(a, b, 0, 4, 1, 5), cdLow = v128.shuffle<f32>(c, d, 0, 4, 1, 5);
  const abHigh = v128.shuffle<f32>(a, b, 2, 6, 3, 7), cdHigh = v128.shuffle<f32>(c, d, 2, 6, 3, 7);
  v128.store(at, v128.shuffle<f64>(abLow, cdLow, 0, 2));
  v128.store(at, v128.shuffle<f64>(abLow, cdLow, 1, 3), 16);
  v128.store(at, v128.shuffle<f64>(abHigh, cdHigh, 0, 2), 32);
}
