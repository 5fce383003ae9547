import { hasEnded, type PlaybackRecord, wasCutShort } from "../playback/record.ts";
import { ageAt } from "../playback/timeline.ts";

/** Whether a playback that is first shown at `at` comes too late, so that its policy decides. */
export function isMissed(record: PlaybackRecord, at: number): boolean {
  // A held pose ends at its start, and is no less there to be seen for that.
  const hasRunOut = hasEnded(record) && !(record.phase === "holding" && record.intent.pin.isPose);
  return hasRunOut || ageAt(record, at) > record.intent.missedAfter;
}

/** Whether a missed playback may still be shown from its start. */
export function mayReplay(record: PlaybackRecord, at: number, replayWait: number): boolean {
  const { lateBind, cycles, speed } = record.intent;
  if (lateBind !== "replayOnce" || cycles === Infinity || record.backwards !== speed < 0) return false;
  // An end that lies far ahead is on a clock that a restore has put back since.
  const isRecent = !hasEnded(record) || Math.abs(at - record.anchor) <= replayWait;
  return !record.withdrawn && !wasCutShort(record) && isRecent;
}
