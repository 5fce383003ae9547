import { badArgument } from "../base/checks.ts";
import { quote } from "../base/errors.ts";
import type { Layering } from "../catalog/types.ts";
import type { Skeleton } from "./skeleton.ts";

export type Mask = NonNullable<Layering["mask"]>;

interface Resolved extends Mask {
  readonly lanes: Uint8Array;
}

const resolved = new WeakMap<Skeleton, WeakMap<Mask, Resolved>>();

/** For each group of slots, one bit for each lane that is inside the mask. */
export function maskLanes(mask: Mask, skeleton: Skeleton): Uint8Array {
  let masks = resolved.get(skeleton);
  if (masks === undefined) {
    masks = new WeakMap();
    resolved.set(skeleton, masks);
  }
  let known = masks.get(mask);
  // A mask in a layer built by hand may have been edited since.
  if (known === undefined || !sameNames(known.include, mask.include) || !sameNames(known.exclude, mask.exclude)) {
    checkNames(mask);
    known = { include: mask.include?.slice(), exclude: mask.exclude?.slice(), lanes: resolve(mask, skeleton) };
    masks.set(mask, known);
  }
  return known.lanes;
}

/** `lanes` are from `maskLanes`, or undefined for no mask. */
export function isInMask(lanes: Uint8Array | undefined, slot: number): boolean {
  return lanes === undefined || (lanes[slot >> 2] & (1 << (slot & 3))) !== 0;
}

/** Names the joints of the mask that the skeleton lacks, each with the nearest that it has. */
export function maskProblem(mask: Mask, skeleton: Skeleton): string | undefined {
  checkNames(mask);
  const { include = [], exclude = [] } = mask;
  const unknown = [...new Set([...include, ...exclude])].filter((name) => skeleton.find(name).length === 0);
  if (unknown.length === 0) return undefined;
  const sentences = unknown
    .slice(0, 3)
    .map((name) => `The mask names ${quote(name)}, which is no joint of the skeleton.${skeleton.suggest(name)}`);
  if (unknown.length > sentences.length) sentences.push(`${unknown.length - sentences.length} more are unknown.`);
  return sentences.join(" ");
}

function checkNames(mask: Mask): void {
  for (const list of ["include", "exclude"] as const) {
    const names: unknown = mask[list];
    if (names === undefined || (Array.isArray(names) && names.every((name) => typeof name === "string"))) continue;
    throw badArgument(`mask.${list}`, "an array of names", names);
  }
}

function resolve({ include, exclude = [] }: Mask, skeleton: Skeleton): Uint8Array {
  const included = include && withDescendants(include, skeleton);
  const excluded = withDescendants(exclude, skeleton);
  const lanes = new Uint8Array(skeleton.groups);
  skeleton.slots.forEach((slot, node) => {
    if ((!included || included[node]) && !excluded[node]) lanes[slot >> 2] |= 1 << (slot & 3);
  });
  return lanes;
}

function withDescendants(names: readonly string[], skeleton: Skeleton): Uint8Array {
  const { order, parents } = skeleton;
  const inside = new Uint8Array(parents.length);
  for (const name of names) for (const node of skeleton.find(name)) inside[node] = 1;
  for (const node of order) if (parents[node] >= 0) inside[node] |= inside[parents[node]];
  return inside;
}

function sameNames(a: readonly string[] | undefined, b: readonly string[] | undefined): boolean {
  if (a === undefined || b === undefined) return a === b;
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}
