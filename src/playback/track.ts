import type { Pin } from "../catalog/pin.ts";
import type { Intent } from "./record.ts";
import { isActive, type PlaybackRecord, type Records } from "./record.ts";

/** From the end, since commands are mostly for the newest. */
export function recordOf(records: Records, epoch: number): PlaybackRecord | undefined {
  for (let i = records.length - 1; i >= 0; i--) if (records[i].epoch === epoch) return records[i];
  return undefined;
}

export function activeOn(records: Records, track: string): PlaybackRecord | undefined {
  return records.find((record) => isActive(record) && record.intent.track === track);
}

export function followerOf(records: Records, { epoch }: PlaybackRecord): PlaybackRecord | undefined {
  for (let i = records.length - 1; i >= 0 && records[i].epoch > epoch; i--) {
    if (records[i].after === epoch && records[i].phase === "scheduled") return records[i];
  }
  return undefined;
}

/** The playback and all that is queued behind it. */
export function chainFrom(records: Records, first: PlaybackRecord | undefined): PlaybackRecord[] {
  const chain = [];
  for (let record = first; record; record = followerOf(records, record)) chain.push(record);
  return chain;
}

/** What a `queue` on the track would follow. Undefined when it would play at once. */
export function lastOn(records: Records, track: string): PlaybackRecord | undefined {
  let head = activeOn(records, track);
  for (const record of records) {
    const isDelayed = record.phase === "scheduled" && record.after === 0 && record.intent.track === track;
    if (isDelayed && (head?.phase !== "scheduled" || record.anchor >= head.anchor)) head = record;
  }
  return head?.phase === "holding" ? undefined : chainFrom(records, head).at(-1);
}

/** The last instant at which anything happened on the track. No command starts before it. */
export function lastChangeOn(records: Records, track: string): number {
  let last = -Infinity;
  for (const record of records) if (record.intent.track === track) last = Math.max(last, record.changedAt);
  return last;
}

/** A guarded playback that runs on another track, so that a client may not start this guarded one. */
export function guardedBeside(records: Records, { pin, track }: Intent): PlaybackRecord | undefined {
  if (!isExclusive(pin)) return undefined;
  return records.find(({ phase, intent }) => phase === "playing" && isExclusive(intent.pin) && intent.track !== track);
}

function isExclusive({ guarded, info }: Pin): boolean {
  return guarded && !info.clientMay?.includes("overlap");
}

const TOMBSTONES_PER_TRACK = 4;
const TOMBSTONES_PER_HOST = 128;
const LONGEST_REPLAY = 30;

export function mostRecords(limits: { tracksPerHost: number; scheduledPerTrack: number }): number {
  return limits.tracksPerHost * (limits.scheduledPerTrack * 2 + 5) + TOMBSTONES_PER_HOST;
}

/** For how long a replica may show it after waiting, and so may still need to hear of a stop. */
function replayLength({ intent: { lateBind, pin, cycles, speed }, cause, withdrawn }: PlaybackRecord): number {
  if (lateBind !== "replayOnce" || cause !== "ended" || withdrawn || cycles === Infinity) return 0;
  return Math.min(
    LONGEST_REPLAY,
    (Math.max(...pin.parts.map(({ duration }) => duration)) * cycles) / Math.abs(speed) || 0,
  );
}

/** Drops the tombstones from before `doneBefore`, and the oldest of too many. */
export function pruneTombstones(records: Records, doneBefore: number): Records {
  let kept = records;
  for (let i = 0; i < records.length; i++) {
    const record = records[i];
    if (record.doneAt !== undefined && record.doneAt + replayLength(record) <= doneBefore) kept = without(kept, record);
  }
  if (kept.length <= TOMBSTONES_PER_TRACK) return kept;
  for (const record of kept)
    if (newerTombstones(kept, record, true) >= TOMBSTONES_PER_TRACK) kept = without(kept, record);
  if (kept.length <= TOMBSTONES_PER_HOST) return kept;
  for (const record of kept)
    if (newerTombstones(kept, record, false) >= TOMBSTONES_PER_HOST) kept = without(kept, record);
  return kept;
}

/** How many became done after it. 0 for a playback that is not done. */
function newerTombstones(records: Records, { doneAt, epoch, intent }: PlaybackRecord, onItsTrack: boolean): number {
  let count = 0;
  for (let i = 0; doneAt !== undefined && i < records.length; i++) {
    const other = records[i];
    const isNewer = other.doneAt === doneAt ? other.epoch > epoch : (other.doneAt ?? -Infinity) > doneAt;
    if (isNewer && (!onItsTrack || other.intent.track === intent.track)) count++;
  }
  return count;
}

function without(records: Records, record: PlaybackRecord): Records {
  return records.toSpliced(records.indexOf(record), 1);
}
