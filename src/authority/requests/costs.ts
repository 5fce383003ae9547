import type { Command } from "../../playback/commands.ts";
import { hasEnded, isLive, type PlaybackRecord, type Records } from "../../playback/record.ts";
import { edgesOf, nominalRate } from "../../playback/timeline.ts";
import { recordOf } from "../../playback/track.ts";
import type { RoomHost } from "../hosts/room-host.ts";
import { bytesOf } from "../hosts/sizes.ts";

// The price list of a client's requests. Work is in units of about a microsecond.

/** A change reaches the past by as much as it is dated back, and again by an observer's delay. In seconds. */
const LATE_NEWS = 0.5;

/** What a client's playbacks cost for as long as they are there. */
export interface Load {
  readonly bytes: number;
  /** In the next second, on the machine that has most. */
  readonly events: number;
}

/** Reading and checking a request, whatever comes of it. */
export function workToRead(bytes: number): number {
  return 10 + bytes / 8;
}

/** The reducer and the rules look at every record of the host, and for some of them at every other. */
export function workOnHost({ records, clock, republishedBytes }: RoomHost): number {
  const count = records.length;
  // A paused host keeps a copy of its layers for each command.
  const perRecord = clock.frozenAt === undefined ? 2 : 16;
  return count * perRecord + count ** 2 / 128 + republishedBytes / 4;
}

/** What a new playback adds: its memory in the history, and for a guarded one the look ahead to its start. */
export function workToStart(record: PlaybackRecord, records: Records): number {
  const looksAhead = record.phase === "scheduled" && record.intent.pin.guarded;
  const steps = looksAhead ? records.filter(({ phase }) => phase !== "done").length : 0;
  return bytesOf(record) / 4 + (steps * records.length) / 2;
}

/** Judging a claim once. */
export function workToJudge(pastRecords: number): number {
  return 2 + pastRecords / 8;
}

/** Leaves out the game's own playbacks, as far as a client cannot have changed them. */
export function loadOf(records: Records): Load {
  let [bytes, events] = [0, 0];
  for (const record of records) {
    const { intent, pauses } = record;
    if (intent.byClient || pauses.some(({ byClient }) => byClient)) bytes += bytesOf(record);
    if (!intent.byClient && !record.blend && record.speed === intent.speed) continue;
    // Its end is an event too, and one command can end a whole queue.
    if (isLive(record)) events++;
    events += Math.min(eventRate(record), eventsInAll(record));
  }
  return { bytes, events };
}

/** The events that a command causes on top of the steady load: by a jump, by being late, and by being over soon. */
export function suddenEvents(command: Command, before: Records, after: Records): number {
  const [old, record] = [recordOf(before, command.epoch), recordOf(after, command.epoch)];
  if (!record) return 0;
  const [rate, inAll] = [eventRate(record), eventsInAll(record)];
  const isFreshRun = old?.leg !== record.leg || old.blend?.part !== record.blend?.part;
  const isResumed = old !== undefined && old.pauses.length > record.pauses.length;
  const addedRate = isFreshRun || isResumed ? rate : Math.max(0, rate - eventRate(old));
  // One that is over within a second soon leaves the steady load, and another can take its place.
  const passing = Math.min(inAll, inAll < rate ? addedRate : addedRate * LATE_NEWS);
  if (!isFreshRun) return passing;
  const met = edgesOf(record, record.cycle).filter(
    ({ placed }) => placed.time <= record.time && record.time <= placed.until,
  );
  return passing + met.length;
}

/** Markers, window edges and cycles in a second, were it running. One that fades out passes only cycles. */
function eventRate(record: PlaybackRecord): number {
  const { pin } = record.intent;
  if (record.phase === "done" || pin.isPose || (hasEnded(record) && !isLive(record))) return 0;
  return (Math.abs(nominalRate(record)) / pin.duration) * (edgeCount(record) + 1);
}

function eventsInAll(record: PlaybackRecord): number {
  return record.intent.cycles * (edgeCount(record) + 1) - 1;
}

function edgeCount(record: PlaybackRecord): number {
  return isLive(record) ? edgesOf(record, 0).length : 0;
}
