import { LARGEST_NUMBER } from "../base/checks.ts";
import type { Limits } from "../base/limits.ts";
import { checkName } from "../base/names.ts";
import type { Place, PlaybackRecord, Ramp } from "../playback/record.ts";
import type { Reader } from "./reader.ts";
import type { Writer } from "./writer.ts";
import { TICKS_PER_SECOND, toTicks } from "./writer.ts";

/** What writer and reader both know, and so can leave out. */
export interface Basis {
  readonly run: number;
  /** Instants are written as ticks from this one. Undefined writes them exactly, as a save needs. */
  readonly stamp: number | undefined;
}

export function writeInstant(out: Writer, seconds: number, { stamp }: Basis): void {
  if (stamp === undefined) out.number(seconds);
  else out.int(toTicks(seconds) - stamp);
}

export interface ReadBasis extends Basis {
  readonly limits: Readonly<Limits>;
}

/** Sums of what a user may give: a delay on top of an uptime, a weight inherited from cut fades. */
export const LARGEST_SUM = LARGEST_NUMBER * 1e4;

export function readInstant(input: Reader, { stamp }: Basis): number {
  return stamp === undefined ? input.number(LARGEST_SUM) : (stamp + input.int()) / TICKS_PER_SECOND;
}

export function readName(input: Reader, limits: Readonly<Limits>): string {
  return checkName(input.text(), "a name", limits);
}

export function writePlace(out: Writer, { cycle, time }: Readonly<Place>, { stamp }: Basis): void {
  out.int(cycle);
  if (stamp === undefined) out.number(time);
  else out.uint(toTicks(time));
}

export function writeRamp<Value>(
  out: Writer,
  ramp: Ramp<Value>,
  writeValue: (value: Value) => void,
  basis: Basis,
): void {
  writeValue(ramp.to);
  out.number(ramp.over);
  if (ramp.over === 0) return;
  writeValue(ramp.from);
  writeInstant(out, ramp.at, basis);
}

export function readPlace(input: Reader, { stamp }: Basis): Place {
  return { cycle: input.int(), time: stamp === undefined ? input.nonNegative() : input.uint() / TICKS_PER_SECOND };
}

export function readRamp<Value>(input: Reader, readValue: () => Value, basis: Basis): Ramp<Value> {
  const to = readValue();
  const over = input.nonNegative(LARGEST_SUM);
  return over === 0 ? { from: to, to, at: 0, over } : { from: readValue(), to, at: readInstant(input, basis), over };
}

export function writePoint(out: Writer, point: readonly number[]): void {
  for (const coordinate of point) out.float32(coordinate);
}

export function readPoint(input: Reader, length: number): readonly number[] {
  const point = new Array<number>(length);
  for (let axis = 0; axis < length; axis++) point[axis] = input.float32();
  return point;
}

/** The latest instant that a record's fields name. Unless it is told otherwise, a reader dates the record by this. */
export function toldInstant({ anchor, weight, target }: PlaybackRecord): number {
  return Math.max(anchor, weight.over > 0 ? weight.at : anchor, target?.over ? target.at : anchor);
}
