import { type PlaybackRecord, revised } from "../playback/record.ts";

// A save holds records in the wire's encoding, which differs from a record in memory in these two ways.

/** The wire leaves out when a record began to hold and when it became done, so a save stores those beside it. */
export function withInstants(record: PlaybackRecord, changedAt: number, doneAt: number | undefined): PlaybackRecord {
  return revised(record, { changedAt, doneAt });
}

/** On the wire a done record has a cause. One that ended with its host has none, and is written as stopped. */
export function withCause(record: PlaybackRecord): PlaybackRecord {
  return revised(record, { cause: record.cause ?? "stopped" });
}
