import { assert } from "../../base/assert.ts";
import { checkFinite } from "../../base/checks.ts";
import { PlayheadError } from "../../base/errors.ts";
import type { Json } from "../../base/json.ts";
import { checkName } from "../../base/names.ts";
import type { Catalog } from "../../catalog/catalog.ts";
import type { ClipInfo, PlayOptions } from "../../catalog/types.ts";
import { checkCapacity } from "../../playback/capacity.ts";
import type { Addressed, Adjustment, Command } from "../../playback/commands.ts";
import { traitsOf } from "../../playback/commands.ts";
import { type HostClock, hostTime, NEVER_PAUSED } from "../../playback/host-clock.ts";
import { layersOf } from "../../playback/layers.ts";
import { LiveHost } from "../../playback/live-host.ts";
import type { PlayCall } from "../../playback/play-call.ts";
import { alreadyPlaying, checkPlayCall, playCommand } from "../../playback/play-call.ts";
import { NONE, type PlaybackRecord, type Records } from "../../playback/record.ts";
import { recordOf } from "../../playback/track.ts";
import type { Odometer } from "../../playback/travel.ts";
import type { Layer } from "../../playback/types.ts";
import type { World } from "../../playback/world.ts";
import type { Snapshot } from "../../wire/entry-writer.ts";
import { checkHostData } from "../../wire/payload.ts";
import type { Settings } from "../settings.ts";
import type { AuthorityHost, SpawnOptions } from "../types.ts";
import type { History } from "./history.ts";
import { firstHoldUp } from "./hold-ups.ts";
import { HostPast } from "./host-past.ts";
import type { Interest } from "./interest.ts";
import { RoomHandle } from "./room-handle.ts";

/** Lets `layersAt(now() - history)` through, though the clock has moved on since. */
const HISTORY_SLACK = 0.01;

/** Follows the hosts from inside, as a recorder does. */
export interface RoomObserver {
  /** The host changed, or was destroyed, with effect from `at` on the authority's clock. */
  hostChanged(host: RoomHost, at: number): void;
  /** An `update()` has ended. */
  updated(now: number): void;
}

/** What a host needs of its room. */
export interface HostContext extends World<RoomHost> {
  readonly catalog: Catalog;
  readonly settings: Settings;
  readonly history: History;
  /** What its clock first showed: 0, or the time of the save that it goes on from. */
  readonly startedAt: number;
  readonly interest: Interest<RoomHost>;
  /** The hosts that have changed since their last revision. */
  readonly changedHosts: Set<RoomHost>;
  readonly observers: Set<RoomObserver>;
  /** Destroyed hosts that still have their past, each with the time of its end, earliest first. */
  readonly endedHosts: Map<RoomHost, number>;
  /** Answers the host's claims that waited for a marker which has been crossed by now. */
  settleClaims(host: RoomHost, now: number): void;
}

/** A host on the authority. It adds to `LiveHost` an owner and a group, what peers were last sent, and a recent past. */
export class RoomHost extends LiveHost<RoomHandle> implements AuthorityHost {
  declare readonly context: HostContext;
  owner: string | undefined;
  group: string | undefined;
  data: Json | undefined;
  /** The run of the authority that spawned it. A restore keeps it, and so a replica can tell a restore from a restart. */
  spawnedIn = 0;
  /** Counts the ticks in which it had changed, and so names `sentRecords` and `sentClock`. 0 before its first tick. */
  revision = 0;
  /** What peers are sent: the records and the clock as of the last tick. A clone or a restored host starts with some. */
  sentRecords: Records = NONE;
  sentClock: HostClock = NEVER_PAUSED;
  sentOdometer: Odometer | undefined;
  /** It has a change that must go out on the next tick. Only a moved blend point or target may wait. */
  isUrgent = false;
  /** When it was last sent for a moved point alone. */
  pointSentAt: number | undefined;
  /** The size of its last change, if no delta could say it. Its owner's next request pays for that. */
  republishedBytes = 0;
  /** When the game, and not a client, last gave it a command, on its own clock. */
  commandedAt = -Infinity;
  /** Undefined while there is none, as on an idle host. */
  #past: HostPast<RoomHandle> | undefined;

  /** Only a restore gives a `number`. */
  static spawn(room: HostContext, id: string, { owner, group, data }: SpawnOptions, number?: number): RoomHost {
    room.checkNewId(id);
    if (owner !== undefined) checkName(owner, "a host's owner", room.limits);
    if (group !== undefined) checkName(group, "a host's group", room.limits);
    const copy = checkHostData(data, room.limits);
    const host = new RoomHost(room, id, number);
    host.data = copy;
    host.spawnedIn = room.run;
    host.owner = owner;
    host.group = group;
    room.hosts.set(id, host);
    room.interest.add(host);
    const now = room.clock.now();
    host.applyPauses(now);
    host.changed(hostTime(host.clock, now));
    return host;
  }

  get catalog(): Catalog {
    return this.context.catalog;
  }

  play(clip: string, options?: PlayOptions): RoomHandle {
    return this.#play(checkPlayCall("play", clip, options, this.context.limits));
  }

  queue(clip: string, options?: PlayOptions): RoomHandle {
    return this.#play(checkPlayCall("queue", clip, options, this.context.limits));
  }

  clone(id: string): RoomHost {
    this.checkNotDestroyed();
    const twin = RoomHost.spawn(this.context, id, this);
    twin.copyFrom(this);
    twin.sentRecords = twin.records;
    this.context.interest.comesIntoView(twin);
    return twin;
  }

  layersAt(time?: number): Layer<ClipInfo>[] {
    const now = this.context.clock.now();
    const wanted = time === undefined ? now : checkFinite(time, "layersAt: time");
    const { history } = this.context.settings;
    if (wanted < this.context.history.start(now) - HISTORY_SLACK || wanted > now + HISTORY_SLACK) {
      const asked = `layersAt was asked for ${wanted.toFixed(3)} s, and now() is ${now.toFixed(3)} s`;
      throw new PlayheadError("no-history", `${asked}. Only the last ${history} s are kept (the option "history").`);
    }
    this.catchUp(now);
    const layers = this.#past?.clockAt(wanted)?.layers;
    if (layers) return [...layers];
    const at = Math.max(this.hostTimeOf(Math.min(wanted, now)), this.#earliestKnown());
    return this.recentHandles()
      .sort((a, b) => a.record.epoch - b.record.epoch)
      .flatMap((handle) => {
        const record = handle.history().findLast(({ changedAt }) => changedAt <= at + 1e-7);
        return record ? layersOf(record, at, handle) : [];
      });
  }

  setOwner(client: string | undefined): void {
    if (client !== undefined) checkName(client, "a host's owner", this.context.limits);
    if (!this.isDestroyed) this.context.interest.move(this, client, this.group);
  }

  setGroup(group: string | undefined): void {
    if (group !== undefined) checkName(group, "a host's group", this.context.limits);
    if (!this.isDestroyed) this.context.interest.move(this, this.owner, group);
  }

  override destroy(): void {
    if (this.isDestroyed) return;
    const now = this.context.clock.now();
    // A hit that has landed counts, though no tick has come since.
    this.context.settleClaims(this, now);
    const at = this.catchUp(now);
    if (this.clock.frozenAt !== undefined) this.#keepClock(this.clock, now);
    this.#recentPast().addHandles(this.handles);
    super.destroy();
    this.context.interest.destroyed(this);
    this.context.endedHosts.set(this, now);
    this.changed(at);
  }

  /** Empties a destroyed host. Packets and answers that no one acknowledges go on pointing to it. */
  release(): void {
    assert(this.isDestroyed, "only a destroyed host is released");
    this.records = this.sentRecords = NONE;
    this.#past = undefined;
  }

  /** Drops the tombstones that are older than `seconds`, ahead of their time. */
  forgetTombstones(seconds: number): void {
    this.sweep(this.now() - seconds);
  }

  override adjust(handle: RoomHandle, adjustment: Addressed<Adjustment>): void {
    const at = this.catchUp();
    const { records } = this;
    super.adjust(handle, adjustment);
    if (this.records !== records) this.commandedAt = at;
    if (traitsOf(adjustment).right === "speed") handle.isPacedByClient = false;
  }

  override applyPauses(now: number): void {
    const { clock } = this;
    super.applyPauses(now);
    if (this.clock !== clock) this.#keepClock(clock, now);
  }

  override apply(command: Command, at: number): RoomHandle | undefined {
    if (this.clock.frozenAt !== undefined) this.#keepClock(this.clock, this.context.clock.now());
    const stopped = command.type === "stop" && this.handleOf(command.epoch);
    if (stopped) stopped.wasStopped = true;
    const handle = super.apply(command, at);
    if (handle && command.type === "queue") handle.isQueued = true;
    if (at < hostTime(this.clock, this.context.clock.latest)) this.#retrace();
    return handle;
  }

  /** A claim from just before a pause is still judged by the clock that ran until then. */
  restoreClock(clock: HostClock): void {
    const { lag, frozenAt } = clock;
    this.clock = clock;
    if (frozenAt === undefined) return;
    this.#past = undefined;
    this.#keepClock({ lag, frozenAt: undefined }, frozenAt + lag);
  }

  /** What the host's clock showed at a recent instant of the authority's. */
  hostTimeOf(worldTime: number): number {
    return hostTime(this.#past?.clockAt(worldTime)?.clock ?? this.clock, worldTime);
  }

  /** The inverse of `hostTimeOf`. For the instant of a pause that still lasts, it is now. */
  worldTimeOf(at: number): number {
    return this.#past?.worldTimeOf(at) ?? this.emitterTime(at);
  }

  /** The last pause or resumption, on the host's clock. No command is dated back across it. */
  lastClockChange(): number {
    const last = this.#past?.clocks.at(-1);
    return last ? hostTime(this.clock, last.until) : -Infinity;
  }

  /** Its playbacks, with those whose tombstones have only just gone. */
  recentHandles(): RoomHandle[] {
    return [...this.handles, ...(this.#past?.handles ?? NONE)];
  }

  /** Finds a playback by its id, even one whose tombstone is gone, for as long as a claim may name it. */
  recentHandle(run: number, epoch: number): RoomHandle | undefined {
    return this.recentHandles().find(({ record }) => record.epoch === epoch && record.intent.run === run);
  }

  /** What peers are sent. */
  snapshot(): Snapshot {
    return {
      id: this.id,
      number: this.number,
      revision: this.revision,
      clock: this.sentClock,
      records: this.sentRecords,
      odometer: this.sentOdometer,
      data: this.data,
      spawnedIn: this.spawnedIn,
    };
  }

  /** How much it keeps for `layersAt`, beyond its records. */
  pastSize(): number {
    const pastRecords = this.handles.reduce((sum, handle) => sum + handle.history().length - 1, 0);
    return (this.#past?.size ?? 0) + pastRecords;
  }

  createHandle(record: PlaybackRecord): RoomHandle {
    return new RoomHandle(this, record);
  }

  protected override changed(at: number, by?: Command): void {
    // Travel is not eased, so a point that waited would jerk the body on every replica.
    const mayWait = by && traitsOf(by).isEased && !recordOf(this.records, by.epoch)?.intent.pin.hasTravel;
    if (!mayWait) this.isUrgent = true;
    this.context.changedHosts.add(this);
    for (const observer of this.context.observers) observer.hostChanged(this, this.emitterTime(at));
  }

  protected override retired(handle: RoomHandle): void {
    const since = this.now() - this.context.history.keptFor;
    if ((handle.record.doneAt as number) >= since) this.#recentPast().addHandles([handle]);
  }

  protected override sweep(before: number): boolean {
    const isSent = this.sentRecords === this.records;
    const hasTombstones = super.sweep(before);
    if (isSent) this.sentRecords = this.records;
    const since = this.now() - this.context.history.keptFor;
    if (this.#past && this.#recentPast().size === 0) this.#past = undefined;
    const withPast = this.handles.filter((handle) => handle.forget(since));
    return hasTombstones || this.#past !== undefined || withPast.length > 0;
  }

  /** A save keeps no past, so what a restored host played before its last change is not known. */
  #earliestKnown(): number {
    const restoredAt = this.hostTimeOf(this.context.startedAt);
    const firstChanges = this.recentHandles().map((handle) => handle.history()[0].changedAt);
    return Math.max(...firstChanges.filter((at) => at <= restoredAt));
  }

  /** Its past, without what has become too old. */
  #recentPast(): HostPast<RoomHandle> {
    const now = this.context.clock.now();
    const { keptFor } = this.context.history;
    this.#past ??= new HostPast();
    this.#past.forget(hostTime(this.clock, now) - keptFor, now - keptFor);
    return this.#past;
  }

  /** A backdated command may have left a playback short of a window's edge that it had passed. */
  #retrace(): void {
    if (!this.records.some(({ phase, intent }) => phase === "playing" && intent.pin.hasWindows)) return;
    const at = this.catchUp();
    for (const { scanner } of this.handles) scanner?.retrace(at);
    this.schedule();
  }

  #keepClock(clock: HostClock, until: number): void {
    this.#recentPast().addClock(clock, until, this.handles);
    this.sweepAfter(hostTime(this.clock, until));
  }

  #play(call: PlayCall): RoomHandle {
    this.checkNotDestroyed();
    const { catalog, run, limits } = this.context;
    const pin = catalog.resolve(call.clip, call.options.version);
    const at = this.catchUp();
    const command = playCommand(call, pin, { run, epoch: this.lastEpoch + 1, byClient: false }, limits);
    const playing = alreadyPlaying(this.records, call, command);
    if (playing) return this.handleOf(playing.epoch) as RoomHandle;
    checkCapacity(this.records, command, limits);
    if (command.type === "queue") this.#stopHoldUps(command.intent.track, at);
    this.commandedAt = at;
    return this.apply(command, at) as RoomHandle;
  }

  /** A client must not be able to put off what the game queues, as it could with a playback that never ends. */
  #stopHoldUps(track: string, at: number): void {
    const isPacedByClient = ({ epoch }: PlaybackRecord) => this.handleOf(epoch)?.isPacedByClient === true;
    const next = () => firstHoldUp(this.records, track, at, isPacedByClient);
    for (let record = next(); record; record = next()) {
      this.apply({ type: "stop", epoch: record.epoch, fade: undefined }, at);
    }
  }
}
