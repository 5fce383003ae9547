// Arithmetic on four lanes at once. V8 does not inline WebAssembly calls, so all that is hot is marked @inline.
import { LAYER_MASK } from "../format";

@inline export function splat(value: f32): v128 { return f32x4.splat(value); }
@inline export function add(a: v128, b: v128): v128 { return f32x4.add(a, b); }
@inline export function sub(a: v128, b: v128): v128 { return f32x4.sub(a, b); }
@inline export function mul(a: v128, b: v128): v128 { return f32x4.mul(a, b); }
@inline export function lerp(a: v128, b: v128, t: v128): v128 { return add(a, mul(sub(b, a), t)); }
@inline export function weigh(a: v128, ofA: v128, b: v128, ofB: v128): v128 { return add(mul(a, ofA), mul(b, ofB)); }
@inline export function signs(a: v128): v128 { return v128.and(a, splat(-0.0)); }
@inline export function address(at: usize): usize { return <usize>load<u32>(at); }

@inline export function dot(ax: v128, ay: v128, az: v128, aw: v128, bx: v128, by: v128, bz: v128, bw: v128): v128 {
  return add(weigh(ax, bx, ay, by), weigh(az, bz, aw, bw));
}

@inline export function inverseLength(x: v128, y: v128, z: v128, w: v128): v128 {
  return f32x4.div(splat(1), f32x4.sqrt(dot(x, y, z, w, x, y, z, w)));
}

/**
 * The fraction at which a normalised straight line meets slerp at `t`, within 0.05°, for quaternions whose dot product
 * is `cosine`, 0 to 1. The fit is from Arseny Kapoulkine's "Approximating slerp".
 */
@inline export function slerpFraction(t: v128, cosine: v128): v128 {
  const a = add(splat(1.0904), mul(cosine, add(splat(-3.2452), mul(cosine, sub(splat(3.55645), mul(cosine, splat(1.43519)))))));
  const b = add(splat(0.848013), mul(cosine, add(splat(-1.06021), mul(cosine, splat(0.215638)))));
  const centred = sub(t, splat(0.5));
  return add(t, mul(mul(mul(t, centred), sub(t, splat(1))), add(mul(a, mul(centred, centred)), b)));
}

/** Those of `lanes` that are inside the layer's mask. */
@inline export function insideMask(lanes: v128, layer: usize, group: usize): v128 {
  const mask = address(layer + LAYER_MASK);
  if (!mask) return lanes;
  const bits = i32x4(1, 2, 4, 8);
  return v128.and(lanes, i32x4.eq(v128.and(i32x4.splat(load<u8>(mask + group)), bits), bits));
}

@inline export function storeQuaternion(at: usize, x: v128, y: v128, z: v128, w: v128): void {
  v128.store(at, x);
  v128.store(at, y, 16);
  v128.store(at, z, 32);
  v128.store(at, w, 48);
}
