// One property of one group, through all layers that are not additive. A running mean stays in registers until its
// priority ends, and is then laid over `local`, which starts as the rest pose.
import * as F from "../format";
import {
  add, address, dot, insideMask, inverseLength, lerp, mul, signs, slerpFraction, splat, storeQuaternion, sub, weigh,
} from "./lanes";
import { keysCosine, sampleChain } from "./sample";

/**
 * Blends all properties that `changes` names, which has a byte for each group. The loops exist twice: those for
 * regular clips make no call, round which V8 would move every register to the stack.
 */
export function blendGroups(first: usize, end: usize, changes: usize, groups: usize, scratch: usize): void {
  let isIrregular: u32 = 0;
  for (let layer = first; layer < end; layer += F.LAYER_BYTES) isIrregular |= load<u32>(address(layer + F.LAYER_CLIP), F.CLIP_IS_IRREGULAR);
  if (isIrregular) blendAll(first, end, changes, groups, scratch, false);
  else blendAll(first, end, changes, groups, scratch, true);
}

@inline function blendAll(first: usize, end: usize, changes: usize, groups: usize, scratch: usize, isRegular: bool): void {
  for (let group: usize = 0; group < groups; group++) {
    if (!(load<u8>(changes + group) & 2)) continue;
    const local = scratch + F.SCRATCH_LOCALS + group * F.GROUP_BYTES + F.GROUP_ROTATION;
    blendRotation(first, end, group * F.CLIP_GROUP_BYTES + F.CLIP_GROUPS + 4, group, local, scratch, isRegular);
  }
  for (let group: usize = 0; group < groups; group++) {
    // The bits for translation and scale, 1 and 4.
    for (let left = <u32>load<u8>(changes + group) & 5; left; left &= left - 1) {
      const local = scratch + F.SCRATCH_LOCALS + group * F.GROUP_BYTES + (left & 1 ? 0 : F.GROUP_SCALE);
      blendVector(first, end, group * F.CLIP_GROUP_BYTES + F.CLIP_GROUPS + ctz(left) * 4, group, local, scratch, isRegular);
    }
  }
}

/** The new layer's share of a mean. Exactly 1 where it is the first, and 0 where it has no weight. */
@inline function share(weight: v128, sum: v128): v128 {
  return f32x4.div(weight, f32x4.pmax(sum, splat(1e-20)));
}

/** @param entry The offset, in a clip, of the address of the track. */
@inline function blendVector(first: usize, end: usize, entry: usize, group: usize, local: usize, scratch: usize, isRegular: bool): void {
  let x = splat(0), y = x, z = x, sum = x;
  let isEmpty = true;
  for (let layer = first; layer < end; layer += F.LAYER_BYTES) {
    const track = address(address(layer + F.LAYER_CLIP) + entry);
    if (track) {
      const kind = load<i32>(track, F.TRACK_KIND);
      const cursors = scratch + address(layer + F.LAYER_CURSORS);
      let lanes = v128.load(track, F.TRACK_LANES);
      let bx: v128, by: v128, bz: v128;
      if (kind == F.KIND_LINEAR && (isRegular || !address(track + F.TRACK_NEXT))) {
        const cursor = cursors + address(track + F.TRACK_CURSOR);
        const key = track + F.TRACK_KEYS + address(cursor + F.CURSOR_KEY) * 48;
        const t = v128.load32_splat(cursor, F.CURSOR_FRACTION);
        bx = lerp(v128.load(key), v128.load(key, 48), t);
        by = lerp(v128.load(key, 16), v128.load(key, 64), t);
        bz = lerp(v128.load(key, 32), v128.load(key, 80), t);
      } else {
        let value = track + F.TRACK_FIRST;
        if (!isRegular && kind != F.KIND_CONSTANT) {
          sampleChain(track, cursors, 48, false, scratch);
          value = scratch + F.SCRATCH_VALUE;
          lanes = v128.load(scratch, F.SCRATCH_LANES);
        }
        bx = v128.load(value);
        by = v128.load(value, 16);
        bz = v128.load(value, 32);
      }
      const weight = v128.and(v128.load32_splat(layer, F.LAYER_WEIGHT), insideMask(lanes, layer, group));
      if (isEmpty) {
        x = bx; y = by; z = bz; sum = weight;
        isEmpty = false;
      } else {
        sum = add(sum, weight);
        const t = share(weight, sum), rest = sub(splat(1), t);
        x = weigh(x, rest, bx, t);
        y = weigh(y, rest, by, t);
        z = weigh(z, rest, bz, t);
      }
    }
    if (isEmpty || !load<u32>(layer, F.LAYER_ENDS_PRIORITY)) continue;
    const cover = f32x4.pmin(sum, splat(1)), below = sub(splat(1), cover);
    v128.store(local, weigh(v128.load(local), below, x, cover));
    v128.store(local, weigh(v128.load(local, 16), below, y, cover), 16);
    v128.store(local, weigh(v128.load(local, 32), below, z, cover), 32);
    isEmpty = true;
  }
}

@inline function blendRotation(first: usize, end: usize, entry: usize, group: usize, local: usize, scratch: usize, isRegular: bool): void {
  let x = splat(0), y = x, z = x, w = x, sum = x;
  let isEmpty = true;
  for (let layer = first; layer < end; layer += F.LAYER_BYTES) {
    const track = address(address(layer + F.LAYER_CLIP) + entry);
    if (track) {
      const kind = load<i32>(track, F.TRACK_KIND);
      const cursors = scratch + address(layer + F.LAYER_CURSORS);
      let lanes = v128.load(track, F.TRACK_LANES);
      let bx: v128, by: v128, bz: v128, bw: v128;
      if (isRegular ? kind != F.KIND_CONSTANT : (kind == F.KIND_LINEAR || kind == F.KIND_WIDE) && !address(track + F.TRACK_NEXT)) {
        const cursor = cursors + address(track + F.TRACK_CURSOR);
        const key = track + F.TRACK_KEYS + address(cursor + F.CURSOR_KEY) * 64;
        let t = v128.load32_splat(cursor, F.CURSOR_FRACTION);
        if (kind == F.KIND_WIDE) t = slerpFraction(t, keysCosine(key));
        bx = lerp(v128.load(key), v128.load(key, 64), t);
        by = lerp(v128.load(key, 16), v128.load(key, 80), t);
        bz = lerp(v128.load(key, 32), v128.load(key, 96), t);
        bw = lerp(v128.load(key, 48), v128.load(key, 112), t);
        const scale = inverseLength(bx, by, bz, bw);
        bx = mul(bx, scale); by = mul(by, scale); bz = mul(bz, scale); bw = mul(bw, scale);
      } else {
        let value = track + F.TRACK_FIRST;
        if (!isRegular && kind != F.KIND_CONSTANT) {
          sampleChain(track, cursors, 64, false, scratch);
          value = scratch + F.SCRATCH_VALUE;
          lanes = v128.load(scratch, F.SCRATCH_LANES);
        }
        bx = v128.load(value);
        by = v128.load(value, 16);
        bz = v128.load(value, 32);
        bw = v128.load(value, 48);
      }
      const weight = v128.and(v128.load32_splat(layer, F.LAYER_WEIGHT), insideMask(lanes, layer, group));
      if (isEmpty) {
        x = bx; y = by; z = bz; w = bw; sum = weight;
        isEmpty = false;
      } else {
        sum = add(sum, weight);
        const cosine = dot(x, y, z, w, bx, by, bz, bw);
        const t = slerpFraction(share(weight, sum), f32x4.abs(cosine));
        const from = sub(splat(1), t), to = v128.xor(t, signs(cosine));
        x = weigh(x, from, bx, to); y = weigh(y, from, by, to); z = weigh(z, from, bz, to); w = weigh(w, from, bw, to);
        const scale = inverseLength(x, y, z, w);
        x = mul(x, scale); y = mul(y, scale); z = mul(z, scale); w = mul(w, scale);
      }
    }
    if (isEmpty || !load<u32>(layer, F.LAYER_ENDS_PRIORITY)) continue;
    coverRotation(local, x, y, z, w, sum);
    isEmpty = true;
  }
}

@inline function coverRotation(local: usize, x: v128, y: v128, z: v128, w: v128, sum: v128): void {
  // Weights that were meant to add up to 1 may fall short by a rounding error.
  const isFull = f32x4.ge(sum, splat(0.999999));
  if (i32x4.all_true(isFull)) {
    storeQuaternion(local, x, y, z, w);
    return;
  }
  let ax = v128.load(local), ay = v128.load(local, 16), az = v128.load(local, 32), aw = v128.load(local, 48);
  if (i32x4.all_true(v128.or(isFull, f32x4.eq(sum, splat(0))))) {
    ax = v128.bitselect(x, ax, isFull); ay = v128.bitselect(y, ay, isFull);
    az = v128.bitselect(z, az, isFull); aw = v128.bitselect(w, aw, isFull);
    storeQuaternion(local, ax, ay, az, aw);
    return;
  }
  const cosine = dot(ax, ay, az, aw, x, y, z, w);
  const t = slerpFraction(f32x4.pmin(sum, splat(1)), f32x4.abs(cosine));
  const from = sub(splat(1), t), to = v128.xor(t, signs(cosine));
  ax = weigh(ax, from, x, to); ay = weigh(ay, from, y, to); az = weigh(az, from, z, to); aw = weigh(aw, from, w, to);
  const scale = inverseLength(ax, ay, az, aw);
  storeQuaternion(local, mul(ax, scale), mul(ay, scale), mul(az, scale), mul(aw, scale));
}
