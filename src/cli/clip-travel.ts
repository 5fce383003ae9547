// What `playhead inspect` says of root motion.
import { PlayheadError } from "../base/errors.ts";
import type { ClipInfo, TravelKey } from "../catalog/types.ts";
import { parseClipFile } from "../files/clip-file.ts";
import type { ModelData } from "../files/model.ts";
import { budget, resolveReading } from "../files/reading.ts";
import type { RiggedClip } from "../gltf/edits/keys.ts";
import { withTravel } from "../gltf/edits/onto-model.ts";
import { sizeOf } from "../gltf/edits/rig-motion.ts";
import type { Motion } from "../playback/motion.ts";
import type { SkeletonData } from "../pose/data.ts";
import { skeletonOf } from "../pose/skeleton.ts";

/** A clip that ends nearer to its start than this share of the character's size only shifts its weight. */
const LEAST_TRAVEL = 0.1;
const SEARCH_BYTES = 64 * 2 ** 20;

export interface ClipTravel extends Motion {
  /** False if the travel is still in the keys, so that the mesh leaves its place and jumps back. */
  marked: boolean;
}

/** Where one cycle ends. Undefined for a clip that has no `rootMotion` and stays in place. */
export function travelOf(clip: ClipInfo, { content, rests, skeleton }: ModelData): ClipTravel | undefined {
  if (clip.travel) return { ...endOf(clip.travel), marked: true };
  const keys = { ...parseClipFile(content.get(clip.version) as Uint8Array), rest: rests.get(clip.version) ?? skeleton };
  const travel = findTravel(keys, skeleton);
  const end = travel && endOf(travel);
  const goesFar = end && Math.hypot(end.x, end.z) > LEAST_TRAVEL * sizeOf(skeletonOf(skeleton));
  return goesFar ? { ...end, marked: false } : undefined;
}

export function describeTravel({ x, y, z, yaw, marked }: ClipTravel): string {
  const way = `travels [${[x, y, z].map((each) => +each.toFixed(3)).join(", ")}]`;
  const turn = yaw === 0 ? "" : ` and turns ${Math.round((yaw * 180) / Math.PI)}°`;
  return way + turn + (marked ? "" : ', but is not marked with "rootMotion"');
}

/** Undefined too for a rig so deep that the search would take minutes, as this is only a hint. */
function findTravel(clip: RiggedClip, model: SkeletonData): TravelKey[] | undefined {
  try {
    return withTravel(clip, model, {}, budget("the search for travel", resolveReading({}, SEARCH_BYTES)))?.travel;
  } catch (error) {
    if (error instanceof PlayheadError && error.code === "limit") return undefined;
    throw error;
  }
}

function endOf(travel: readonly TravelKey[]): Motion {
  const [, x, y, z, yaw] = travel[travel.length - 1];
  return { x, y, z, yaw };
}
