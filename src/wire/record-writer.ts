import { freshRecord, type PlaybackRecord, type Ramp } from "../playback/record.ts";
import type { Extension } from "./extension.ts";
import { writeExtension } from "./extension.ts";
import { CAUSES, FIELD, PHASES, STATUS } from "./format.ts";
import { writeIntent } from "./intent-codecs.ts";
import type { Basis } from "./values.ts";
import { toldInstant, writeInstant, writePlace, writePoint, writeRamp } from "./values.ts";
import type { Writer } from "./writer.ts";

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
  if (record.target !== base.target) fields |= FIELD.target;
  return fields;
}

/** The instant of a change that restates no anchor and starts no ramp, such as a stop with no fade. */
export function untoldInstant(record: PlaybackRecord, known: PlaybackRecord | undefined): number | undefined {
  // What gives way to a play does so at the instant of that one's anchor.
  if (!known || record.changedAt === known.changedAt || record.replaced !== known.replaced) return undefined;
  return record.phase !== "scheduled" && record.changedAt > toldInstant(record) ? record.changedAt : undefined;
}

export function writeRecord(
  out: Writer,
  record: PlaybackRecord,
  changed: number,
  isLast: boolean,
  basis: Basis,
  extension?: Extension,
): void {
  const { weight, blend, target, leg } = record;
  const fields = extension ? changed | FIELD.extension : changed;
  out.uint(record.epoch * 2 + Number(!isLast));
  out.uint(fields);
  if (fields & FIELD.status) out.uint(statusOf(record));
  if (fields & FIELD.anchor) writeInstant(out, record.anchor, basis);
  if (fields & FIELD.place) writePlace(out, record, basis);
  if (fields & FIELD.speed) out.number(record.speed);
  if (fields & FIELD.weight) writeRamp(out, weight, (value) => out.number(value), basis);
  if (fields & FIELD.blend && blend) {
    out.byte(blend.to.length);
    writeRamp(out, blend, (point) => writePoint(out, point), basis);
  }
  if (fields & FIELD.intent) {
    out.uint(record.intent.pin.index);
    writeIntent(out, record.intent, basis);
  }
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
  if (extension) writeExtension(out, extension, basis);
  if (fields & FIELD.target && target) writeRamp(out, target, (point) => writePoint(out, point), basis);
}

function statusOf(record: PlaybackRecord): number {
  return (
    PHASES.indexOf(record.phase) |
    (CAUSES.indexOf(record.cause) << 3) |
    (record.replaced ? STATUS.replaced : 0) |
    (record.tied ? STATUS.tied : 0) |
    (record.withdrawn ? STATUS.withdrawn : 0) |
    (record.backwards ? STATUS.backwards : 0) |
    (record.isLastCycle ? STATUS.isLastCycle : 0)
  );
}

function sameRamp(a: Ramp, b: Ramp): boolean {
  return a === b || (a.from === b.from && a.to === b.to && a.at === b.at && a.over === b.over);
}
