import type { Pin } from "../catalog/pin.ts";
import type { Layering, PlayOptions } from "../catalog/types.ts";
import type { PlaybackState } from "./types.ts";

/** Why a playback left its track. */
export type Cause = "ended" | "stopped" | "superseded";

/** A place on a playback's timeline. The end of one cycle and the start of the next are different places. */
export interface Place {
  cycle: number;
  /** Within [0, duration]. */
  time: number;
}

/** An unbroken run in one direction, and the place where it began. A seek or a reversal begins the next. */
export interface Leg extends Readonly<Place> {
  /** Counts the playback's legs from 0. */
  readonly index: number;
  /** Seeks so far. A change tells a replica to jump and not to ease. */
  readonly seeks: number;
  /** It began by a reversal, so a marker on its first place has been passed already. */
  readonly turned: boolean;
}

/** Linear, from `at` for `over` seconds. */
export interface Ramp<Value = number> {
  readonly from: Value;
  readonly to: Value;
  readonly at: number;
  readonly over: number;
}

export type PointRamp = Ramp<readonly number[]>;

export interface Blend extends PointRamp {
  /** Cycles a second at speed 1, at the ramp's target. */
  readonly pace: number;
  /** Each clip's weight there. */
  readonly weights: readonly number[];
  /** The heaviest clip there, whose markers count. */
  readonly part: number;
}

/** One reason for which a playback stands still. */
export interface Pause {
  readonly reason: string;
  readonly byClient: boolean;
}

/** The play options that `play` uses up, or turns into another form. Every other option is kept as it is. */
type SpentOption = "version" | "restart" | "delay" | "loop" | "from" | "weight" | "mask" | "blend" | "target";

/** What `play` decided, fixed for the playback's life. `missedAfter` is Infinity when only the natural end counts. */
export interface Intent extends Readonly<Required<Omit<PlayOptions, SpentOption>>> {
  /** The run of the authority, or the replica, that made it. Part of the id. */
  readonly run: number;
  readonly pin: Pin;
  /** Infinity for an endless loop. */
  readonly cycles: number;
  /** Whether a client asked for it, so that the rules for clients hold at a delayed start too. */
  readonly byClient: boolean;
  readonly mask: Layering["mask"];
  /** The steady weight that it fades in to. */
  readonly weight: Ramp;
  readonly start: Leg;
}

/** All the facts of one playback. Never changed in place. Instants are on its host's clock. */
export interface PlaybackRecord extends Readonly<Place> {
  /** Counts the plays of its host, over all tracks. */
  readonly epoch: number;
  readonly intent: Intent;
  readonly phase: PlaybackState;
  /** Why it is stopping or done. */
  readonly cause: Cause | undefined;
  /** A later playback has the track. */
  readonly replaced: boolean;
  /** It fades as the other half of a crossfade, and so restarts its ramp with the next one. */
  readonly tied: boolean;
  /** After its natural end came a stop or a newer play, so it may not be replayed. */
  readonly withdrawn: boolean;
  /** The sign of the last speed that was not 0. */
  readonly backwards: boolean;
  /** `finishLoop` has made the cycle at its anchor the last. */
  readonly isLastCycle: boolean;
  /** The epoch that it is queued behind, or 0. */
  readonly after: number;
  /** When it was at `cycle` and `time`. For a delayed playback, when it will start. */
  readonly anchor: number;
  /** Clip time a second; for a blend space, a factor of its pace. */
  readonly speed: number;
  /** It runs while this is empty. */
  readonly pauses: readonly Pause[];
  /** Unpaused seconds from its start to `anchor`. Kept only with `missedAfter`. */
  readonly age: number;
  readonly weight: Ramp;
  /** Only for a blend space. */
  readonly blend: Blend | undefined;
  /** Only for a control that has been given one. */
  readonly target: PointRamp | undefined;
  readonly leg: Leg;
  /** How often it has reached its natural end. */
  readonly ends: number;
  /** From when this record holds. */
  readonly changedAt: number;
  /** When it became done. */
  readonly doneAt: number | undefined;
}

/** A record that the reducer has just made, and not yet handed on. */
export type NewRecord = { -readonly [Key in keyof PlaybackRecord]: PlaybackRecord[Key] };

/** A host's playbacks in the order of their epochs, recent tombstones included. */
export type Records = readonly PlaybackRecord[];

/** Shared by all empty lists, so that an idle host costs no arrays. */
export const NONE: readonly never[] = [];

const FULL_WEIGHT: Ramp = { from: 1, to: 1, at: 0, over: 0 };

export function steadyRamp(value: number): Ramp {
  return value === 1 ? FULL_WEIGHT : { from: value, to: value, at: 0, over: 0 };
}

/** Points travel as 32-bit floats. Rounding them at the source lets every machine derive the same from them. */
export function asOnWire(point: readonly number[]): readonly number[] {
  const rounded = point.slice();
  for (let axis = 0; axis < point.length; axis++) rounded[axis] = Math.fround(point[axis]);
  return rounded;
}

export function steadyPoint(point: readonly number[]): PointRamp {
  const to = asOnWire(point);
  return { from: to, to, at: 0, over: 0 };
}

export function fadeInRamp(steady: Ramp, fadeIn: number, at: number): Ramp {
  return fadeIn > 0 ? { from: 0, to: steady.to, at, over: fadeIn } : steady;
}

/** A playback at the instant of its start. */
export function freshRecord(epoch: number, intent: Intent, at: number): NewRecord {
  return {
    epoch,
    intent,
    phase: "playing",
    cause: undefined,
    replaced: false,
    tied: false,
    withdrawn: false,
    backwards: intent.speed < 0,
    isLastCycle: false,
    after: 0,
    anchor: at,
    cycle: intent.start.cycle,
    time: intent.start.time,
    speed: intent.speed,
    pauses: NONE,
    age: 0,
    weight: fadeInRamp(intent.weight, intent.fadeIn, at),
    blend: undefined,
    target: undefined,
    leg: intent.start,
    ends: 0,
    changedAt: at,
    doneAt: undefined,
  };
}

/** Field by field, which is several times faster than a spread and keeps every record of one shape. */
export function copyAt(record: PlaybackRecord, changedAt: number): NewRecord {
  return {
    epoch: record.epoch,
    intent: record.intent,
    phase: record.phase,
    cause: record.cause,
    replaced: record.replaced,
    tied: record.tied,
    withdrawn: record.withdrawn,
    backwards: record.backwards,
    isLastCycle: record.isLastCycle,
    after: record.after,
    anchor: record.anchor,
    cycle: record.cycle,
    time: record.time,
    speed: record.speed,
    pauses: record.pauses,
    age: record.age,
    weight: record.weight,
    blend: record.blend,
    target: record.target,
    leg: record.leg,
    ends: record.ends,
    changedAt,
    doneAt: record.doneAt,
  };
}

/** A copy with some fields changed. Use it in place of a spread, whose other shape slows all code that reads records. */
export function revised(record: PlaybackRecord, fields: Partial<PlaybackRecord>): NewRecord {
  return Object.assign(copyAt(record, record.changedAt), fields);
}

/** Sorts in place. Most lists are in order already, and `sort` allocates a kilobyte even then. */
export function inEpochOrder<T extends { readonly epoch: number }>(list: T[]): T[] {
  for (let i = 1; i < list.length; i++)
    if (list[i - 1].epoch > list[i].epoch) return list.sort((a, b) => a.epoch - b.epoch);
  return list;
}

/** Playing or holding: it has its track. */
export function isActive(record: PlaybackRecord): boolean {
  return record.phase === "playing" || record.phase === "holding";
}

/** It goes round until something stops it. */
export function isEndless(record: PlaybackRecord): boolean {
  return record.intent.cycles === Infinity && !record.isLastCycle;
}

/** Whether `after` only steers `before`: it runs on without a break, and only its point or its weight differs. */
export function onlySteers(before: PlaybackRecord, after: PlaybackRecord): boolean {
  return (
    before.phase === "playing" &&
    after.phase === "playing" &&
    before.intent === after.intent &&
    before.leg === after.leg &&
    before.pauses === after.pauses &&
    before.speed === after.speed
  );
}

/** Whether both have the same markers, which in a blend space are those of the heaviest clip. */
export function hasSameMarkers(before: PlaybackRecord, after: PlaybackRecord): boolean {
  return before.blend?.part === after.blend?.part;
}

/** It takes commands. */
export function isLive(record: PlaybackRecord): boolean {
  return isActive(record) || record.phase === "scheduled";
}

/** It stands on the last frame, by its natural end. */
export function hasEnded(record: PlaybackRecord): boolean {
  return record.phase === "holding" || record.cause === "ended";
}

/** It became done at the end of a fade, and not by a cut. */
export function hasFadedOut({ weight, doneAt = -Infinity }: PlaybackRecord): boolean {
  const WIRE_ROUNDING = 1e-4;
  return weight.to === 0 && weight.over > 0 && doneAt > weight.at + weight.over - WIRE_ROUNDING;
}

export function wasCutShort(record: PlaybackRecord): boolean {
  return record.cause === "stopped" || record.cause === "superseded";
}

export function playbackId(run: number, hostNumber: number, epoch: number): string {
  return `${run.toString(36)}-${hostNumber}-${epoch}`;
}
