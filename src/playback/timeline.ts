import { INSTANT } from "../base/clock.ts";
import { clamp } from "../base/numbers.ts";
import type { Edge, MarkerLayout, Pin } from "../catalog/pin.ts";
import type { Point } from "../catalog/types.ts";
import type { PointRamp } from "./record.ts";
import { type Blend, hasEnded, type Place, type PlaybackRecord, type Ramp } from "./record.ts";

/** Clip time a second, were it running. */
export function nominalRate(record: PlaybackRecord): number {
  return record.blend ? record.speed * record.blend.pace : record.speed;
}

/** Clip time a second. */
export function rateOf(record: PlaybackRecord): number {
  const stands = record.pauses.length > 0 || record.phase === "scheduled" || hasEnded(record);
  return stands || record.intent.pin.isPose ? 0 : nominalRate(record);
}

/** Where it is at `at`, moved on by `lead` of clip time. Written into `out`, since every frame asks. */
export function placeAt(record: PlaybackRecord, at: number, out: Place = { cycle: 0, time: 0 }, lead = 0): Place {
  const { pin } = record.intent;
  const rate = rateOf(record);
  const moved = rate * Math.max(0, Math.min(at, record.doneAt ?? at) - record.anchor) + lead;
  out.cycle = record.cycle;
  out.time = record.time;
  if (moved === 0 || pin.duration === 0) return out;
  const reached = record.time + moved;
  const share = (reached + (rate * INSTANT) / 2) / pin.duration;
  const passed = record.backwards ? Math.ceil(share) - 1 : Math.floor(share);
  out.cycle = nearestCycle(record, record.cycle + passed);
  out.time = clamp(reached - (out.cycle - record.cycle) * pin.duration, 0, pin.duration);
  return out;
}

/** Of the cycles that it has, the nearest to `cycle`. */
export function nearestCycle(record: PlaybackRecord, cycle: number): number {
  const { cycles } = record.intent;
  return record.isLastCycle ? record.cycle : cycles < Infinity ? clamp(cycle, 0, cycles - 1) : cycle;
}

/** A ping-pong's timeline runs forwards throughout. Its odd cycles show the clip, and meet its markers, mirrored. */
export function isMirrored(record: PlaybackRecord, cycle: number): boolean {
  return record.intent.pingPong && cycle % 2 !== 0;
}

export function mirrorIf(isOn: boolean, time: number, duration: number): number {
  return isOn ? duration - time : time;
}

/** The time in the clip that a place of the timeline shows. */
export function shownTime(record: PlaybackRecord, { cycle, time }: Readonly<Place>): number {
  return mirrorIf(isMirrored(record, cycle), time, record.intent.pin.duration);
}

/** The time in one of the pin's clips, for a time that the pin shows. */
export function timeInPart(pin: Pin, part: number, time: number): number {
  if (!pin.weightsAt) return time;
  const share = time + pin.shifts[part];
  return (share > 1 ? share - 1 : share) * pin.parts[part].duration;
}

/** A place as one number: clip time from the start of cycle 0. */
export function positionOf(record: PlaybackRecord, place: Readonly<Place>): number {
  return place.cycle * record.intent.pin.duration + place.time;
}

export function positionAt(record: PlaybackRecord, at: number): number {
  return positionOf(record, placeAt(record, at));
}

/** When the line that it runs on, or last ran on, passes that place. */
export function instantOf(record: PlaybackRecord, cycle: number, time: number): number {
  const distance = (cycle - record.cycle) * record.intent.pin.duration + (time - record.time);
  const rate = nominalRate(record);
  return rate === 0 ? record.anchor : record.anchor + distance / rate;
}

/** The edge that it moves towards. For an endless loop, that of the cycle at its anchor. */
export function lastPlace(record: PlaybackRecord): Place {
  const { pin, cycles } = record.intent;
  const cycle = cycles === Infinity || record.isLastCycle ? record.cycle : record.backwards ? 0 : cycles - 1;
  return { cycle, time: record.backwards ? 0 : pin.duration };
}

/** Unpaused seconds since its start. */
export function ageAt(record: PlaybackRecord, at: number): number {
  const runs = record.pauses.length === 0 && record.phase !== "scheduled";
  return record.age + (runs ? Math.max(0, at - record.anchor) : 0);
}

function rampProgress(ramp: Ramp<unknown>, at: number): number {
  return ramp.over > 0 ? clamp((at - ramp.at) / ramp.over, 0, 1) : 1;
}

function between(from: number, to: number, progress: number): number {
  return progress === 1 ? to : from + (to - from) * progress;
}

export function weightAt(record: PlaybackRecord, at: number): number {
  if (record.phase === "scheduled" || at >= (record.doneAt ?? Infinity)) return 0;
  return between(record.weight.from, record.weight.to, rampProgress(record.weight, at));
}

export function pointAt(ramp: PointRamp, at: number): readonly number[] {
  const progress = rampProgress(ramp, at);
  if (progress === 1) return ramp.to;
  const point = ramp.to.slice();
  for (let axis = 0; axis < point.length; axis++) point[axis] = between(ramp.from[axis], point[axis], progress);
  return point;
}

const WHOLE: readonly number[] = [1];

/** One weight for each of the pin's parts, with its blend at `point`. `out` saves making an array. */
export function partWeights(
  { intent: { pin }, blend }: PlaybackRecord,
  point: readonly number[] | undefined,
  out?: number[],
): readonly number[] {
  if (!blend || !point) return WHOLE;
  return point === blend.to ? blend.weights : weightsAt(pin, point, out);
}

/** The array is made at its length, since one that grows keeps room for 17 numbers. */
function weightsAt(pin: Pin, point: readonly number[], out = new Array<number>(pin.parts.length)): number[] {
  pin.weightsAt?.(point[0], point.length > 1 ? point[1] : 0, out);
  return out;
}

export function makeBlend(pin: Pin, { from, to, at, over }: PointRamp): Blend {
  const weights = pin.weightsAt ? weightsAt(pin, to) : WHOLE;
  let mean = 0;
  let part = 0;
  for (let i = 0; i < weights.length; i++) {
    mean += weights[i] * pin.parts[i].duration;
    if (weights[i] > weights[part]) part = i;
  }
  return { from, to, at, over, pace: mean > 0 ? 1 / Math.max(mean, pin.shortestCycle) : 0, weights, part };
}

/** The pin's markers, placed as that cycle meets them. */
export function markersIn(record: PlaybackRecord, cycle: number): MarkerLayout {
  const { pin } = record.intent;
  return isMirrored(record, cycle) ? pin.mirrored : pin;
}

/** In a blend space, those of the heaviest clip. */
export function edgesOf(record: PlaybackRecord, cycle: number, part = record.blend?.part ?? 0): readonly Edge[] {
  return markersIn(record, cycle).edgesOfPart[part];
}

export function targetAt({ target }: PlaybackRecord, at: number): Point | undefined {
  return target && (pointAt(target, at) as Point);
}
