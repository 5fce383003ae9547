import { checkFinite, checkNonNegative } from "../base/checks.ts";
import type { Clock } from "../base/clock.ts";
import type { EventQueue } from "../base/events.ts";
import type { Limits } from "../base/limits.ts";
import { checkName } from "../base/names.ts";
import { checkPoint, checkSpeed } from "../catalog/options.ts";
import type { ClipInfo } from "../catalog/types.ts";
import type { Adjustment } from "./commands.ts";
import { DEFAULT_REASON, type HostClock } from "./host-clock.ts";
import { checkBlendPoint, checkCrossings } from "./intent.ts";
import { hasEnded, isActive, isLive, type PlaybackRecord, playbackId, wasCutShort } from "./record.ts";
import { placeAt, pointAt, weightAt } from "./timeline.ts";
import type { EndReason, Playback, PlaybackState } from "./types.ts";
import { Watch, windowsAt } from "./watch.ts";

export interface Context {
  readonly clock: Clock;
  readonly events: EventQueue;
  readonly limits: Readonly<Limits>;
}

/** What holds a handle's record: a host that runs the reducer, or one that follows an authority. */
export interface HandleOwner {
  readonly id: string;
  readonly number: number;
  readonly context: Context;
  /** Whether the game may act on its events. */
  readonly authoritative: boolean;
  readonly clock: HostClock;
  /** Brings its records up to `now` (default: this instant), and returns that on the host's clock. */
  catchUp(now?: number): number;
  /** An instant of the host's clock, on the `now()` of whoever emits its events. */
  emitterTime(at: number): number;
  adjust(handle: Handle, adjustment: Adjustment): void;
}

let lastKey = 0;

/** The user's `Playback`. It holds no facts of its own: it reads them from its record, and announces what changed. */
export class Handle implements Playback {
  readonly key = ++lastKey;
  readonly owner: HandleOwner;
  record: PlaybackRecord;
  /** Set once it is done. */
  reason: EndReason | undefined;
  watch: Watch | undefined;
  #announcedEnds = 0;
  #announcedCut = false;
  #promise: { finished: Promise<EndReason>; settle?: (reason: EndReason) => void } | undefined;

  constructor(owner: HandleOwner, record: PlaybackRecord) {
    this.owner = owner;
    this.record = record;
  }

  get id(): string {
    return playbackId(this.record.intent.run, this.owner.number, this.record.epoch);
  }

  get hostId(): string {
    return this.owner.id;
  }

  get track(): string {
    return this.record.intent.track;
  }

  get clip(): ClipInfo {
    return this.record.intent.pin.info;
  }

  get state(): PlaybackState {
    const { phase } = this.#current();
    return this.reason ? "done" : phase === "done" ? "stopping" : phase;
  }

  get time(): number {
    return this.#read(placeAt).time;
  }

  get cycle(): number {
    return this.#read(placeAt).cycle;
  }

  get speed(): number {
    return this.#current().speed;
  }

  get weight(): number {
    return this.#read(weightAt);
  }

  get paused(): boolean {
    return this.#current().pauses.length > 0;
  }

  get blend(): readonly number[] | undefined {
    return this.#read(({ blend }, at) => blend && pointAt(blend, at));
  }

  get finished(): Promise<EndReason> {
    this.#current();
    if (!this.#promise) {
      let settle: ((reason: EndReason) => void) | undefined;
      const finished = new Promise<EndReason>((resolve) => (settle = resolve));
      this.#promise = { finished, settle };
      if (this.reason) settle?.(this.reason);
    }
    return this.#promise.finished;
  }

  seek(time: number): void {
    this.owner.adjust(this, { type: "seek", time: checkFinite(time, "seek: time") });
  }

  setSpeed(given: number): void {
    const { limits } = this.owner.context;
    const speed = checkSpeed(given, "speed", limits);
    checkCrossings(this.record.intent, speed, limits);
    this.owner.adjust(this, { type: "setSpeed", speed });
  }

  setWeight(weight: number, fade = 0): void {
    this.owner.adjust(this, {
      type: "setWeight",
      weight: checkNonNegative(weight, "weight"),
      fade: checkNonNegative(fade, "setWeight: fade"),
    });
  }

  setBlend(point: readonly number[], fade = 0): void {
    const at = checkPoint(point, "a blend");
    checkBlendPoint(this.record.intent.pin, at);
    this.owner.adjust(this, { type: "setBlend", at, fade: checkNonNegative(fade, "setBlend: fade") });
  }

  inWindow(name: string): boolean {
    return this.#read((record, at) => windowsAt(record, placeAt(record, at))).some(
      ({ marker }) => marker.name === name,
    );
  }

  pause(reason: string = DEFAULT_REASON): void {
    this.#pauseOrResume("pause", reason);
  }

  resume(reason: string = DEFAULT_REASON): void {
    this.#pauseOrResume("resume", reason);
  }

  stop(fade?: number): void {
    this.owner.adjust(this, { type: "stop", fade: fade === undefined ? fade : checkNonNegative(fade, "stop: fade") });
  }

  /** A logger that is given an event gets the facts, and not the host and the world behind them. */
  toJSON(): object {
    const { id, hostId, track, state, time, cycle, speed, weight, paused } = this;
    return { id, hostId, track, clip: this.clip.name, state, time, cycle, speed, weight, paused };
  }

  /** Announces a new playback. One that is `joined` was under way, and its windows count from `at` only. */
  begin(at: number, joined: boolean): void {
    this.owner.context.events.push("playAccepted", { playback: this });
    this.startWatch(joined ? at : undefined);
    this.watch?.catchUp(at);
  }

  /** What its record says has happened is no news. */
  takeAsAnnounced(): void {
    this.#announcedEnds = this.record.ends;
    this.#announcedCut = wasCutShort(this.record);
  }

  /** From the start of its leg, or from where it was at `from`. */
  startWatch(from?: number): void {
    const { record } = this;
    const { hasWindows, guarded } = record.intent.pin;
    if (this.watch || !(hasWindows || (guarded && this.owner.authoritative))) return;
    this.watch = new Watch(
      this,
      from === undefined || record.phase === "scheduled" ? undefined : placeAt(record, from),
    );
  }

  /** Goes on under `record` from `at`, after scanning what the old record passed until then. */
  move(record: PlaybackRecord, at: number): void {
    // An ended record holds the exact edge, which the old one may overshoot or fall short of.
    if (record.ends === this.record.ends || !hasEnded(record)) this.watch?.catchUp(at);
    this.record = record;
    this.watch?.catchUp(at);
  }

  /** Emits what the authority's `record` says has happened since the last call. */
  announce(record: PlaybackRecord, at: number): void {
    if (this.reason) return;
    const { events } = this.owner.context;
    if (record.ends > this.#announcedEnds) events.push("ended", { playback: this });
    this.#announcedEnds = record.ends;
    if (wasCutShort(record) && !this.#announcedCut) events.push(record.cause ?? "stopped", { playback: this });
    this.#announcedCut = wasCutShort(record);
    if (record.phase === "done") this.finish(record.cause ?? "stopped", at);
  }

  finish(reason: EndReason, at: number): void {
    if (this.reason) return;
    const { record } = this;
    this.watch?.closeAll(at);
    if (record.phase !== "done") {
      const anchor = isLive(record) && record.phase !== "playing" ? at : record.anchor;
      const changedAt = record.phase === "scheduled" ? at : record.changedAt;
      this.record = { ...record, phase: "done", anchor, changedAt, doneAt: at };
    }
    this.reason = reason;
    this.#promise?.settle?.(reason);
  }

  #current(): PlaybackRecord {
    if (!this.reason) this.owner.catchUp();
    return this.record;
  }

  #read<T>(measure: (record: PlaybackRecord, at: number) => T): T {
    const at = this.reason ? Infinity : this.owner.catchUp();
    return measure(this.record, this.reason ? Infinity : at);
  }

  #pauseOrResume(type: "pause" | "resume", given: string): void {
    const reason = checkName(given, "a pause reason", this.owner.context.limits);
    this.owner.adjust(this, { type, reason, byClient: false });
  }
}

/** The newest that has started on the track, until it is done. */
export function newestOn<H extends Handle>(handles: readonly H[], track: string): H | undefined {
  let newest: H | undefined;
  for (let i = handles.length - 1; i >= 0; i--) {
    const { record, reason } = handles[i];
    if (reason || record.intent.track !== track || record.phase === "scheduled" || record.replaced) continue;
    if (isActive(record)) return handles[i];
    newest ??= handles[i];
  }
  return newest;
}
