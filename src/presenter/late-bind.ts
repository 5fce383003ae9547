import type { PlaybackRecord } from "../playback/record.ts";
import { hasEnded, wasCutShort } from "../playback/record.ts";
import { ageAt } from "../playback/timeline.ts";

/** What a replica has known of a playback that it has not shown yet. */
export interface Acquaintance {
  /** It was known while it still took commands. */
  wasLive: boolean;
  /** It cannot be missed: it is the clone of one that was shown, or only a paused picture kept it out. */
  isInTime: boolean;
  /** It was not under way when the replica came, and no stop or newer play has withdrawn it. */
  mayReplay: boolean;
}

/** "inTime" and "joinLate" both show it at its logical position, unless it is done. */
export type LateVerdict = "unseen" | "inTime" | "joinLate" | "replay" | "expire";

/** What becomes of a playback that could first be shown at `at`. */
export function lateVerdict(
  record: PlaybackRecord,
  at: number,
  known: Readonly<Acquaintance>,
  replayWait: number,
): LateVerdict {
  if (staysUnseen(record, known)) return "unseen";
  if (known.isInTime || !isMissed(record, at)) return "inTime";
  if (record.intent.lateBind === "expireIfMissed") return "expire";
  return known.mayReplay && isWorthReplaying(record, at, replayWait) ? "replay" : "joinLate";
}

/** A playback that was stopped or superseded before it was ever shown must not appear for its fade. */
export function staysUnseen(record: PlaybackRecord, known: Readonly<Acquaintance>): boolean {
  return record.withdrawn || (known.wasLive && wasCutShort(record));
}

/** Whether a playback that is first shown at `at` comes too late, so that its policy decides. */
function isMissed(record: PlaybackRecord, at: number): boolean {
  // A held pose ends at its start, and is no less there to be seen for that.
  const hasRunOut = hasEnded(record) && !(record.phase === "holding" && record.intent.pin.isPose);
  return hasRunOut || ageAt(record, at) > record.intent.missedAfter;
}

/** Whether a missed playback may still be shown from its start. */
function isWorthReplaying(record: PlaybackRecord, at: number, replayWait: number): boolean {
  const { lateBind, cycles, speed } = record.intent;
  if (lateBind !== "replayOnce" || cycles === Infinity || record.backwards !== speed < 0) return false;
  // An end that lies far ahead is on a clock that a restore has put back since.
  const isRecent = !hasEnded(record) || Math.abs(at - record.anchor) <= replayWait;
  return !record.withdrawn && !wasCutShort(record) && isRecent;
}
