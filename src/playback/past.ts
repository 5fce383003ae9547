import type { PlaybackRecord } from "./record.ts";

/** More changes than this within the history, and the oldest are forgotten early. */
const PAST_RECORDS = 512;

/** Drops the records that no longer held at `before`. `past` is oldest first, and `present` follows it. */
export function forgetPast(past: PlaybackRecord[], present: PlaybackRecord, before: number): void {
  while (past.length > PAST_RECORDS || (past.length > 0 && (past[1] ?? present).changedAt < before)) past.shift();
}
