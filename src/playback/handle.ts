import type { Clock } from "../base/clock.ts";
import type { EventQueue } from "../base/events.ts";
import type { Limits } from "../base/limits.ts";
import { checkPoint, checkTarget } from "../catalog/options.ts";
import type { ClipInfo, Point } from "../catalog/types.ts";
import type { Addressed, Adjustment } from "./commands.ts";
import { checkCommand } from "./commands.ts";
import { DEFAULT_REASON, type HostClock } from "./host-clock.ts";
import { MarkerScanner, windowsAt } from "./marker-scanner.ts";
import { hasEnded, isActive, type PlaybackRecord, playbackId, wasCutShort } from "./record.ts";
import { cutOff } from "./revisions.ts";
import { placeAt, pointAt, shownTime, targetAt, weightAt } from "./timeline.ts";
import type { EndReason, Playback, PlaybackState } from "./types.ts";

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
  /** Whether this machine is the one to claim its markers. They then come from the timeline, seen or not. */
  readonly makesClaims: boolean;
  readonly clock: HostClock;
  /** Brings its records up to `now` (default: this instant), and returns that on the host's clock. */
  catchUp(now?: number): number;
  /** An instant of the host's clock, on the `now()` of whoever emits its events. */
  emitterTime(at: number): number;
  adjust(handle: Handle, command: Addressed<Adjustment>): void;
}

let lastKey = 0;

/** The user's `Playback`. It holds no facts of its own: it reads them from its record, and announces what changed. */
export class Handle implements Playback {
  readonly key = ++lastKey;
  readonly owner: HandleOwner;
  record: PlaybackRecord;
  /** Set once it is done. */
  reason: EndReason | undefined;
  scanner: MarkerScanner | undefined;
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

  /** Under which epoch its host has it now. */
  get epoch(): number {
    return this.record.epoch;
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
    return this.#read((record, at) => shownTime(record, placeAt(record, at)));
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
    return this.#read(({ blend }, at) => blend && pointAt(blend, at).slice());
  }

  get target(): Point | undefined {
    return this.#read(targetAt)?.slice() as Point | undefined;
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
    this.#give({ type: "seek", epoch: this.epoch, time });
  }

  setSpeed(speed: number): void {
    this.#give({ type: "setSpeed", epoch: this.epoch, speed });
  }

  setWeight(weight: number, fade = 0): void {
    this.#give({ type: "setWeight", epoch: this.epoch, weight, fade });
  }

  setBlend(point: readonly number[], fade = 0): void {
    this.#give({ type: "setBlend", epoch: this.epoch, at: checkPoint(point, "a blend"), fade });
  }

  setTarget(target: Point, fade = 0): void {
    this.#give({ type: "setTarget", epoch: this.epoch, target: checkTarget(target, "a target"), fade });
  }

  finishLoop(): void {
    this.#give({ type: "finishLoop", epoch: this.epoch });
  }

  inWindow(name: string): boolean {
    return this.#read((record, at) => windowsAt(record, placeAt(record, at))).some(
      ({ marker }) => marker.name === name,
    );
  }

  pause(reason: string = DEFAULT_REASON): void {
    this.#give({ type: "pause", epoch: this.epoch, reason, byClient: false });
  }

  resume(reason: string = DEFAULT_REASON): void {
    this.#give({ type: "resume", epoch: this.epoch, reason, byClient: false });
  }

  stop(fade?: number): void {
    this.#give({ type: "stop", epoch: this.epoch, fade });
  }

  /** A logger that is given an event gets the facts, and not the host and the world behind them. */
  toJSON(): object {
    const { id, hostId, track, state, time, cycle, speed, weight, paused } = this;
    return { id, hostId, track, clip: this.clip.name, state, time, cycle, speed, weight, paused };
  }

  /** Announces a new playback. One that is `joined` was under way, and its windows count from `at` only. */
  begin(at: number, joined: boolean): void {
    this.owner.context.events.push("playAccepted", { playback: this });
    this.startScanner(joined ? at : undefined);
    this.scanner?.catchUp(at);
  }

  /** What its record says has happened is no news. */
  takeAsAnnounced(): void {
    this.#announcedEnds = this.record.ends;
    this.#announcedCut = wasCutShort(this.record);
  }

  /** From the start of its leg, or from where it was at `from`. */
  startScanner(from?: number): void {
    const { record } = this;
    const { hasWindows, guarded } = record.intent.pin;
    if (this.scanner || !(hasWindows || guarded)) return;
    this.scanner = new MarkerScanner(
      this,
      from === undefined || record.phase === "scheduled" ? undefined : placeAt(record, from),
    );
  }

  /** Goes on under `record` from `at`, after scanning what the old record passed until then. */
  move(record: PlaybackRecord, at: number): void {
    // An ended record holds the exact edge, which the old one may overshoot or fall short of.
    if (record.ends === this.record.ends || !hasEnded(record)) this.scanner?.catchUp(at);
    this.record = record;
    this.scanner?.catchUp(at);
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
    this.scanner?.closeAll(at);
    this.record = cutOff(this.record, at);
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

  #give(command: Addressed<Adjustment>): void {
    this.owner.adjust(this, checkCommand(command, this.record.intent, this.owner.context.limits));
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
