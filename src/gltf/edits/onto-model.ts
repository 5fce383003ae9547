// Travel is in the model's space, though a clip may come from a file with other units, axes or proportions.
import { quote } from "../../base/errors.ts";
import type { TravelKey } from "../../catalog/types.ts";
import type { Spend } from "../../files/reading.ts";
import { Clip } from "../../pose/clip.ts";
import type { SkeletonData } from "../../pose/data.ts";
import { occurrences } from "../../pose/names.ts";
import { legLength } from "../../pose/rig/ground.ts";
import { invert, multiply, rotate, scale } from "../../pose/rig/math.ts";
import type { Link } from "../../pose/rig/source-motion.ts";
import { skeletonOf } from "../../pose/skeleton.ts";
import { portable, portableKeys, type RiggedClip } from "./keys.ts";
import { RigMotion } from "./rig-motion.ts";
import { decimalsFor, extractTravel, type RootMotionOptions } from "./root-motion.ts";

/** The clip in place, with its travel as `model` plays it. Undefined if no joint is named and none moves. */
export function withTravel(
  clip: RiggedClip,
  model: SkeletonData,
  options: RootMotionOptions,
  spend: Spend,
): (RiggedClip & { travel: TravelKey[] }) | undefined {
  const [rig, skeleton] = [skeletonOf(clip.rest), skeletonOf(model)];
  const fit = rig === skeleton ? undefined : new Clip(clip).fit(skeleton);
  const isByName = fit && !fit.misfit && fit.kind !== "retargeted";
  const motion = new RigMotion(isByName ? keyedFor(model, clip, fit.links()) : clip, spend);
  const inPlace = extractTravel(motion, options);
  if (!inPlace || fit?.kind !== "retargeted" || !rig.sourceBody || !skeleton.body)
    return inPlace && { ...motion.clip, ...inPlace };

  // Retargeting moves the hips by the ratio of the legs, so the feet keep to the ground only if the travel does too.
  const ratio = legLength(skeleton.body) / (legLength(rig.sourceBody) || 1);
  const turn = multiply(skeleton.body.facing, invert(rig.sourceBody.facing));
  const decimals = decimalsFor(motion.size * ratio);
  const travel = inPlace.travel.map(([time, x, y, z, yaw]): TravelKey => {
    const place = scale(rotate(turn, [x, y, z]), ratio).map((each) => portable(each, decimals));
    return [time, place[0], place[1], place[2], yaw];
  });
  return { ...clip, channels: inPlace.channels, travel };
}

/** As `withTravel`, for a clip that its user has marked with `rootMotion`. One that stays in place gets a warning. */
export function withRootMotion(
  clip: RiggedClip,
  model: SkeletonData,
  options: RootMotionOptions,
  spend: Spend,
  warnings: string[],
): RiggedClip & { travel: TravelKey[] } {
  const inPlace = withTravel(clip, model, options, spend);
  if (inPlace) return inPlace;
  warnings.push(`Clip ${quote(clip.name)} has rootMotion, but no joint moves along the ground.`);
  return { ...clip, travel: [[0, 0, 0, 0, 0]] };
}

function keyedFor(model: SkeletonData, clip: RiggedClip, links: readonly Link[]): RiggedClip {
  const occurrenceOf = occurrences(model);
  const channels = links.map(({ channel: { path, morph, interpolation, times, values }, node }) => {
    const target = { node: model.nodes[node].name, occurrence: occurrenceOf[node], path, morph };
    return { ...target, interpolation, times, values: portableKeys(values) };
  });
  return { ...clip, channels, rest: model };
}
