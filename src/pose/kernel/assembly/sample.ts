import * as F from "../format";
import { add, address, dot, inverseLength, lerp, mul, slerpFraction, splat, storeQuaternion, weigh } from "./lanes";

/** Finds the layer's time on each of its clip's timelines, once for all the tracks that share it. */
@inline export function seek(layer: usize, scratch: usize): void {
  const clip = address(layer + F.LAYER_CLIP);
  const time = load<f64>(layer, F.LAYER_TIME);
  let cursor = scratch + address(layer + F.LAYER_CURSORS);
  let timeline = address(clip + F.CLIP_TIMELINES);
  for (let left = load<u32>(clip, F.CLIP_TIMELINE_COUNT); left; left--, timeline += 8, cursor += F.CURSOR_BYTES) {
    const times = address(timeline);
    const count = load<u32>(timeline, 4);
    let key: u32 = 0;
    // No branch depends on the time: in a crowd, half of them would be mispredicted.
    for (let span = count; span > 1; span -= span >> 1) {
      key += (span >> 1) & -(<u32>(<f64>load<f32>(times + ((key + (span >> 1)) << 2)) <= time));
    }
    const from = <f64>load<f32>(times + (key << 2));
    let fraction: f64 = 0;
    let span: f64 = 0;
    if (key + 1 < count && time > from) {
      span = <f64>load<f32>(times + (key << 2), 4) - from;
      fraction = (time - from) / span;
    }
    store<u32>(cursor, key, F.CURSOR_KEY);
    store<f32>(cursor, <f32>fraction, F.CURSOR_FRACTION);
    store<f32>(cursor, <f32>(span < 1e9 ? span : 1e9), F.CURSOR_SPAN);
  }
}

/**
 * Samples a chain of tracks of any kinds into the scratch: the value, and the lanes that have one. `bytes` is the size
 * of a value. With `atStart` it gives the first frame. The blending loops do the usual kinds themselves, in registers.
 */
export function sampleChain(track: usize, cursors: usize, bytes: usize, atStart: bool, scratch: usize): void {
  const out = scratch + F.SCRATCH_VALUE;
  const zero = splat(0);
  let sampled = zero;
  storeQuaternion(out, zero, zero, zero, splat(1));
  for (; track; track = address(track + F.TRACK_NEXT)) {
    const kind = atStart ? F.KIND_CONSTANT : load<i32>(track, F.TRACK_KIND);
    const lanes = v128.load(track, F.TRACK_LANES);
    const cursor = cursors + address(track + F.TRACK_CURSOR);
    const key = track + F.TRACK_KEYS + address(cursor + F.CURSOR_KEY) * (kind == F.KIND_CUBIC ? bytes * 3 : bytes);
    let t = v128.load32_splat(cursor, F.CURSOR_FRACTION);
    if (kind == F.KIND_WIDE) t = slerpFraction(t, keysCosine(key));
    for (let i: usize = 0; i < bytes; i += 16) {
      let value = v128.load(track + i, F.TRACK_FIRST);
      if (kind == F.KIND_CUBIC) value = spline(key + i, bytes, cursor);
      else if (kind == F.KIND_STEP) value = v128.load(key + i);
      else if (kind != F.KIND_CONSTANT) value = lerp(v128.load(key + i), v128.load(key + i + bytes), t);
      v128.store(out + i, v128.bitselect(value, v128.load(out + i), lanes));
    }
    sampled = v128.or(sampled, lanes);
  }
  v128.store(scratch, sampled, F.SCRATCH_LANES);
  if (bytes == 64) normalize(out);
}

/** The dot product of a rotation key and the next. */
@inline export function keysCosine(key: usize): v128 {
  return dot(
    v128.load(key), v128.load(key, 16), v128.load(key, 32), v128.load(key, 48),
    v128.load(key, 64), v128.load(key, 80), v128.load(key, 96), v128.load(key, 112),
  );
}

@inline function spline(key: usize, bytes: usize, cursor: usize): v128 {
  const t = load<f32>(cursor, F.CURSOR_FRACTION);
  const bend = t * (t - 1) * load<f32>(cursor, F.CURSOR_SPAN);
  const tangents = weigh(v128.load(key + bytes * 2), splat(bend * (t - 1)), v128.load(key + bytes * 3), splat(bend * t));
  return add(lerp(v128.load(key + bytes), v128.load(key + bytes * 4), splat(t * t * (3 - 2 * t))), tangents);
}

/** A spline may pass through zero, which is no rotation: such a lane becomes the identity. */
@inline function normalize(at: usize): void {
  const x = v128.load(at), y = v128.load(at, 16), z = v128.load(at, 32), w = v128.load(at, 48);
  const hasLength = f32x4.gt(dot(x, y, z, w, x, y, z, w), splat(1e-30));
  const scale = v128.and(inverseLength(x, y, z, w), hasLength);
  storeQuaternion(at, mul(x, scale), mul(y, scale), mul(z, scale), v128.bitselect(mul(w, scale), splat(1), hasLength));
}
