import { isEndless } from "../playback/record.ts";
import { edgesOf, isMirrored, rateOf } from "../playback/timeline.ts";
import { Bend } from "./bend.ts";
import type { Course } from "./reused-layer.ts";
import { MARGIN } from "./reused-layer.ts";
import type { Member } from "./shown/member.ts";
import { POINT_EASE, pointRampOf } from "./shown/point-easing.ts";

const ORIGIN = [0, 0];

/** It keeps its bend, to use again. */
type Planned = Member & { bend: Bend | undefined };

/** Fills in how a playback goes on from where this frame has put it. With a span of 0, the next frame must put it too. */
export function planCourse(playback: Planned, now: number, course: Course): void {
  const { timeline, handle } = playback;
  const { placedBy: record, at, place, lead } = timeline;
  const { weight, intent } = record;
  const runs = handle.owner.clock.frozenAt === undefined;
  const isShowing = playback.status === "showing";
  const ownRate = runs && record.doneAt === undefined ? rateOf(record) : 0;
  const leadRate = lead === 0 ? 0 : -Math.sign(lead) * timeline.leadSlope;
  const rate = ownRate + leadRate;
  const rampLeft = runs && isShowing && weight.over > 0 ? weight.at + weight.over - at : 0;
  course.base = handle.owner.timeBase;
  course.rate = isMirrored(record, place.cycle) ? -rate : rate;
  course.weight = isShowing ? timeline.weight : 0;
  course.weightRate = rampLeft > 0 ? (weight.to - weight.from) / weight.over : 0;
  course.span = 0;
  course.loop = course.bend = undefined;

  const isAheadOfClock = runs && (at < record.anchor || rampLeft > weight.over + MARGIN);
  // A lead that wears off against the playback's direction, or from beyond the clip's end, makes no line to the next marker.
  const isCrooked = lead !== 0 && !(rate * ownRate > 0 && place.time > 0 && place.time < intent.pin.duration);
  // A prediction must know where it stood when the answer comes.
  if (handle.predicted || timeline.needsPlacing || isAheadOfClock || isCrooked) return;
  if (!planBend(playback, now, runs, course)) return;
  course.span = rampLeft > 0 ? rampLeft - MARGIN : Infinity;
  if (leadRate !== 0) course.span = Math.min(course.span, -lead / leadRate);
  if (rate === 0) return;
  course.span = Math.min(course.span, (timeline.markers.nextEdge(record, place) - place.time) / rate - MARGIN);
  const isPlainLoop = isEndless(record) && !intent.pingPong && !intent.pin.info.sync && edgesOf(record, 0).length === 0;
  if (rampLeft <= 0 && isPlainLoop && !course.bend) course.loop = timeline.markers;
}

/** Gives the course a bend, if it needs one. False when a bend cannot follow what moves. */
function planBend(playback: Planned, now: number, runs: boolean, course: Course): boolean {
  const { timeline, catchUp, record } = playback;
  const { at, point, pointEasing, lead } = timeline;
  const ramp = pointRampOf(record);
  const rampLeft = ramp && runs && ramp.over > 0 ? ramp.at + ramp.over - at : 0;
  if (!(rampLeft > 0 || pointEasing || catchUp || lead !== 0)) return true;
  // A control's layer has a new target on each frame while that moves.
  if ((record.target && (rampLeft > 0 || pointEasing)) || rampLeft > (ramp?.over ?? 0)) return false;
  playback.bend ??= new Bend();
  const { bend } = playback;
  course.bend = bend;
  bend.start(now);
  if (catchUp) bend.setCatchUp(catchUp);
  if (!record.blend || !point) return true;
  bend.setBlend(record.intent.pin.weightsAt, point);
  if (rampLeft > 0) bend.movePoint(record.blend.from, record.blend.to, record.blend.over, rampLeft);
  if (pointEasing) bend.movePoint(pointEasing.offset, ORIGIN, POINT_EASE, pointEasing.endsAt - now);
  return true;
}
