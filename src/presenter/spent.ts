import { type PlaybackRecord, wasCutShort } from "../playback/record.ts";
import { nominalRate, positionAt } from "../playback/timeline.ts";
import type { Moment } from "./easing.ts";

/** A picture that had run out when news moved its timeline back. Showing its last moments again would be a rewind. */
export interface Spent {
  /** The record that the news brought. */
  readonly record: PlaybackRecord;
  /** When that gets to where the picture ran out, on the replica's clock. */
  readonly until: number;
}

export function spentBy(before: Moment, { record, at }: Moment, isAnswer: boolean, now: number): Spent | undefined {
  const was = before.record;
  const isSameFade = wasCutShort(was) && wasCutShort(record) && was.weight.over === record.weight.over;
  if (was.phase !== "done" || !(isSameFade || (isAnswer && was.cause === "ended"))) return undefined;
  const rate = isSameFade ? 0 : nominalRate(record);
  return { record, until: rate === 0 ? -Infinity : now + (positionAt(was, before.at) - positionAt(record, at)) / rate };
}

/** False once the playback has anything to show that was not shown before. */
export function staysSpent({ record: spent, until }: Spent, record: PlaybackRecord, now: number): boolean {
  const runsAsBefore = spent.leg.index === record.leg.index && spent.speed === record.speed;
  if (record.cause !== undefined) return runsAsBefore;
  return runsAsBefore && record.pauses.length === 0 && record.phase !== "holding" && now < until;
}
