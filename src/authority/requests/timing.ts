import { clamp } from "../../base/numbers.ts";
import { type Command, touchedBy, traitsOf } from "../../playback/commands.ts";
import { hostTime } from "../../playback/host-clock.ts";
import { type Intent, isEndless, type PlaybackRecord } from "../../playback/record.ts";
import { edgesOf, instantOf, lastPlace, placeAt, rateOf } from "../../playback/timeline.ts";
import { guardedBeside } from "../../playback/track.ts";
import type { RoomHost } from "../hosts/room-host.ts";
import { LONGEST_WAIT } from "../settings.ts";
import type { Asker, RequestContext } from "./context.ts";

// When a client's command takes effect. Instants are on the host's clock, unless a comment says otherwise.

/** Puts a cut clearly past a marker, whatever the rounding. */
const JUST_AFTER = 1e-5;

export interface Timing {
  readonly at: number;
  /** How much later that is than the client gave it. */
  readonly lateBy: number;
  /** The command would cut a playback short of a marker that its owner saw it pass, and must be tried again later. */
  readonly mustWait: boolean;
}

/** The times that a request comes with. */
export interface Dating {
  /** The client's word, on the authority's clock. */
  readonly givenAt: number;
  /** What `authorize` has asked it to wait for. */
  readonly notBefore: number;
}

/** `intent` is that of the command's playback. */
export function timingOf(
  room: RequestContext,
  asker: Asker,
  host: RoomHost,
  command: Command,
  intent: Intent,
  { givenAt, notBefore }: Dating,
): Timing {
  const now = room.clock.now();
  const current = host.catchUp(now);
  const { maxBackdate, backdateSlack, claimWindow } = room.settings;
  const reach = Math.min(maxBackdate, asker.delivery.sent.oneWayDelay + backdateSlack);
  const believed = hostTime(host.clock, clamp(givenAt, now - reach, now));
  let at = Math.max(believed, notBefore, lastSettled(host, intent.track, "intent" in command && intent.pin.guarded));
  const given = hostTime(host.clock, givenAt);
  let mustWait = command.type === "play" && awaitsRival(host, intent, given, current);
  if (traitsOf(command).mayPreventMarker && host.clock.frozenAt === undefined) {
    for (const record of touchedBy(host.records, command)) {
      if (!record.intent.pin.guarded || rateOf(record) === 0) continue;
      // A playback that started late had got further on its owner's screen: as far as it will have got by then here.
      const seenUntil = given + (host.handleOf(record.epoch)?.lateBy ?? 0);
      if (seenUntil <= current + claimWindow) at = Math.max(at, lastClaimable(record, at, seenUntil));
      mustWait ||= at > current || awaitsClaim(room, asker, host, record);
    }
  }
  return { at: Math.min(at, current), lateBy: Math.max(0, Math.min(at, current) - given), mustWait };
}

/** No command goes back across a pause, or across its track's last change, marker or claim. */
function lastSettled(host: RoomHost, track: string, isGuarded: boolean): number {
  let at = host.lastClockChange();
  for (const { record, scanner } of host.handles) {
    // Guarded clips count on every track, or taking turns between two tracks would let their hits overlap.
    const counts = record.intent.track === track || (isGuarded && record.intent.pin.guarded);
    if (counts) at = Math.max(at, record.changedAt, scanner?.firedAt ?? -Infinity);
  }
  return at;
}

/** Whether a guarded clip on another track had ended on its owner's screen, and soon will here. */
function awaitsRival(host: RoomHost, intent: Intent, given: number, current: number): boolean {
  const rival = guardedBeside(host.records, intent);
  if (!rival || isEndless(rival) || rateOf(rival) === 0 || host.clock.frozenAt !== undefined) return false;
  const { cycle, time } = lastPlace(rival);
  const lateBy = Math.min(host.handleOf(rival.epoch)?.lateBy ?? 0, LONGEST_WAIT);
  return instantOf(rival, cycle, time) <= Math.min(given, current) + lateBy + JUST_AFTER;
}

/** The last instant between the two at which the playback is on a claim marker, or -Infinity. */
function lastClaimable(record: PlaybackRecord, from: number, until: number): number {
  let last = -Infinity;
  if (until <= from + JUST_AFTER) return last;
  const end = placeAt(record, until).cycle;
  for (const cycle of new Set([placeAt(record, from).cycle, end])) {
    for (const { placed } of edgesOf(record, cycle)) {
      if (placed.marker.kind !== "claim") continue;
      const edges = [instantOf(record, cycle, placed.time), instantOf(record, cycle, placed.until)];
      if (Math.min(...edges) <= until) last = Math.max(last, Math.min(until, Math.max(...edges) + JUST_AFTER));
    }
  }
  return last;
}

/** Whether the client has claimed a marker that it saw the playback pass, and that is still ahead here. */
function awaitsClaim(room: RequestContext, { stream }: Asker, host: RoomHost, record: PlaybackRecord): boolean {
  return (room.waitingClaims.get(host) ?? []).some(({ asker, claim, placed, handle }) => {
    const wasSeen = record.backwards ? claim.time <= placed.until : claim.time >= placed.time;
    return asker.stream === stream && handle.record === record && wasSeen;
  });
}
