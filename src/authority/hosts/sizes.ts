import { utf8Length } from "../../base/names.ts";
import type { Intent, PlaybackRecord, Records } from "../../playback/record.ts";

/** A record's numbers take about 30 bytes on the wire, and under twice this many when each is as long as it can be. */
const RECORD_BYTES = 112;
/** A short name takes more memory than its letters say. */
const NAME_BYTES = 8;

const textBytesOfIntents = new WeakMap<Intent, number>();

/** What a record costs, on the wire and in memory. An estimate that follows every text in it. */
export function bytesOf({ intent, pauses }: PlaybackRecord): number {
  let bytes = RECORD_BYTES + (intent.mask || intent.track.length > 16 ? textBytesOf(intent) : intent.track.length);
  for (const { reason } of pauses) bytes += utf8Length(reason) + NAME_BYTES;
  return bytes;
}

export function totalBytes(records: Records): number {
  let bytes = 0;
  for (const record of records) bytes += bytesOf(record);
  return bytes;
}

function textBytesOf(intent: Intent): number {
  let bytes = textBytesOfIntents.get(intent);
  if (bytes === undefined) {
    const { track, mask = {} } = intent;
    const joints = (mask.include?.length ?? 0) + (mask.exclude?.length ?? 0);
    bytes = utf8Length(track + JSON.stringify(mask)) + joints * NAME_BYTES;
    textBytesOfIntents.set(intent, bytes);
  }
  return bytes;
}
