import type { Skeleton } from "../skeleton.ts";
import * as F from "./format.ts";
import type { Kernel } from "./kernel.ts";

/** Copies the skeleton to kernel memory, where it stays until it is collected. Returns its address, or 0. */
export function packSkeleton(kernel: Kernel, skeleton: Skeleton): number {
  const { groups, rest, matrixParents } = skeleton;
  const bases = F.SKELETON_REST + groups * F.GROUP_BYTES;
  const parents = bases + groups * F.BASIS_BYTES;
  const { address } = kernel.allocate(parents + matrixParents.byteLength, skeleton);
  if (address === 0) return 0;
  const { i32, f32 } = kernel;
  i32[(address + F.SKELETON_GROUPS) >> 2] = groups;
  i32[(address + F.SKELETON_MATRICES) >> 2] = matrixParents.length;
  i32[(address + F.SKELETON_BASES) >> 2] = address + bases;
  i32[(address + F.SKELETON_PARENTS) >> 2] = address + parents;
  f32.set(rest, (address + F.SKELETON_REST) >> 2);
  i32.set(
    matrixParents.map((parent) => (parent < 0 ? -1 : parent * F.MATRIX_BYTES)),
    (address + parents) >> 2,
  );
  kernel.exports.prepareSkeleton(address);
  skeleton.address = address;
  return address;
}
