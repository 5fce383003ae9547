import { hostTime } from "../../playback/host-clock.ts";
import type { PlaybackRecord } from "../../playback/record.ts";
import { hasFadedOut, inEpochOrder, NONE, revised, steadyRamp } from "../../playback/record.ts";
import { stillFading } from "../../playback/revisions.ts";
import { recordOf } from "../../playback/track.ts";
import { travelUntil, UNTRAVELLED } from "../../playback/travel.ts";
import type { ContentCoordinator } from "../../presenter/content/coordinator.ts";
import { ContentLease } from "../../presenter/content/lease.ts";
import type { HostSnapshot } from "./host-snapshot.ts";

/** One part of a snapshot, or anything else that waits for the view to reach an instant. */
interface Change {
  /** On the authority's clock. */
  readonly dueAt: number;
  /** What it changes: a playback's epoch, or a field of the snapshot. */
  readonly subject?: number | keyof HostSnapshot;
  /** Keeps a new playback's download going. */
  readonly lease?: ContentLease<unknown>;
  apply?(snapshot: HostSnapshot): HostSnapshot;
  act?(): void;
}

/** Changes come once a tick, so only a hostile authority gets this far. The oldest are then shown early. */
const MOST_CHANGES = 4096;
/** Instants that the wire's rounding may have parted. */
const SAME_INSTANT = 3e-5;

/**
 * Holds one host's news until its view delay has passed. A snapshot is taken apart, since a tick brings changes of
 * different instants, and each is shown at its own.
 */
export class DelayedNews<Content> {
  /** In the order in which they are due. */
  #changes: Change[] = [];
  readonly #content: ContentCoordinator<Content>;

  constructor(content: ContentCoordinator<Content>) {
    this.#content = content;
  }

  get size(): number {
    return this.#changes.length;
  }

  /** When the next change is due, on the authority's clock. */
  get nextAt(): number {
    return this.size > MOST_CHANGES ? -Infinity : (this.#changes[0]?.dueAt ?? Infinity);
  }

  /** Holds what `after`, which was sent at `sentAt`, changes of `before`. */
  add(before: HostSnapshot, after: HostSnapshot, sentAt: number): void {
    // An owner's news goes whole, with the answers that it came with.
    const dated = (at: number | undefined) => (at === undefined || after.isOwned ? sentAt : Math.min(at, sentAt));
    const { clock, odometer, records } = after;
    // Under a paused clock all changes have one instant, which so says nothing.
    const dueAt = (at: number | undefined) =>
      dated(at !== undefined && at < (clock.frozenAt ?? Infinity) - SAME_INSTANT ? at + clock.lag : undefined);
    if (clock.lag !== before.clock.lag || clock.frozenAt !== before.clock.frozenAt) {
      const frozenAt = clock.frozenAt ?? before.clock.frozenAt;
      const at = dated(frozenAt === undefined ? undefined : frozenAt + clock.lag);
      this.#hold({ dueAt: at, subject: "clock", apply: (snapshot) => ({ ...snapshot, clock }) });
    }
    const odometerAt = odometer === before.odometer ? -Infinity : dueAt(odometer.at);
    if (odometer !== before.odometer) {
      this.#hold({ dueAt: odometerAt, subject: "odometer", apply: (snapshot) => ({ ...snapshot, odometer }) });
    }
    const holdRecord = (
      epoch: number,
      record: PlaybackRecord | undefined,
      at: number,
      lease?: ContentLease<unknown>,
    ) => {
      // A changed record tells nothing of the travel before its change, so the odometer must be read first.
      const apply = (snapshot: HostSnapshot) =>
        withRecord(at < odometerAt ? readAt(snapshot, at) : snapshot, epoch, record);
      this.#hold({ dueAt: at, subject: epoch, lease, apply });
    };
    const changed = records.filter((record) => !before.records.includes(record));
    const knownOf = ({ epoch, intent }: PlaybackRecord) =>
      before.records.find((known) => known.epoch === epoch && known.intent.run === intent.run);
    // A track's weights fit together only as of its last change, so all of a track's changes are due then.
    const lastChanges = new Map<string, number>();
    for (const record of changed) {
      const at = instantOfChange(knownOf(record), record);
      const { track } = record.intent;
      if (at !== undefined) lastChanges.set(track, Math.max(at, lastChanges.get(track) ?? at));
    }
    for (const record of changed) {
      const known = knownOf(record);
      const trackAt = lastChanges.get(record.intent.track);
      const fading = known?.phase === "done" ? undefined : stillFading(record);
      const lease =
        known || (record.phase === "done" && !fading) ? undefined : new ContentLease(this.#content, record.intent.pin);
      // A short fade, or one that a loss has hidden, comes as its tombstone alone.
      if (fading && trackAt !== undefined) holdRecord(record.epoch, fading, dueAt(trackAt));
      const at = fading ? Math.max(record.doneAt as number, trackAt ?? -Infinity) : trackAt;
      holdRecord(record.epoch, record, dueAt(at), lease as ContentLease<unknown> | undefined);
    }
    for (const { epoch } of before.records) if (!recordOf(records, epoch)) holdRecord(epoch, undefined, sentAt);
  }

  /** Runs `act` when the view reaches `dueAt`. */
  defer(dueAt: number, act: () => void): void {
    this.#hold({ dueAt, act });
  }

  /** Takes out the changes of the next instant. Returns `snapshot` with them, and what is to be done then. */
  takeNext(snapshot: HostSnapshot): { snapshot: HostSnapshot; acts: (() => void)[] } {
    const until = this.#changes[0].dueAt + SAME_INSTANT;
    const taken = this.#changes.splice(0, this.#changes.findLastIndex(({ dueAt }) => dueAt <= until) + 1);
    for (const { lease } of taken) lease?.release();
    return {
      snapshot: taken.reduce((changed, change) => change.apply?.(changed) ?? changed, snapshot),
      acts: taken.flatMap(({ act }) => act ?? []),
    };
  }

  #hold(change: Change): void {
    const { subject, dueAt } = change;
    // A command that was dated back has rewritten what its subject did since.
    const rewritten = this.#changes.filter(
      (other) => subject !== undefined && other.subject === subject && other.dueAt > dueAt,
    );
    const kept = this.#changes.map((other) =>
      rewritten.includes(other) ? { dueAt: other.dueAt, lease: other.lease } : other,
    );
    this.#changes = kept.toSpliced(kept.findLastIndex((other) => other.dueAt <= dueAt) + 1, 0, change);
  }
}

function withRecord(snapshot: HostSnapshot, epoch: number, record: PlaybackRecord | undefined): HostSnapshot {
  const others = snapshot.records.filter((other) => other.epoch !== epoch);
  return { ...snapshot, records: record ? inEpochOrder([...others, record]) : others };
}

/** With its odometer read on to `time`, on the authority's clock. */
function readAt(snapshot: HostSnapshot, time: number): HostSnapshot {
  return { ...snapshot, odometer: travelUntil(snapshot.odometer, snapshot.records, hostTime(snapshot.clock, time)) };
}

/** When `known` became `record`, the end of a fade aside, on the host's clock. Undefined where they do not tell. */
function instantOfChange(known: PlaybackRecord | undefined, record: PlaybackRecord): number | undefined {
  const isCut = record.phase === "done" && !hasFadedOut(record);
  // What a play has cut short does not record when. The play does.
  if (record.phase === "scheduled" || (isCut && record.replaced)) return undefined;
  const at = isCut ? (record.doneAt as number) : record.changedAt;
  return at > (known?.changedAt ?? -Infinity) + SAME_INSTANT && known?.phase !== "done" ? at : undefined;
}

/** What a host that comes into view shows at once: all but the plays that began after `viewTime`. */
export function firstShownOf(snapshot: HostSnapshot, viewTime: number, isJoin: boolean): HostSnapshot {
  const at = hostTime(snapshot.clock, viewTime);
  // A joiner knows nothing of how a playback was before its last change, and a frozen frame is better than none.
  const isYetToStart = (record: PlaybackRecord) =>
    record.anchor > at &&
    record.leg.index === 0 &&
    record.cycle === record.leg.cycle &&
    record.time === record.leg.time &&
    !record.cause;
  if (!isJoin) return { ...snapshot, records: NONE, odometer: UNTRAVELLED };
  const records = snapshot.records.flatMap((record) => {
    if (!isYetToStart(record)) return record;
    const before = snapshot.records.filter((other) => other.intent.track === record.intent.track && other.replaced);
    // What it took over from is gone already, so its first frame stands in, or the rest pose would show.
    const standsIn = before.length > 0 && before.every(({ phase }) => phase === "done");
    return standsIn ? revised(record, { weight: steadyRamp(record.weight.to) }) : [];
  });
  return { ...snapshot, records };
}
