// What the edits share: a clip with its rig, and the making of new channels.
import type { ChannelData, SkeletonData } from "../../pose/data.ts";

/** A clip's keys, and the skeleton that they were made for. */
export interface RiggedClip {
  readonly name: string;
  readonly duration: number;
  readonly channels: readonly ChannelData[];
  readonly rest: SkeletonData;
}

/**
 * Drops the digits in which JavaScript engines' sines differ. A clip's version is a hash of its keys, and a browser
 * must work out the same one as the server.
 */
export function portable(value: number, decimals = 8): number {
  const unit = Number(`1e${decimals}`);
  return Math.round(value * unit) / unit + 0;
}

export function portableKeys(values: ArrayLike<number>): Float32Array {
  return Float32Array.from(values, (value) => portable(value));
}
