import { INSTANT } from "../../base/clock.ts";
import { isPlaceholder } from "../../catalog/pin.ts";
import { advance, applyNextChange, nextChangeAt } from "../../playback/advance.ts";
import type { Motion } from "../../playback/motion.ts";
import { inEpochOrder, NONE, type PlaybackRecord, type Records } from "../../playback/record.ts";
import { cutOff, unstarted, withOwnRamps } from "../../playback/revisions.ts";
import { followerOf, recordOf } from "../../playback/track.ts";
import type { EndReason } from "../../playback/types.ts";
import { pinKey } from "../../presenter/content/coordinator.ts";
import type { HostPresenter } from "../../presenter/host-presenter.ts";
import { LONGEST_HEAD_START, type NewsKind } from "../../presenter/shown/head-start.ts";
import type { RemoteRun } from "../link/remote-run.ts";
import type { HostState } from "../prediction/overlay.ts";
import type { HostSnapshot } from "./host-snapshot.ts";
import { PredictedTravel } from "./predicted-travel.ts";
import { ReplicaHandle, type ReplicaOwner } from "./replica-handle.ts";

/** News: what the authority has said, and the same with this replica's predictions on top. */
interface Rebuild {
  readonly snapshot: HostSnapshot | undefined;
  readonly overlaid: HostState;
  /** This instant, on the host's clock before the news and after it. */
  readonly wasAt: number;
  readonly at: number;
  readonly now: number;
  /** The estimate of the authority's clock has jumped, as after a sleep. */
  readonly isClockStep: boolean;
  /** After a join: the playbacks up to this epoch were under way before the replica came. */
  readonly joinedUpTo: number | undefined;
  /** The host has just come into view. */
  readonly enters: boolean;
  /** The host has just come into view with a past. */
  readonly hasPast: boolean;
}

/** A networked host's playbacks as they are believed to be, and their handles. Only the authority's word ends one. */
export class PredictedHost<Content> {
  records: Records = NONE;
  /** In the order of their epochs. A done one stays as long as its tombstone. */
  handles: readonly ReplicaHandle[] = NONE;
  /** When time next changes something, on the host's clock. */
  nextAt = Infinity;
  /** A tombstone up to this epoch that has no handle is one that was dealt with, or came before this replica did. */
  #newestKnown = 0;
  /** The run that counted those epochs. One that was restored from an older save counts them again. */
  #knownIn: RemoteRun | undefined;
  /** How playbacks left their tracks, by news that was replaced before a rebuild, as in a hidden tab. */
  #lastWords: Map<ReplicaHandle, PlaybackRecord> | undefined;
  readonly #travel = new PredictedTravel();
  readonly #owner: ReplicaOwner & { timeAt(now: number): number };
  readonly #presenter: HostPresenter<Content>;

  constructor(owner: ReplicaOwner & { timeAt(now: number): number }, presenter: HostPresenter<Content>) {
    this.#owner = owner;
    this.#presenter = presenter;
  }

  /** Runs the timeline on to `at`. */
  runTo(at: number): void {
    if (this.nextAt > at + INSTANT) return;
    for (let next = nextChangeAt(this.records); next <= at + INSTANT; next = nextChangeAt(this.records)) {
      this.moveTo(applyNextChange(this.records), next);
    }
    for (const { scanner, reason } of this.handles) if (!reason) scanner?.catchUp(at);
    this.#schedule();
  }

  /** Takes records that follow from the last ones at `at`: by time, or by a command given just now. */
  moveTo(records: Records, at: number): void {
    this.#travel.runTo(this.records, at);
    this.records = records;
    for (const handle of this.handles) {
      const record = recordOf(records, handle.record.epoch);
      if (record && record !== handle.record && !(handle.reason && record.phase !== "done")) handle.move(record, at);
    }
    this.#schedule();
  }

  /** A play that is sure to be refused is not in the records, and is not shown, unless the authority takes it after all. */
  addPrediction(handle: ReplicaHandle, at: number): void {
    this.handles = [...this.handles, handle];
    handle.begin(at, false);
    handle.show(this.#presenter, undefined);
    this.#schedule();
  }

  reject(handle: ReplicaHandle, reason: EndReason): void {
    handle.finish(reason, this.#owner.timeAt(this.#owner.context.clock.now()));
  }

  /** The travel since the last call. */
  takeTravel(at: number): Motion {
    return this.#travel.take(this.#owner.number === 0 ? undefined : this.records, at);
  }

  /** Newer news is about to replace `snapshot` unseen, and may have forgotten its tombstones. */
  keepLastWords(snapshot: HostSnapshot): void {
    for (const handle of this.handles) {
      const word = snapshot.records.find((each) => isOf(handle, each, snapshot));
      if (word?.cause) this.#lastWords = (this.#lastWords ?? new Map()).set(handle, word);
      else if (word) this.#lastWords?.delete(handle);
    }
  }

  /** Takes news: corrects the handles that it has, and makes one for each playback that is new. */
  rebuild(news: Rebuild): void {
    const { snapshot, at } = news;
    const before = advance(this.records, news.wasAt);
    const records = advance(this.#withOwnRamps(news, before), at);
    this.#travel.correct(news.overlaid, at);
    if (news.enters) this.#travel.enter(news.hasPast && !snapshot?.isWitnessed ? snapshot : undefined, at);
    const kept: ReplicaHandle[] = [];
    for (const handle of this.handles) {
      // Most of a busy host's handles are of tombstones, which news leaves as they are.
      if (handle.reason && snapshot?.records.includes(handle.record)) {
        kept.push(handle);
        continue;
      }
      const was = recordOf(before, handle.record.epoch) ?? handle.record;
      const record = records.find((each) => isOf(handle, each, snapshot));
      const word = snapshot?.records.find((each) => isOf(handle, each, snapshot));
      // A restored authority may play again what had ended since its save. The handle stays done, and a new one is made.
      if (handle.reason && word && word.phase !== "done") continue;
      if (record || (handle.predicted && !handle.reason)) kept.push(handle);
      if (handle.reason && record?.phase !== "done") continue;
      if (record) this.#correct(handle, was, record, news, records);
      else if (handle.predicted) this.#correct(handle, was, unstarted(handle.record), news, NONE);
      else this.#endUntold(handle, this.#lastWords?.get(handle) ?? was, news);
      if (word) handle.announce(word, at);
      handle.isAnswered = false;
    }
    const countsAgain = news.joinedUpTo !== undefined && snapshot?.run !== this.#knownIn;
    const newestKnown = Math.max(news.joinedUpTo ?? 0, countsAgain ? 0 : this.#newestKnown);
    if (countsAgain || news.enters) this.#knownIn = snapshot?.run;
    for (const word of snapshot?.records ?? NONE) {
      const isOld = word.phase === "done" && word.epoch <= newestKnown;
      if (isOld || kept.some((handle) => isOf(handle, word, snapshot))) continue;
      kept.push(this.#learn(word, recordOf(records, word.epoch) as PlaybackRecord, news));
    }
    this.#newestKnown = Math.max(newestKnown, snapshot?.records.at(-1)?.epoch ?? 0);
    this.#lastWords = undefined;
    this.records = records;
    this.handles = inEpochOrder(kept);
    this.#schedule();
  }

  endAll(reason: EndReason, at: number): void {
    this.#travel.leave(this.takeTravel(at));
    for (const handle of this.handles) handle.finish(reason, at);
    this.records = this.handles = NONE;
    this.nextAt = Infinity;
    this.#newestKnown = 0;
  }

  #withOwnRamps({ overlaid: { records }, snapshot }: Rebuild, before: Records): Records {
    // On a paused host the two ramps would never meet.
    if (snapshot?.clock.frozenAt !== undefined || !this.handles.some(({ hasMergedCalls }) => hasMergedCalls))
      return records;
    return records.map((record) => {
      const handle = this.handles.find((each) => each.hasMergedCalls && isOf(each, record, snapshot));
      const own = handle && recordOf(before, handle.record.epoch);
      return own ? withOwnRamps(record, own) : record;
    });
  }

  #correct(handle: ReplicaHandle, was: PlaybackRecord, record: PlaybackRecord, news: Rebuild, all: Records): void {
    const { wasAt, at, now } = news;
    if (record === handle.record && wasAt === at) return;
    // The answer that defers a queued playback is an answer to the one that had handed over to it, too.
    const next = was.cause === "ended" ? followerOf(all, record) : undefined;
    const isDeferred = (other: ReplicaHandle) =>
      other.epoch === next?.epoch && kindOf(other, next, all, at) === "deferred";
    const kind = next && this.handles.some(isDeferred) ? "answer" : kindOf(handle, record, all, at);
    // A prediction was timed by the old estimate of the clock, so its old record holds only at its last frame's time.
    if (news.isClockStep && kind !== "news") {
      handle.presenter?.correct(
        { record: handle.record, at: handle.presenter.timeline.at },
        { record, at },
        "news",
        now,
      );
    } else {
      handle.presenter?.correct({ record: was, at: wasAt }, { record, at }, kind, now);
    }
    handle.replace(record, at);
  }

  #learn(
    word: PlaybackRecord,
    record: PlaybackRecord,
    { snapshot, at, hasPast, joinedUpTo = 0 }: Rebuild,
  ): ReplicaHandle {
    const isJoin = word.epoch <= joinedUpTo;
    const handle = new ReplicaHandle(this.#owner, word);
    handle.identity = { run: word.intent.run, hostNumber: (snapshot as HostSnapshot).number, epoch: word.epoch };
    if (isJoin) handle.takeAsAnnounced();
    handle.record = record;
    handle.begin(at, isJoin);
    handle.show(this.#presenter, isJoin ? at : undefined);
    if (handle.presenter) handle.presenter.timeline.isJoining = hasPast;
    handle.announce(word, at);
    return handle;
  }

  /** Its tombstone is forgotten already, so why it ended must be read from what is left. */
  #endUntold(handle: ReplicaHandle, was: PlaybackRecord, { snapshot, wasAt }: Rebuild): void {
    if (handle.identity?.hostNumber !== snapshot?.number) {
      handle.finish("destroyed", wasAt);
      return;
    }
    const hasSuccessor = snapshot?.records.some(
      ({ epoch, intent }) => epoch > handle.epoch && intent.track === handle.track,
    );
    const cause = was.cause ?? (hasSuccessor ? "superseded" : "stopped");
    handle.announce(cutOff(was, wasAt, cause), wasAt);
  }

  #schedule(): void {
    this.nextAt = nextChangeAt(this.records);
    for (const { scanner, reason } of this.handles)
      if (scanner && !reason) this.nextAt = Math.min(this.nextAt, scanner.nextAt());
  }
}

function kindOf(handle: ReplicaHandle, record: PlaybackRecord, all: Records, at: number): NewsKind {
  if (!handle.isAnswered && !handle.predicted) return "news";
  const hasStarted = ({ epoch, phase }: PlaybackRecord) => epoch === record.epoch && phase !== "scheduled";
  const startsSoon = record.phase === "scheduled" && advance(all, at + LONGEST_HEAD_START).some(hasStarted);
  return startsSoon ? "deferred" : "answer";
}

function isOf(
  { identity, record: own }: ReplicaHandle,
  record: PlaybackRecord,
  snapshot: HostSnapshot | undefined,
): boolean {
  if (!identity) return record.epoch === own.epoch;
  if (record.epoch !== identity.epoch || record.intent.run !== identity.run) return false;
  // A playback keeps its pin for life, so one that an authority tells of with another is another playback.
  const [was, is] = [own.intent.pin, record.intent.pin];
  return snapshot?.number === identity.hostNumber && (was === is || isPlaceholder(was) || pinKey(was) === pinKey(is));
}
