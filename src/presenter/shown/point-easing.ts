import type { PlaybackRecord, PointRamp } from "../../playback/record.ts";
import { pointAt } from "../../playback/timeline.ts";
import type { Moment } from "./easing.ts";

/** A little longer than the time between two points that an authority sends of a moving blend or target. */
export const POINT_EASE = 0.25;
/** What the wire's rounding can give. */
const ROUNDING = 1e-4;

/** How far a shown blend point, or a control's target, is from the timeline's after late news, on its way to 0. */
export interface PointEasing {
  readonly offset: readonly number[];
  readonly endsAt: number;
}

/** A playback has at most one of the two. */
export function pointRampOf(record: PlaybackRecord): PointRamp | undefined {
  return record.blend ?? record.target;
}

export function easedPoint(
  ramp: PointRamp,
  at: number,
  easing: PointEasing | undefined,
  now: number,
): readonly number[] {
  const point = pointAt(ramp, at);
  if (!easing) return point;
  const share = Math.max(0, easing.endsAt - now) / POINT_EASE;
  const eased = point.slice();
  for (let axis = 0; axis < eased.length; axis++) eased[axis] += easing.offset[axis] * share;
  return eased;
}

/** The easing that keeps the shown point where it is when news replaces `before` by `after`. */
export function easePoint(
  easing: PointEasing | undefined,
  before: Moment,
  after: Moment,
  now: number,
): PointEasing | undefined {
  const old = pointRampOf(before.record);
  const fresh = pointRampOf(after.record);
  if (!old || !fresh) return easing;
  const was = pointAt(old, before.at);
  const is = pointAt(fresh, after.at);
  if (is.every((coordinate, axis) => Math.abs(coordinate - was[axis]) < ROUNDING)) return easing;
  const offset = easedPoint(old, before.at, easing, now).map((shown, axis) => shown - is[axis]);
  return { offset, endsAt: now + POINT_EASE };
}
