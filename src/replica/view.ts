import { INSTANT } from "../base/clock.ts";
import { isPlaceholder } from "../catalog/pin.ts";
import { advance, applyNextChange, nextChangeAt } from "../playback/advance.ts";
import { NONE, type PlaybackRecord, type Records } from "../playback/record.ts";
import { cutOff, unstarted } from "../playback/reduce.ts";
import { followerOf, recordOf } from "../playback/track.ts";
import type { EndReason } from "../playback/types.ts";
import { pinKey } from "../presenter/content.ts";
import { LONGEST_HEAD_START, type NewsKind } from "../presenter/head-start.ts";
import type { Stage } from "../presenter/stage.ts";
import type { Told } from "./networked-host.ts";
import { ReplicaHandle, type ReplicaOwner } from "./replica-handle.ts";

/** News for a view: what the authority has said, and the same with this replica's predictions on top. */
interface Rebuild {
  readonly told: Told | undefined;
  readonly predicted: Records;
  /** This instant, on the host's clock before the news and after it. */
  readonly wasAt: number;
  readonly at: number;
  readonly now: number;
  /** After a join: the playbacks up to this epoch were under way before the replica came. */
  readonly joinedUpTo: number | undefined;
}

/** A networked host's playbacks as they are believed to be, and their handles. Only the authority's word ends one. */
export class View<Content> {
  records: Records = NONE;
  /** In the order of their epochs. A done one stays as long as its tombstone. */
  handles: readonly ReplicaHandle[] = NONE;
  /** When time next changes something, on the host's clock. */
  nextAt = Infinity;
  /** A tombstone up to this epoch that has no handle is one that was dealt with, or came before this replica did. */
  #newestTold = 0;
  /** How playbacks left their tracks, by news that was replaced before a rebuild, as in a hidden tab. */
  #lastWords: Map<ReplicaHandle, PlaybackRecord> | undefined;
  readonly #owner: ReplicaOwner;
  readonly #stage: Stage<Content>;

  constructor(owner: ReplicaOwner, stage: Stage<Content>) {
    this.#owner = owner;
    this.#stage = stage;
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
    this.records = records;
    for (const handle of this.handles) {
      const record = recordOf(records, handle.record.epoch);
      if (record && record !== handle.record && !(handle.reason && record.phase !== "done")) handle.move(record, at);
    }
    this.#schedule();
  }

  /** A prediction that a lock keeps out of the records is not shown, unless the authority takes it after all. */
  addPrediction(handle: ReplicaHandle, at: number): void {
    this.handles = [...this.handles, handle];
    handle.begin(at, false);
    handle.show(this.#stage, undefined);
    this.#schedule();
  }

  /** Newer news is about to replace `told` unseen, and may have forgotten its tombstones. */
  keepLastWords(told: Told): void {
    for (const handle of this.handles) {
      const word = told.records.find((each) => isOf(handle, each, told));
      if (word?.cause) this.#lastWords = (this.#lastWords ?? new Map()).set(handle, word);
      else if (word) this.#lastWords?.delete(handle);
    }
  }

  rebuild(news: Rebuild): void {
    const { told, at } = news;
    const before = advance(this.records, news.wasAt);
    const records = advance(news.predicted, at);
    const kept: ReplicaHandle[] = [];
    for (const handle of this.handles) {
      const was = recordOf(before, handle.record.epoch) ?? handle.record;
      const record = records.find((each) => isOf(handle, each, told));
      const word = told?.records.find((each) => isOf(handle, each, told));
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
    const newestKnown = news.joinedUpTo ?? this.#newestTold;
    for (const word of told?.records ?? NONE) {
      const isOld = word.phase === "done" && word.epoch <= newestKnown;
      if (isOld || kept.some((handle) => isOf(handle, word, told))) continue;
      kept.push(this.#learn(word, recordOf(records, word.epoch) as PlaybackRecord, news));
    }
    this.#newestTold = Math.max(newestKnown, told?.records.at(-1)?.epoch ?? 0);
    this.#lastWords = undefined;
    this.records = records;
    this.handles = kept.sort((a, b) => a.epoch - b.epoch);
    this.#schedule();
  }

  endAll(reason: EndReason, at: number): void {
    for (const handle of this.handles) handle.finish(reason, at);
    this.records = this.handles = NONE;
    this.nextAt = Infinity;
    this.#newestTold = 0;
  }

  #correct(handle: ReplicaHandle, was: PlaybackRecord, record: PlaybackRecord, news: Rebuild, all: Records): void {
    const { wasAt, at, now } = news;
    if (record === handle.record && wasAt === at) return;
    // The answer that defers a queued playback is an answer to the one that had handed over to it, too.
    const next = was.cause === "ended" ? followerOf(all, record) : undefined;
    const isDeferred = (other: ReplicaHandle) =>
      other.epoch === next?.epoch && kindOf(other, next, all, at) === "deferred";
    const kind = next && this.handles.some(isDeferred) ? "answer" : kindOf(handle, record, all, at);
    handle.showing?.correct({ record: was, at: wasAt }, { record, at }, kind, now);
    handle.replace(record, at);
  }

  #learn(word: PlaybackRecord, record: PlaybackRecord, { told, at, joinedUpTo = 0 }: Rebuild): ReplicaHandle {
    const isJoin = word.epoch <= joinedUpTo;
    const handle = new ReplicaHandle(this.#owner, word);
    handle.identity = { run: word.intent.run, hostNumber: (told as Told).number, epoch: word.epoch };
    if (isJoin) handle.takeAsAnnounced();
    handle.record = record;
    handle.begin(at, isJoin);
    handle.show(this.#stage, isJoin ? at : undefined);
    handle.announce(word, at);
    return handle;
  }

  /** Its tombstone is forgotten already, so why it ended must be read from what is left. */
  #endUntold(handle: ReplicaHandle, was: PlaybackRecord, { told, wasAt }: Rebuild): void {
    if (handle.identity?.hostNumber !== told?.number) {
      handle.finish("destroyed", wasAt);
      return;
    }
    const hasSuccessor = told?.records.some(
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

function isOf({ identity, record: own }: ReplicaHandle, record: PlaybackRecord, told: Told | undefined): boolean {
  if (!identity) return record.epoch === own.epoch;
  if (record.epoch !== identity.epoch || record.intent.run !== identity.run) return false;
  // A playback keeps its pin for life, so one that an authority tells of with another is another playback.
  const [was, is] = [own.intent.pin, record.intent.pin];
  return told?.number === identity.hostNumber && (was === is || isPlaceholder(was) || pinKey(was) === pinKey(is));
}
