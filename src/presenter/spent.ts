import { hasEnded, type PlaybackRecord, wasCutShort } from "../playback/record.ts";
import { positionAt } from "../playback/timeline.ts";
import type { Moment } from "./easing.ts";

/** A picture that had run out when news moved its timeline back. Showing its last moments again would be a rewind. */
export interface Spent {
  /** The record that the news brought. */
  readonly record: PlaybackRecord;
  /** Where the picture ran out. */
  readonly position: number;
}

export function spentBy({ record: was, at }: Moment, record: PlaybackRecord, isAnswer: boolean): Spent | undefined {
  const isSpent = was.phase === "done" && (isSameFade(was, record) || (isAnswer && was.cause === "ended"));
  return isSpent ? { record, position: positionAt(was, at) } : undefined;
}

/** False once the playback has anything to show that was not shown before. */
export function staysSpent({ record: spent, position }: Spent, record: PlaybackRecord, at: number): boolean {
  if (wasCutShort(spent)) return isSameFade(spent, record);
  const runsAsBefore =
    spent.leg.index === record.leg.index && spent.speed === record.speed && record.pauses.length === 0;
  const isBehind = (position - positionAt(record, at)) * (record.backwards ? -1 : 1) > 0;
  return runsAsBefore && record.phase !== "holding" && (isBehind || hasEnded(record));
}

function isSameFade(a: PlaybackRecord, b: PlaybackRecord): boolean {
  return wasCutShort(a) && wasCutShort(b) && a.weight.over === b.weight.over;
}
