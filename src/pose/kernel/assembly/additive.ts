import * as F from "../format";
import { add, address, insideMask, inverseLength, mul, signs, slerpFraction, splat, storeQuaternion, sub, weigh } from "./lanes";
import { sampleChain } from "./sample";

/** Adds one layer's difference from its first frame to one group. Returns the bits of the properties that it changed. */
export function addLayer(layer: usize, group: usize, local: usize, scratch: usize): u32 {
  const entry = address(layer + F.LAYER_CLIP) + F.CLIP_GROUPS + group * F.CLIP_GROUP_BYTES;
  let changes: u32 = 0;
  for (let property: u32 = 0; property < 3; property++) {
    const track = address(entry + property * 4);
    if (!track || load<i32>(track, F.TRACK_KIND) == F.KIND_CONSTANT) continue;
    if (property == 1) addRotation(track, layer, group, local + F.GROUP_ROTATION, scratch);
    else addVector(track, layer, group, property ? local + F.GROUP_SCALE : local, scratch);
    changes |= 1 << property;
  }
  return changes;
}

function addVector(track: usize, layer: usize, group: usize, local: usize, scratch: usize): void {
  const cursors = scratch + address(layer + F.LAYER_CURSORS);
  const value = scratch + F.SCRATCH_VALUE;
  sampleChain(track, cursors, 48, true, scratch);
  const x = v128.load(value), y = v128.load(value, 16), z = v128.load(value, 32);
  sampleChain(track, cursors, 48, false, scratch);
  const lanes = insideMask(v128.load(scratch, F.SCRATCH_LANES), layer, group);
  const weight = v128.and(v128.load32_splat(layer, F.LAYER_WEIGHT), lanes);
  v128.store(local, add(v128.load(local), mul(sub(v128.load(value), x), weight)));
  v128.store(local, add(v128.load(local, 16), mul(sub(v128.load(value, 16), y), weight)), 16);
  v128.store(local, add(v128.load(local, 32), mul(sub(v128.load(value, 32), z), weight)), 32);
}

function addRotation(track: usize, layer: usize, group: usize, local: usize, scratch: usize): void {
  const cursors = scratch + address(layer + F.LAYER_CURSORS);
  const turn = scratch + F.SCRATCH_VALUE;
  sampleChain(track, cursors, 64, true, scratch);
  const fx = v128.load(turn), fy = v128.load(turn, 16), fz = v128.load(turn, 32), fw = v128.load(turn, 48);
  sampleChain(track, cursors, 64, false, scratch);
  multiply(turn, fx, fy, fz, f32x4.neg(fw), turn);

  // The short way round, and no turn at all outside the mask.
  const lanes = insideMask(v128.load(scratch, F.SCRATCH_LANES), layer, group);
  const sign = signs(v128.load(turn, 48));
  const x = v128.and(v128.xor(v128.load(turn), sign), lanes);
  const y = v128.and(v128.xor(v128.load(turn, 16), sign), lanes);
  const z = v128.and(v128.xor(v128.load(turn, 32), sign), lanes);
  const w = v128.bitselect(f32x4.abs(v128.load(turn, 48)), splat(1), lanes);

  // The fit to slerp holds from 0 to 1 only, so a weight's whole part is a power, taken by squaring.
  const weight = load<f32>(layer, F.LAYER_WEIGHT);
  storeQuaternion(turn, x, y, z, w);
  for (let power = <u32>weight; power; power >>= 1) {
    if (power & 1) append(local, turn);
    if (power > 1) append(turn, turn);
  }
  if (weight == floor(weight)) return;
  const t = slerpFraction(splat(weight - floor(weight)), w);
  storeQuaternion(turn, mul(x, t), mul(y, t), mul(z, t), add(mul(w, t), sub(splat(1), t)));
  append(local, turn);
}

/** `a` becomes `a` × `b`. */
function append(a: usize, b: usize): void {
  multiply(a, v128.load(a), v128.load(a, 16), v128.load(a, 32), v128.load(a, 48), b);
}

/** Writes the normalised product of (x, y, z, w) and the quaternion at `b`. */
@inline function multiply(out: usize, x: v128, y: v128, z: v128, w: v128, b: usize): void {
  const bx = v128.load(b), by = v128.load(b, 16), bz = v128.load(b, 32), bw = v128.load(b, 48);
  const px = add(weigh(w, bx, x, bw), sub(mul(y, bz), mul(z, by)));
  const py = add(weigh(w, by, y, bw), sub(mul(z, bx), mul(x, bz)));
  const pz = add(weigh(w, bz, z, bw), sub(mul(x, by), mul(y, bx)));
  const pw = sub(sub(mul(w, bw), mul(x, bx)), weigh(y, by, z, bz));
  const scale = inverseLength(px, py, pz, pw);
  storeQuaternion(out, mul(px, scale), mul(py, scale), mul(pz, scale), mul(pw, scale));
}
