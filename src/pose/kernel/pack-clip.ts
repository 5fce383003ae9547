import type { Binding } from "../binding.ts";
import type { Channel } from "../channel.ts";
import { LANES } from "../layout.ts";
import { sample, sampleTime } from "../typed/sample.ts";
import * as F from "./format.ts";
import type { Kernel } from "./kernel.ts";
import { type Plan, planTracks, type Track } from "./plan-tracks.ts";

const KINDS = { LINEAR: F.KIND_LINEAR, STEP: F.KIND_STEP, CUBICSPLINE: F.KIND_CUBIC };
/** For keys up to 20° apart, a normalised straight line is within 0.01° of slerp. */
const NARROW_COSINE = Math.cos((10 * Math.PI) / 180);

/** Copies a clip's keys to kernel memory, laid out for one skeleton. Sets the binding's block. */
export function packClip(kernel: Kernel, binding: Binding): void {
  // One that found no room is tried on every frame, so it is not planned again until it would fit.
  if (binding.block.bytes > 0 && !kernel.hasRoom(binding.block.bytes)) return;
  const plan = planTracks(binding);
  const { timelines, properties } = plan;
  const tracksAt = F.CLIP_GROUPS + binding.skeleton.groups * F.CLIP_GROUP_BYTES;
  const listAt = properties
    .flatMap((property) => property.tracks)
    .reduce((at, track) => at + sizeOf(track, plan), tracksAt);
  const timesAt = listAt + timelines.length * 8;
  const bytes = timelines.reduce((at, times) => at + times.byteLength, timesAt);
  binding.block = kernel.allocate(bytes, binding);
  binding.timelineCount = timelines.length;
  const { address } = binding.block;
  if (address === 0) return;

  const { i32, f32 } = kernel;
  kernel.u8.fill(0, address, address + bytes);
  i32[(address + F.CLIP_TIMELINE_COUNT) >> 2] = timelines.length;
  i32[(address + F.CLIP_TIMELINES) >> 2] = address + listAt;
  let at = address + tracksAt;
  for (const { group, index, isAtRest, tracks } of properties) {
    const entry = address + F.CLIP_GROUPS + group * F.CLIP_GROUP_BYTES;
    if (!isAtRest) i32[(entry + F.CLIP_GROUP_CHANGES) >> 2] |= 1 << index;
    if (tracks.length > 1 || tracks[0].interpolation !== "LINEAR") i32[(address + F.CLIP_IS_IRREGULAR) >> 2] = 1;
    let link = entry + index * 4;
    for (const track of tracks) {
      i32[link >> 2] = at;
      writeTrack(kernel, at, track, timelines[track.timeline]);
      link = at + F.TRACK_NEXT;
      at += sizeOf(track, plan);
    }
  }
  at = address + timesAt;
  timelines.forEach((times, index) => {
    i32.set([at, times.length], (address + listAt + index * 8) >> 2);
    f32.set(times, at >> 2);
    at += times.byteLength;
  });
}

function keyFloats({ interpolation, targets }: Track): number {
  return targets[0].width * LANES * (interpolation === "CUBICSPLINE" ? 3 : 1);
}

function sizeOf(track: Track, { timelines }: Plan): number {
  return F.TRACK_KEYS + (track.timeline < 0 ? 0 : (timelines[track.timeline].length + 1) * keyFloats(track) * 4);
}

function writeTrack({ i32, f32 }: Kernel, address: number, track: Track, times: Float32Array | undefined): void {
  const { isRotation, width } = track.targets[0];
  const first = (address + F.TRACK_FIRST) >> 2;
  const stride = keyFloats(track);
  const start = (address + F.TRACK_KEYS) >> 2;
  const keys = f32.subarray(start, times ? start + (times.length + 1) * stride : start);
  if (isRotation) {
    // A lane without a channel is computed like any other, so it needs a rotation that can be normalised.
    f32.fill(1, first + 3 * LANES, first + 4 * LANES);
    for (let at = 3 * LANES; at < keys.length; at += 4 * LANES) keys.fill(1, at, at + LANES);
  }
  for (const { channel, slot } of track.targets) {
    const lane = slot & 3;
    i32[((address + F.TRACK_LANES) >> 2) + lane] = -1;
    for (let i = 0; i < width; i++) f32[first + i * LANES + lane] = channel.first[i];
    const values = times ? valuesAt(channel, times, track.interpolation === "CUBICSPLINE") : [];
    for (let i = 0; i < values.length; i++) keys[i * LANES + lane] = values[i];
  }
  let kind = times ? KINDS[track.interpolation] : F.KIND_CONSTANT;
  if (times) keys.copyWithin(times.length * stride, (times.length - 1) * stride);
  if (isRotation && kind === F.KIND_LINEAR && hasWideStep(keys)) kind = F.KIND_WIDE;
  i32[(address + F.TRACK_KIND) >> 2] = kind;
  i32[(address + F.TRACK_CURSOR) >> 2] = Math.max(track.timeline, 0) * F.CURSOR_BYTES;
}

/** The channel's keys on a timeline that holds all of its own times, unless it is constant. */
function valuesAt(channel: Channel, times: Float32Array, isCubic: boolean): Float32Array {
  if (channel.times.length === times.length) return channel.values;
  const { width } = channel;
  const values = new Float32Array(times.length * width * (isCubic ? 3 : 1));
  const value = new Float64Array(width);
  for (let key = 0; key < times.length; key++) {
    sampleTime[0] = times[key];
    sample(channel, value);
    values.set(value, (isCubic ? key * 3 + 1 : key) * width);
  }
  return values;
}

function hasWideStep(keys: Float32Array): boolean {
  const stride = 4 * LANES;
  for (let key = stride; key < keys.length; key += stride) {
    for (let lane = 0; lane < LANES; lane++) {
      let cosine = 0;
      for (let at = key + lane; at < key + stride; at += LANES) cosine += keys[at] * keys[at - stride];
      if (cosine < NARROW_COSINE) return true;
    }
  }
  return false;
}
