// The pose kernel, in AssemblyScript. It allocates nothing and has no data of its own: see ../format.ts.
import * as F from "../format";
import { addLayer } from "./additive";
import { blendGroups } from "./blend";
import { add, address, splat } from "./lanes";
import { boundIfOverflowed, compose, place } from "./matrices";
import { seek } from "./sample";

export { skin } from "./matrices";
export { palette } from "./palette";

/** Runs one job. The local transforms are left in the scratch. */
export function evaluate(job: usize, scratch: usize): void {
  blendLayers(job, scratch);
  if (address(job + F.JOB_OUT)) modelMatrices(address(job + F.JOB_SKELETON), address(job + F.JOB_OUT), scratch);
}

/** The second half of a job that had no place for matrices, after controls have changed any of its local transforms. */
export function matricesOfLocals(skeleton: usize, out: usize, scratch: usize): void {
  const groups = address(skeleton + F.SKELETON_GROUPS);
  for (let group: usize = 0; group < groups; group++) store<u8>(changesIn(scratch, groups) + group, 1);
  modelMatrices(skeleton, out, scratch);
}

/** Works out a newly packed skeleton's bases at rest. */
export function prepareSkeleton(skeleton: usize): void {
  for (let group: usize = 0; group < address(skeleton + F.SKELETON_GROUPS); group++) {
    compose(skeleton + F.SKELETON_REST + group * F.GROUP_BYTES, address(skeleton + F.SKELETON_BASES) + group * F.BASIS_BYTES);
  }
}

/** A property that no layer takes from its rest value is not sampled, and a group of such is not even copied. */
function blendLayers(job: usize, scratch: usize): void {
  const skeleton = address(job + F.JOB_SKELETON);
  const wantsLocals = load<u32>(job, F.JOB_WANTS_LOCALS) != 0;
  const groups = wantsLocals ? address(skeleton + F.SKELETON_GROUPS) : groupsWithMatrices(skeleton);
  const first = job + F.JOB_LAYERS;
  const additive = first + address(job + F.JOB_BLENDED_COUNT) * F.LAYER_BYTES;
  const end = first + address(job + F.JOB_LAYER_COUNT) * F.LAYER_BYTES;
  const copiesAll = wantsLocals || additive < end;
  const allChanges = changesIn(scratch, address(skeleton + F.SKELETON_GROUPS));
  for (let layer = first; layer < end; layer += F.LAYER_BYTES) seek(layer, scratch);

  for (let group: usize = 0; group < groups; group++) {
    const entry = group * F.CLIP_GROUP_BYTES + F.CLIP_GROUPS;
    const local = scratch + F.SCRATCH_LOCALS + group * F.GROUP_BYTES;
    let changes: u32 = 0;
    for (let layer = first; layer < additive; layer += F.LAYER_BYTES) {
      changes |= load<u32>(address(layer + F.LAYER_CLIP) + entry, F.CLIP_GROUP_CHANGES);
    }
    if (changes || copiesAll) copyGroup(skeleton + F.SKELETON_REST + group * F.GROUP_BYTES, local);
    store<u8>(allChanges + group, changes);
  }
  blendGroups(first, additive, allChanges, groups, scratch);
  for (let layer = additive; layer < end; layer += F.LAYER_BYTES) {
    for (let group: usize = 0; group < groups; group++) {
      const changes = addLayer(layer, group, scratch + F.SCRATCH_LOCALS + group * F.GROUP_BYTES, scratch);
      store<u8>(allChanges + group, changes | load<u8>(allChanges + group));
    }
  }
}

function modelMatrices(skeleton: usize, out: usize, scratch: usize): void {
  const groups = address(skeleton + F.SKELETON_GROUPS);
  const count = address(skeleton + F.SKELETON_MATRICES);
  const locals = scratch + F.SCRATCH_LOCALS;
  const bases = locals + groups * F.GROUP_BYTES;
  const allChanges = changesIn(scratch, groups);
  for (let group: usize = 0; group < groupsWithMatrices(skeleton); group++) {
    if (load<u8>(allChanges + group)) compose(locals + group * F.GROUP_BYTES, bases + group * F.BASIS_BYTES);
  }

  const identity = scratch + F.SCRATCH_VALUE;
  v128.store(identity, f32x4(1, 0, 0, 0));
  v128.store(identity, f32x4(0, 1, 0, 0), 16);
  v128.store(identity, f32x4(0, 0, 1, 0), 32);
  v128.store(identity, f32x4(0, 0, 0, 1), 48);
  const end = out + count * F.MATRIX_BYTES;
  let parents = address(skeleton + F.SKELETON_PARENTS);
  let sum = splat(0);
  for (let group: usize = 0, at = out; at < end; group++) {
    const hasChanged = load<u8>(allChanges + group) != 0;
    const basis = (hasChanged ? bases : address(skeleton + F.SKELETON_BASES)) + group * F.BASIS_BYTES;
    const translation = (hasChanged ? locals : skeleton + F.SKELETON_REST) + group * F.GROUP_BYTES;
    for (let lane: usize = 0; lane < 16 && at < end; lane += 4, at += F.MATRIX_BYTES, parents += 4) {
      const parent = load<i32>(parents);
      sum = add(sum, place(basis + lane, translation + lane, parent < 0 ? identity : out + parent, at));
    }
  }
  boundIfOverflowed(sum, out, end);
}

/** They come first. The others, such as an animator's handles in a crowd, matter only for their local transforms. */
@inline function groupsWithMatrices(skeleton: usize): usize {
  return (address(skeleton + F.SKELETON_MATRICES) + 3) >> 2;
}

@inline function changesIn(scratch: usize, groups: usize): usize {
  return scratch + F.SCRATCH_LOCALS + groups * (F.GROUP_BYTES + F.BASIS_BYTES);
}

@inline function copyGroup(from: usize, to: usize): void {
  v128.store(to, v128.load(from));
  v128.store(to, v128.load(from, 16), 16);
  v128.store(to, v128.load(from, 32), 32);
  v128.store(to, v128.load(from, 48), 48);
  v128.store(to, v128.load(from, 64), 64);
  v128.store(to, v128.load(from, 80), 80);
  v128.store(to, v128.load(from, 96), 96);
  v128.store(to, v128.load(from, 112), 112);
  v128.store(to, v128.load(from, 128), 128);
  v128.store(to, v128.load(from, 144), 144);
}
