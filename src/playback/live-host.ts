import { assert } from "../base/assert.ts";
import { INSTANT } from "../base/clock.ts";
import { PlayheadError, quote } from "../base/errors.ts";
import { applyNextChange, changeAt, nextChangeAt } from "./advance.ts";
import { checkCapacity } from "./capacity.ts";
import type { Addressed, Adjustment, Command } from "./commands.ts";
import { type Handle, type HandleOwner, newestOn } from "./handle.ts";
import { dueTime, type HostClock, hostTime, NEVER_PAUSED, withPause, withReason } from "./host-clock.ts";
import type { Motion } from "./motion.ts";
import { NO_MOTION } from "./motion.ts";
import { NONE, type PlaybackRecord, type Records } from "./record.ts";
import { reduce } from "./reduce.ts";
import { copiedTo } from "./revisions.ts";
import { pruneTombstones } from "./track.ts";
import { isTravelling } from "./travel.ts";
import { TravelLog } from "./travel-log.ts";
import type { EndReason } from "./types.ts";
import type { World } from "./world.ts";

/** A host whose playbacks are decided on this machine. It runs the reducer, and does nothing until something is due. */
export abstract class LiveHost<H extends Handle = Handle> implements HandleOwner {
  readonly context: World;
  readonly id: string;
  /** Its generation: no other host of this world has it, before or after. */
  readonly number: number;
  records: Records = NONE;
  /** One for each record, in the same order. */
  handles: readonly H[] = NONE;
  clock: HostClock = NEVER_PAUSED;
  pauseReasons: readonly string[] = NONE;
  /** Made when the first clip with travel plays. */
  travel: TravelLog | undefined;
  lastEpoch = 0;
  isDestroyed = false;
  dueAt = Infinity;
  dueIndex = -1;
  /** When `step` has work, on the host's clock. */
  #nextAt = Infinity;
  #sweepAt: number | undefined;

  constructor(context: World, id: string, number = ++context.lastHostNumber) {
    this.context = context;
    this.id = id;
    this.number = number;
  }

  get authoritative(): boolean {
    return true;
  }

  get makesClaims(): boolean {
    return false;
  }

  protected abstract createHandle(record: PlaybackRecord): H;

  /** The records or the clock changed, in a way that others must learn of. */
  protected changed(_at: number, _by?: Command): void {}

  /** The handle's tombstone is gone. */
  protected retired(_handle: H): void {}

  catchUp(now = this.context.clock.now()): number {
    // All hosts, so that events are in the order of time whichever is asked first.
    this.context.runDue(now);
    const at = hostTime(this.clock, now);
    while (this.#nextAt <= at + INSTANT && !this.context.events.isFull) this.step();
    return at;
  }

  now(): number {
    return hostTime(this.clock, this.context.clock.now());
  }

  emitterTime(at: number): number {
    return at >= (this.clock.frozenAt ?? Infinity) ? this.context.clock.now() : at + this.clock.lag;
  }

  track(name: string): H | undefined {
    this.catchUp();
    return newestOn(this.handles, name);
  }

  playbacks(): H[] {
    this.catchUp();
    return this.handles.filter((handle) => !handle.reason);
  }

  takeRootMotion(): Motion {
    const at = this.catchUp();
    return this.travel?.take(at) ?? { ...NO_MOTION };
  }

  handleOf(epoch: number): H | undefined {
    return this.handles.find(({ record }) => record.epoch === epoch);
  }

  pause(reason?: string): void {
    this.#setPaused(reason, true);
  }

  resume(reason?: string): void {
    this.#setPaused(reason, false);
  }

  applyPauses(now: number): void {
    const clock = withPause(this.clock, this.isPaused(), now);
    if (clock === this.clock) return;
    this.clock = clock;
    this.schedule();
    this.changed(hostTime(clock, now));
  }

  adjust(_handle: Handle, command: Addressed<Adjustment>): void {
    if (this.isDestroyed) return;
    const at = this.catchUp();
    checkCapacity(this.records, command, this.context.limits);
    this.apply(command, at);
  }

  /** `at` may lie in the past, but not before the track's last change. Returns the handle of a new playback. */
  apply(command: Command, at: number): H | undefined {
    this.context.events.checkCapacity();
    const records = reduce(this.records, command, at);
    if (records === this.records) return undefined;
    if ("intent" in command) this.lastEpoch = command.epoch;
    this.commit(records, at, command);
    const newest = this.handles[this.handles.length - 1];
    this.catchUp(this.context.clock.latest);
    return newest;
  }

  /** Does the one next thing that time brings. */
  step(): void {
    const at = this.#nextAt;
    const recordsAt = nextChangeAt(this.records);
    if (recordsAt <= at + INSTANT) {
      this.commit(applyNextChange(this.records), recordsAt);
      return;
    }
    const scanner = this.handles.find((handle) => handle.scanner?.nextAt() === at)?.scanner;
    if (scanner) scanner.crossNext();
    else this.#sweepAt = this.sweep(at - this.context.keepFor) ? at + this.context.keepFor : undefined;
    this.schedule();
  }

  /** Goes on from the playbacks of `source`, as of this instant. */
  copyFrom(source: LiveHost): void {
    const at = source.catchUp();
    const { run } = this.context;
    this.clock = source.clock;
    this.pauseReasons = source.pauseReasons;
    this.lastEpoch = source.lastEpoch;
    const originals = source.handles.filter((handle) => !handle.reason);
    this.records = originals.map(({ record }) => copiedTo(record, run));
    this.handles = this.records.map((record, i) => {
      const handle = this.createHandle(record);
      handle.takeAsAnnounced();
      handle.startScanner(at);
      if (handle.scanner) handle.scanner.ledger = structuredClone(originals[i].scanner?.ledger ?? {});
      handle.begin(at, true);
      return handle;
    });
    this.context.playbacks += this.handles.length;
    this.logTravel(this.records, at);
    this.schedule();
    this.changed(at);
  }

  /** Ends every playback, for good. The records stay as they were, so that their last news can still be sent. */
  finishAll(reason: EndReason): void {
    const at = this.catchUp();
    for (const handle of this.handles) {
      if (!handle.reason) this.context.playbacks--;
      handle.finish(reason, at);
    }
    this.logTravel(NONE, at);
    this.handles = NONE;
    this.isDestroyed = true;
    this.#nextAt = Infinity;
    this.context.due.set(this, Infinity);
  }

  destroy(): void {
    if (this.isDestroyed) return;
    this.finishAll("destroyed");
    this.context.hosts.delete(this.id);
  }

  checkNotDestroyed(): void {
    if (this.isDestroyed) throw new PlayheadError("destroyed", `Host ${quote(this.id)} is destroyed. Spawn it again.`);
  }

  schedule(): void {
    let next = Math.min(nextChangeAt(this.records), this.#sweepAt ?? Infinity);
    for (const { scanner } of this.handles) if (scanner) next = Math.min(next, scanner.nextAt());
    this.#nextAt = next;
    this.context.due.set(this, dueTime(this.clock, next));
  }

  /** Something from `at` is kept, and must be forgotten in time. */
  sweepAfter(at: number): void {
    this.#sweepAt ??= at + this.context.keepFor;
  }

  protected isPaused(): boolean {
    return this.pauseReasons.length + this.context.pauseReasons.length > 0;
  }

  /** Forgets what is older than `before`. True while something remains to forget later. */
  protected sweep(before: number): boolean {
    this.#prune(before + INSTANT);
    return this.records.some(({ phase }) => phase === "done");
  }

  /** `records` are this host's, changed or added to. */
  protected commit(records: Records, at: number, by?: Command): void {
    const before = this.records;
    assert(records.length >= before.length, "a commit forgets no playback");
    const sweepAt = this.#sweepAt;
    // Most setters move nothing that is due, and so need no look at the host's other playbacks.
    let movesDue = false;
    let hasNewTombstone = false;
    let changesTravel = false;
    this.records = records;
    for (let i = before.length; i < records.length; i++) {
      this.handles = this.handles.toSpliced(i, 0, this.createHandle(records[i]));
    }
    for (let i = 0; i < records.length; i++) {
      const isNew = i >= before.length;
      if (!isNew && before[i] === records[i]) continue;
      const handle = this.handles[i];
      changesTravel ||= records[i].intent.pin.hasTravel;
      assert(handle.record.epoch === records[i].epoch, "handles and records are in one order");
      movesDue ||=
        isNew || handle.scanner !== undefined || changeAt(records, records[i]) !== changeAt(before, before[i]);
      const wasOpen = !isNew && !handle.reason;
      if (isNew) handle.begin(at, false);
      else handle.move(records[i], at);
      handle.announce(records[i], at);
      this.context.playbacks += Number(!handle.reason) - Number(wasOpen);
      hasNewTombstone ||= handle.reason !== undefined;
    }
    if (changesTravel) this.logTravel(records, at);
    if (hasNewTombstone) {
      this.sweepAfter(at);
      this.#prune(-Infinity);
    }
    this.changed(at, by);
    if (movesDue || hasNewTombstone || this.#sweepAt !== sweepAt) this.schedule();
  }

  protected logTravel(records: Records, at: number): void {
    if (!this.travel && records.some(isTravelling)) this.travel = new TravelLog({ at, total: NO_MOTION });
    this.travel?.changed(records, at, at - this.context.keepFor);
  }

  #prune(doneBefore: number): void {
    const { records } = this;
    this.records = pruneTombstones(records, doneBefore);
    for (let i = 0, kept = 0; i < records.length; i++) {
      if (records[i] === this.records[kept]) {
        kept++;
      } else {
        this.retired(this.handles[kept]);
        this.handles = this.handles.toSpliced(kept, 1);
      }
    }
  }

  #setPaused(reason: string | undefined, isOn: boolean): void {
    const reasons = withReason(this.pauseReasons, reason, isOn, this.context.limits);
    if (this.isDestroyed) return;
    const now = this.context.clock.now();
    this.catchUp(now);
    this.context.events.checkCapacity();
    this.pauseReasons = reasons;
    this.applyPauses(now);
  }
}
