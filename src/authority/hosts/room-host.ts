import { checkFinite } from "../../base/checks.ts";
import { PlayheadError } from "../../base/errors.ts";
import { checkName } from "../../base/names.ts";
import type { ClipInfo, PlayOptions } from "../../catalog/types.ts";
import {
  alreadyPlaying,
  type Command,
  checkPlayCall,
  checkRoomFor,
  type PlayCall,
  playCommand,
} from "../../playback/commands.ts";
import { type HostClock, hostTime, NEVER_PAUSED } from "../../playback/host-clock.ts";
import { layersOf } from "../../playback/layers.ts";
import { LiveHost } from "../../playback/live-host.ts";
import { NONE, type PlaybackRecord, type Records } from "../../playback/record.ts";
import type { Layer } from "../../playback/types.ts";
import type { Snapshot } from "../../wire/entry-writer.ts";
import { settleWaitingClaims } from "../requests/claims.ts";
import type { Room } from "../room.ts";
import { RoomHandle } from "./room-handle.ts";
import type { AuthorityHost } from "../types.ts";

/** Bounds what a burst of plays or pauses leaves behind for `layersAt`. */
const PAST_ITEMS = 256;
/** Lets `layersAt(now() - history)` through, though the clock has moved on since. */
const HISTORY_SLACK = 0.01;

/** The host's clock up to `until`. A paused one gives all its changes one instant, so its layers are kept with it. */
interface PastClock {
  readonly until: number;
  readonly clock: HostClock;
  readonly layers: readonly Layer<ClipInfo>[] | undefined;
}

export class RoomHost extends LiveHost<RoomHandle> implements AuthorityHost {
  declare readonly context: Room;
  owner: string | undefined;
  group: string | undefined;
  /** Of what peers are sent, which is `sentRecords` and `sentClock`. 0 before the first tick, when only a host with a past has such records. */
  revision = 0;
  sentRecords: Records = NONE;
  sentClock: HostClock = NEVER_PAUSED;
  /** It has a change that may not wait, as a moved blend may. */
  isUrgent = false;
  blendSentAt: number | undefined;
  #retired: readonly RoomHandle[] = NONE;
  #pastClocks: readonly PastClock[] = NONE;

  static spawn(
    room: Room,
    id: string,
    owner: string | undefined,
    group: string | undefined,
    number?: number,
  ): RoomHost {
    room.checkNewId(id);
    if (owner !== undefined) checkName(owner, "a host's owner", room.limits);
    if (group !== undefined) checkName(group, "a host's group", room.limits);
    const host = new RoomHost(room, id, number);
    host.owner = owner;
    host.group = group;
    room.hosts.set(id, host);
    room.interest.add(host);
    const now = room.clock.now();
    host.applyPauses(now);
    host.changed(hostTime(host.clock, now));
    return host;
  }

  play(clip: string, options?: PlayOptions): RoomHandle {
    return this.#play(checkPlayCall("play", clip, options, this.context.limits));
  }

  queue(clip: string, options?: PlayOptions): RoomHandle {
    return this.#play(checkPlayCall("queue", clip, options, this.context.limits));
  }

  clone(id: string): RoomHost {
    this.checkNotDestroyed();
    const twin = RoomHost.spawn(this.context, id, this.owner, this.group);
    twin.copyFrom(this);
    twin.sentRecords = twin.records;
    this.context.interest.comesIntoView(twin);
    return twin;
  }

  layersAt(time?: number): Layer<ClipInfo>[] {
    const now = this.context.clock.now();
    const wanted = time === undefined ? now : checkFinite(time, "layersAt: time");
    const { history } = this.context.settings;
    if (wanted < now - history - HISTORY_SLACK || wanted > now + HISTORY_SLACK) {
      const asked = `layersAt was asked for ${wanted.toFixed(3)} s, and now() is ${now.toFixed(3)} s`;
      throw new PlayheadError("no-history", `${asked}. Only the last ${history} s are kept (the option "history").`);
    }
    this.catchUp(now);
    const layers = this.#pastClockAt(wanted)?.layers;
    if (layers) return [...layers];
    const at = this.hostTimeOf(Math.min(wanted, now));
    return [...this.#retired, ...this.handles]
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
    settleWaitingClaims(this.context, now);
    const at = this.catchUp(now);
    if (this.clock.frozenAt !== undefined) this.#remember(this.clock, now);
    this.#retired = [...this.#retired, ...this.handles];
    super.destroy();
    this.context.interest.remove(this);
    this.changed(at);
  }

  override applyPauses(now: number): void {
    const { clock } = this;
    super.applyPauses(now);
    if (this.clock !== clock) this.#remember(clock, now);
  }

  override apply(command: Command, at: number): RoomHandle | undefined {
    if (this.clock.frozenAt !== undefined) this.#remember(this.clock, this.context.clock.now());
    const handle = super.apply(command, at);
    if (this.records.some(({ phase, intent }) => phase === "playing" && intent.pin.hasWindows)) this.#retrace();
    return handle;
  }

  /** A claim from just before a pause is still judged by the clock that ran until then. */
  restoreClock(clock: HostClock): void {
    const { lag, frozenAt } = clock;
    this.clock = clock;
    if (frozenAt === undefined) return;
    this.#pastClocks = NONE;
    this.#remember({ lag, frozenAt: undefined }, frozenAt + lag);
  }

  /** What the host's clock showed at a recent instant of the authority's. */
  hostTimeOf(worldTime: number): number {
    return hostTime(this.#pastClockAt(worldTime)?.clock ?? this.clock, worldTime);
  }

  /** The other way round. For the instant of a pause that still lasts, it is now. */
  worldTimeOf(at: number): number {
    const past = this.#pastClocks.find(({ until, clock }) => clock.frozenAt === undefined && at < until - clock.lag);
    return past ? at + past.clock.lag : this.emitterTime(at);
  }

  /** No command goes back across a pause. */
  lastClockChange(): number {
    const last = this.#pastClocks.at(-1);
    return last ? hostTime(this.clock, last.until) : -Infinity;
  }

  /** Also one whose tombstone is gone, while a claim may still name it. */
  recentHandle(run: number, epoch: number): RoomHandle | undefined {
    return [...this.handles, ...this.#retired].find(
      ({ record }) => record.epoch === epoch && record.intent.run === run,
    );
  }

  /** What peers are sent. */
  snapshot(): Snapshot {
    return {
      id: this.id,
      number: this.number,
      revision: this.revision,
      clock: this.sentClock,
      records: this.sentRecords,
    };
  }

  /** How much it keeps for `layersAt`, beyond its records. */
  pastSize(): number {
    const pastRecords = this.handles.reduce((sum, handle) => sum + handle.history().length - 1, 0);
    return this.#retired.length + this.#pastClocks.length + pastRecords;
  }

  createHandle(record: PlaybackRecord): RoomHandle {
    return new RoomHandle(this, record);
  }

  protected override changed(at: number, by?: Command): void {
    if (by?.type !== "setBlend") this.isUrgent = true;
    this.context.changedHosts.add(this);
    for (const observer of this.context.observers) observer.hostChanged(this, this.emitterTime(at));
  }

  protected override retired(handle: RoomHandle): void {
    const since = this.#now() - this.context.pastFor;
    if (handle.record.doneAt !== undefined && handle.record.doneAt < since) return;
    const recent = [...this.#retired, handle].filter(({ record }) => (record.doneAt as number) >= since);
    this.#retired = recent.length > 0 ? recent.slice(-PAST_ITEMS) : NONE;
  }

  protected override sweep(before: number): boolean {
    const isSent = this.sentRecords === this.records;
    const hasTombstones = super.sweep(before);
    if (isSent) this.sentRecords = this.records;
    const since = this.#now() - this.context.pastFor;
    const retired = this.#retired.filter(({ record }) => (record.doneAt as number) >= since);
    const clocks = this.#pastClocks.filter(({ until }) => until >= this.context.clock.now() - this.context.pastFor);
    this.#retired = retired.length > 0 ? retired : NONE;
    this.#pastClocks = clocks.length > 0 ? clocks : NONE;
    const withPast = this.handles.filter((handle) => handle.forget(since));
    return hasTombstones || retired.length + clocks.length + withPast.length > 0;
  }

  #pastClockAt(worldTime: number): PastClock | undefined {
    return this.#pastClocks.find(({ until }) => worldTime < until);
  }

  /** A backdated command may have left a playback short of a window's edge that it had passed. */
  #retrace(): void {
    const at = this.catchUp();
    for (const { watch } of this.handles) watch?.retrace(at);
    this.schedule();
  }

  #remember(clock: HostClock, until: number): void {
    const { frozenAt } = clock;
    const layers =
      frozenAt === undefined ? undefined : this.handles.flatMap((handle) => layersOf(handle.record, frozenAt, handle));
    this.#pastClocks = [...this.#pastClocks.slice(1 - PAST_ITEMS), { until, clock, layers }];
    this.sweepAfter(hostTime(this.clock, until));
  }

  #now(): number {
    return hostTime(this.clock, this.context.clock.now());
  }

  #play(call: PlayCall): RoomHandle {
    this.checkNotDestroyed();
    const { catalog, run, limits } = this.context;
    const pin = catalog.resolve(call.clip, call.options.version);
    const at = this.catchUp();
    const command = playCommand(call, pin, { run, epoch: this.lastEpoch + 1, byClient: false }, limits);
    const playing = alreadyPlaying(this.records, call, command);
    if (playing) return this.handleOf(playing.epoch) as RoomHandle;
    checkRoomFor(this.records, command, limits);
    return this.apply(command, at) as RoomHandle;
  }
}
