import { isActive, type PlaybackRecord, type Records } from "./record.ts";

export function activeOn(records: Records, track: string): PlaybackRecord | undefined {
  return records.find((record) => isActive(record) && record.intent.track === track);
}

export function followerOf(records: Records, { epoch }: PlaybackRecord): PlaybackRecord | undefined {
  return records.find((record) => record.after === epoch && record.epoch > epoch && record.phase === "scheduled");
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

/** A guarded playback that runs on another track, so that a client may start none on this one. */
export function guardedBeside(records: Records, track: string): PlaybackRecord | undefined {
  return records.find(({ phase, intent }) => phase === "playing" && intent.pin.guarded && intent.track !== track);
}

export const TOMBSTONES_PER_TRACK = 4;
const TOMBSTONES_PER_HOST = 128;
const LONGEST_REPLAY = 30;

export function mostRecords(limits: { tracksPerHost: number; scheduledPerTrack: number }): number {
  return limits.tracksPerHost * (limits.scheduledPerTrack + 5) + TOMBSTONES_PER_HOST;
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
  const tombstones = records.filter((record) => record.doneAt !== undefined) as (PlaybackRecord & { doneAt: number })[];
  const isRecent = (record: (typeof tombstones)[number]) => record.doneAt + replayLength(record) > doneBefore;
  if (tombstones.length <= TOMBSTONES_PER_TRACK && tombstones.every(isRecent)) return records;
  const kept: PlaybackRecord[] = [];
  for (const record of tombstones.reverse().sort((a, b) => b.doneAt - a.doneAt)) {
    if (kept.length === TOMBSTONES_PER_HOST) break;
    if (!isRecent(record)) continue;
    const onTrack = kept.filter((other) => other.intent.track === record.intent.track);
    if (onTrack.length < TOMBSTONES_PER_TRACK) kept.push(record);
  }
  if (kept.length === tombstones.length) return records;
  return records.filter((record) => record.doneAt === undefined || kept.includes(record));
}
