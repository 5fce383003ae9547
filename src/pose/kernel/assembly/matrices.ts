import * as F from "../format";
import { add, address, mul, splat, sub, weigh } from "./lanes";

const LARGEST_ELEMENT: f32 = 1e18;

/** A group's rotations and scales as four 3×3 matrices, still one to a lane. */
@inline export function compose(local: usize, basis: usize): void {
  const x = v128.load(local, F.GROUP_ROTATION), y = v128.load(local, F.GROUP_ROTATION + 16);
  const z = v128.load(local, F.GROUP_ROTATION + 32), w = v128.load(local, F.GROUP_ROTATION + 48);
  const x2 = add(x, x), y2 = add(y, y), z2 = add(z, z), one = splat(1);
  const xx = mul(x, x2), yy = mul(y, y2), zz = mul(z, z2);
  const sx = v128.load(local, F.GROUP_SCALE), sy = v128.load(local, F.GROUP_SCALE + 16), sz = v128.load(local, F.GROUP_SCALE + 32);
  v128.store(basis, mul(sub(one, add(yy, zz)), sx));
  v128.store(basis, mul(sub(one, add(xx, zz)), sy), 64);
  v128.store(basis, mul(sub(one, add(xx, yy)), sz), 128);
  const xy = mul(x, y2), wz = mul(w, z2);
  v128.store(basis, mul(add(xy, wz), sx), 16);
  v128.store(basis, mul(sub(xy, wz), sy), 48);
  const xz = mul(x, z2), wy = mul(w, y2);
  v128.store(basis, mul(sub(xz, wy), sx), 32);
  v128.store(basis, mul(add(xz, wy), sz), 96);
  const yz = mul(y, z2), wx = mul(w, x2);
  v128.store(basis, mul(add(yz, wx), sy), 80);
  v128.store(basis, mul(sub(yz, wx), sz), 112);
}

/**
 * Writes one node's model matrix, from its lane of a basis and a translation. Returns the sum of its columns, which
 * shows an overflow.
 */
@inline export function place(basis: usize, translation: usize, parent: usize, out: usize): v128 {
  const a = v128.load(parent), b = v128.load(parent, 16), c = v128.load(parent, 32);
  const x = column(a, b, c, basis);
  const y = column(a, b, c, basis + 48);
  const z = column(a, b, c, basis + 96);
  const origin = add(column(a, b, c, translation), v128.load(parent, 48));
  v128.store(out, x);
  v128.store(out, y, 16);
  v128.store(out, z, 32);
  v128.store(out, origin, 48);
  return add(add(x, y), add(z, origin));
}

@inline function column(a: v128, b: v128, c: v128, at: usize): v128 {
  return add(weigh(a, v128.load32_splat(at), b, v128.load32_splat(at, 16)), mul(c, v128.load32_splat(at, 32)));
}

/** Scales multiply down a hierarchy, so finite keys can still overflow. This makes every element finite again. */
@inline export function boundIfOverflowed(sum: v128, out: usize, end: usize): void {
  if (i32x4.all_true(f32x4.lt(f32x4.abs(sum), splat(LARGEST_ELEMENT)))) return;
  for (; out < end; out += 16) {
    const value = v128.load(out);
    const number = v128.and(value, f32x4.eq(value, value));
    v128.store(out, f32x4.pmin(f32x4.pmax(number, splat(-LARGEST_ELEMENT)), splat(LARGEST_ELEMENT)));
  }
}

/** For each joint: `world` × its model matrix × its inverse bind matrix. */
export function skin(joints: usize, count: u32, matrices: usize, world: usize, out: usize): void {
  // The model matrices have left the cache since they were made. Touched together, their misses overlap.
  let touched: u32 = 0;
  for (let joint: u32 = 0; joint < count; joint++) touched |= load<u32>(matrices + address(joints + joint * F.SKIN_JOINT_BYTES + F.MATRIX_BYTES));
  store<u32>(out, touched);

  const wa = v128.load(world), wb = v128.load(world, 16), wc = v128.load(world, 32), wd = v128.load(world, 48);
  for (; count; count--, joints += F.SKIN_JOINT_BYTES, out += F.MATRIX_BYTES) {
    const model = matrices + address(joints + F.MATRIX_BYTES);
    const a = direction(wa, wb, wc, model), b = direction(wa, wb, wc, model + 16), c = direction(wa, wb, wc, model + 32);
    const d = add(direction(wa, wb, wc, model + 48), wd);
    v128.store(out, direction(a, b, c, joints));
    v128.store(out, direction(a, b, c, joints + 16), 16);
    v128.store(out, direction(a, b, c, joints + 32), 32);
    v128.store(out, add(direction(a, b, c, joints + 48), d), 48);
  }
}

@inline export function direction(a: v128, b: v128, c: v128, at: usize): v128 {
  return add(weigh(a, v128.load32_splat(at), b, v128.load32_splat(at, 4)), mul(c, v128.load32_splat(at, 8)));
}
