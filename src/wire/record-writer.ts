import { LATE_BINDS } from "../catalog/options.ts";
import { DEFAULT_TRACK } from "../playback/intent.ts";
import { freshRecord, type Intent, type Place, type PlaybackRecord, type Ramp } from "../playback/record.ts";
import { CAUSES, FIELD, OPTION, PHASES, STATUS } from "./format.ts";
import { RUN_BYTES, toTicks, type Writer } from "./writer.ts";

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

/** The fields in which `record` differs from the one that the reader has, or else from a fresh one. 0 when none. */
export function changedFields(record: PlaybackRecord, known: PlaybackRecord | undefined): number {
  const base = known ?? freshRecord(record.epoch, record.intent, record.anchor);
  let fields = known ? 0 : FIELD.intent | FIELD.anchor;
  if (statusOf(record) !== statusOf(base)) fields |= FIELD.status;
  if (record.anchor !== base.anchor) fields |= FIELD.anchor;
  if (record.cycle !== base.cycle || record.time !== base.time) fields |= FIELD.place;
  if (record.speed !== base.speed) fields |= FIELD.speed;
  if (!sameRamp(record.weight, base.weight)) fields |= FIELD.weight;
  if (record.blend !== base.blend) fields |= FIELD.blend;
  if (record.pauses !== base.pauses) fields |= FIELD.pauses;
  if (record.leg !== base.leg) fields |= FIELD.leg;
  if (record.ends !== base.ends) fields |= FIELD.ends;
  if (record.after !== base.after) fields |= FIELD.after;
  if (record.age !== base.age) fields |= FIELD.age;
  return fields;
}

export function writeRecord(out: Writer, record: PlaybackRecord, fields: number, isLast: boolean, basis: Basis): void {
  const { weight, blend, leg } = record;
  out.uint(record.epoch * 2 + Number(!isLast));
  out.uint(fields);
  if (fields & FIELD.status) out.uint(statusOf(record));
  if (fields & FIELD.anchor) writeInstant(out, record.anchor, basis);
  if (fields & FIELD.place) writePlace(out, record, basis);
  if (fields & FIELD.speed) out.number(record.speed);
  if (fields & FIELD.weight) writeRamp(out, weight, (value) => out.number(value), basis);
  if (fields & FIELD.blend && blend) {
    out.byte(blend.to.length);
    writeRamp(out, blend, (point) => point.map((coordinate) => out.float32(coordinate)), basis);
  }
  if (fields & FIELD.intent) writeIntent(out, record.intent, basis);
  if (fields & FIELD.pauses) {
    out.uint(record.pauses.length);
    for (const { reason, byClient } of record.pauses) {
      out.text(reason);
      out.byte(Number(byClient));
    }
  }
  if (fields & FIELD.leg) {
    out.uint(leg.index * 2 + Number(leg.turned));
    out.uint(leg.seeks);
    writePlace(out, leg, basis);
  }
  if (fields & FIELD.ends) out.uint(record.ends);
  if (fields & FIELD.after) out.uint(record.after);
  if (fields & FIELD.age) out.number(record.age);
}

function statusOf(record: PlaybackRecord): number {
  return (
    PHASES.indexOf(record.phase) |
    (CAUSES.indexOf(record.cause) << 3) |
    (record.replaced ? STATUS.replaced : 0) |
    (record.tied ? STATUS.tied : 0) |
    (record.withdrawn ? STATUS.withdrawn : 0) |
    (record.backwards ? STATUS.backwards : 0)
  );
}

function sameRamp(a: Ramp, b: Ramp): boolean {
  return a === b || (a.from === b.from && a.to === b.to && a.at === b.at && a.over === b.over);
}

function writePlace(out: Writer, { cycle, time }: Readonly<Place>, { stamp }: Basis): void {
  out.int(cycle);
  if (stamp === undefined) out.number(time);
  else out.uint(toTicks(time));
}

function writeRamp<Value>(out: Writer, ramp: Ramp<Value>, writeValue: (value: Value) => void, basis: Basis): void {
  writeValue(ramp.to);
  out.number(ramp.over);
  if (ramp.over === 0) return;
  writeValue(ramp.from);
  writeInstant(out, ramp.at, basis);
}

function writeIntent(out: Writer, intent: Intent, basis: Basis): void {
  const options =
    (intent.cycles === Infinity ? OPTION.endless : intent.cycles > 1 ? OPTION.cycles : 0) |
    (intent.hold ? OPTION.hold : 0) |
    (intent.track !== DEFAULT_TRACK ? OPTION.track : 0) |
    (intent.fadeIn > 0 ? OPTION.fadeIn : 0) |
    (intent.fadeOut > 0 ? OPTION.fadeOut : 0) |
    (intent.byClient ? OPTION.byClient : 0) |
    (intent.start.cycle !== 0 || intent.start.time !== 0 ? OPTION.start : 0) |
    (intent.speed !== 1 ? OPTION.speed : 0) |
    (intent.weight.to !== 1 ? OPTION.weight : 0) |
    (intent.lateBind !== LATE_BINDS[0] ? OPTION.lateBind : 0) |
    (intent.missedAfter < Infinity ? OPTION.missedAfter : 0) |
    (intent.locked ? OPTION.locked : 0) |
    (intent.priority !== 0 ? OPTION.priority : 0) |
    (intent.mask ? OPTION.mask : 0) |
    (intent.additive ? OPTION.additive : 0) |
    (intent.run !== basis.run ? OPTION.run : 0);
  out.uint(intent.pin.index);
  out.uint(options);
  if (options & OPTION.track) out.text(intent.track);
  if (options & OPTION.fadeIn) out.number(intent.fadeIn);
  if (options & OPTION.fadeOut) out.number(intent.fadeOut);
  if (options & OPTION.start) writePlace(out, intent.start, basis);
  if (options & OPTION.speed) out.number(intent.speed);
  if (options & OPTION.cycles) out.uint(intent.cycles);
  if (options & OPTION.weight) out.number(intent.weight.to);
  if (options & OPTION.lateBind) out.uint(LATE_BINDS.indexOf(intent.lateBind));
  if (options & OPTION.missedAfter) out.number(intent.missedAfter);
  if (options & OPTION.priority) out.number(intent.priority);
  if (options & OPTION.mask) out.json(intent.mask);
  if (options & OPTION.run) out.fixed(intent.run, RUN_BYTES);
}
