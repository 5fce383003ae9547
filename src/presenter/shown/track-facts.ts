import type { Ramp } from "../../playback/record.ts";
import { hasFadedOut, isActive } from "../../playback/record.ts";
import { weightAt } from "../../playback/timeline.ts";
import type { Member } from "./member.ts";

// What a frame needs to know of the playbacks of one track.

/** The one that has the track, or else the last that had it. */
export function newestOf(track: readonly Member[]): Member | undefined {
  let newest: Member | undefined;
  for (const member of track) {
    const { record } = member.handle;
    if (member.status === "scheduled" || member.status === "over" || record.replaced) continue;
    if (!newest || isActive(record) || !isActive(newest.handle.record)) newest = member;
  }
  return newest;
}

/** The weight of one that gives way without ever being shown. What was on screen before it takes its place. */
export function unshownWeight({ status, record, timeline }: Member): number {
  return record.replaced && (status === "unseen" || status === "loading") ? weightAt(record, timeline.at) : 0;
}

/** What the track's weights add up to, shown or not. */
export function timelineSum(track: readonly Member[]): number {
  return track.reduce((sum, { record, timeline }) => sum + weightAt(record, timeline.at), 0);
}

/** Whether it has taken its track since the last frame, with no fade. */
export function cutsIn({ record, timeline: { lastRecord } }: Member): boolean {
  const hasJustStarted = record.phase !== "scheduled" && (lastRecord?.phase ?? "scheduled") === "scheduled";
  return hasJustStarted && !record.replaced && record.intent.fadeIn === 0;
}

/** Whether a stop or a setter with no fade, or an end with none, has come since the last frame. */
export function wasCut({ record, timeline: { lastRecord, isJoining } }: Member): boolean {
  if (!lastRecord) return isJoining;
  if (record.phase === "done") {
    // A fade that no command has touched was only lost sight of, as in a restore from an older save.
    const isCommanded =
      lastRecord.phase === "stopping" ? record.changedAt !== lastRecord.changedAt : lastRecord.phase !== "done";
    return isCommanded && !hasFadedOut(record) && record.cause !== undefined && !record.replaced;
  }
  return isActive(lastRecord) && record.weight.over === 0 && record.weight.to !== lastRecord.weight.to;
}

/** Whether the track is only crossfading to `newest` at full weight, which leaves the sum of its weights at 1. */
export function isPlainCrossfade(track: readonly Member[], newest: Member | undefined): boolean {
  if (newest?.status !== "showing" || !isActive(newest.record)) return false;
  const { from, to, over } = newest.record.weight;
  const fadesByItself = ({ record, status }: Member) =>
    record.phase === "stopping" && !record.tied && status === "showing";
  return to === 1 && (from === 0 || over === 0) && !track.some((member) => fadesByItself(member) || wasCut(member));
}

/** In weight a second: the steepest of the ramps that ran in the last `seconds`. */
export function steepestRamp(track: readonly Member[], seconds: number): number {
  let steepest = 0;
  for (const { record, timeline } of track) {
    const since = timeline.at - seconds;
    steepest = Math.max(steepest, slopeSince(record.weight, since), slopeSince(timeline.lastRecord?.weight, since));
  }
  return steepest;
}

function slopeSince(ramp: Ramp | undefined, since: number): number {
  return ramp && ramp.over > 0 && ramp.at + ramp.over > since ? Math.abs(ramp.to - ramp.from) / ramp.over : 0;
}
