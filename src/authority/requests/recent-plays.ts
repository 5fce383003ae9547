import { hasEnded, isActive, type PlaybackRecord } from "../../playback/record.ts";
import { edgesOf, instantOf, placeAt, rateOf } from "../../playback/timeline.ts";
import type { RoomHandle } from "../hosts/room-handle.ts";
import type { RoomHost } from "../hosts/room-host.ts";
import { LONGEST_WAIT } from "../settings.ts";
import type { RecentPlay, TimeSpan } from "../types.ts";

// A track's recent past, as `authorize` is told it. Instants are on the host's clock.

/** Those that have started come first, in the order of their starts. One that was cancelled before is left out. */
export function recentPlays(host: RoomHost, track: string): RecentPlay[] {
  const now = host.catchUp();
  const startOf = ({ startedAt }: RoomHandle) => startedAt ?? Infinity;
  return host
    .recentHandles()
    .filter(({ record, startedAt }) => record.intent.track === track && (startedAt !== undefined || isWaiting(record)))
    .sort((a, b) => startOf(a) - startOf(b) || a.record.epoch - b.record.epoch)
    .map((handle) => describe(handle, now));
}

function isWaiting({ phase }: PlaybackRecord): boolean {
  return phase === "scheduled";
}

function describe(handle: RoomHandle, now: number): RecentPlay {
  const { record, startedAt, cutAt } = handle;
  const { byClient, run } = record.intent;
  const hasLeft = !isActive(record) && !isWaiting(record);
  return {
    playback: handle,
    command: handle.isQueued ? "queue" : "play",
    byClient,
    // A save does not hold the lateness, so after a restore it may be any.
    lateBy: byClient && run !== handle.owner.context.run ? LONGEST_WAIT : handle.lateBy,
    startedAt,
    leftAt: hasLeft ? (cutAt ?? record.anchor) : undefined,
    ended: hasLeft && hasEnded(record),
    stopped: handle.wasStopped,
    windows: (name) => windowSpans(handle, name, now),
  };
}

function windowSpans(handle: RoomHandle, name: string, now: number): TimeSpan[] {
  const since = Math.max(now - handle.owner.context.history.keptFor, handle.startedAt ?? Infinity);
  const history = handle.history();
  return history.flatMap((record, i) => {
    const from = Math.max(since, record.changedAt);
    const until = history[i + 1]?.changedAt ?? now;
    return isActive(record) && from <= until ? spansUnder(record, name, { from, until }) : [];
  });
}

/** When the window was open within `period`, for all of which `record` held. */
function spansUnder(record: PlaybackRecord, name: string, period: TimeSpan): TimeSpan[] {
  const [first, last] = [placeAt(record, period.from), placeAt(record, period.until)];
  const spans: TimeSpan[] = [];
  for (let cycle = Math.min(first.cycle, last.cycle); cycle <= Math.max(first.cycle, last.cycle); cycle++) {
    for (const { placed, isFarEnd } of edgesOf(record, cycle)) {
      if (!isFarEnd || placed.marker.name !== name) continue;
      if (rateOf(record) === 0) {
        if (placed.time <= first.time && first.time <= placed.until) spans.push(period);
        continue;
      }
      const edges = [instantOf(record, cycle, placed.time), instantOf(record, cycle, placed.until)];
      const from = Math.max(period.from, Math.min(...edges));
      const until = Math.min(period.until, Math.max(...edges));
      if (from <= until) spans.push({ from, until });
    }
  }
  return spans;
}
