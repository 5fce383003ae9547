import type { Limits } from "../base/limits.ts";
import { clamp } from "../base/numbers.ts";
import type { Pin } from "../catalog/pin.ts";
import { checkCrossings, cyclesOf } from "../playback/intent.ts";
import {
  freshRecord,
  hasEnded,
  type Intent,
  inEpochOrder,
  type Place,
  type PlaybackRecord,
  type Records,
  revised,
} from "../playback/record.ts";
import { lastPlace, makeBlend } from "../playback/timeline.ts";
import { mostRecords } from "../playback/track.ts";
import { malformed } from "./reader.ts";
import type { RecordPatch } from "./record-reader.ts";
import { toldInstant } from "./values.ts";

interface PatchContext {
  readonly pinAt: (index: number) => Pin | undefined;
  readonly limits: Readonly<Limits>;
  /** The host's time when the patches were written. */
  readonly at: number;
}

/** `records` with the patches applied. A patch for a playback that is not there can only be for a forgotten tombstone. */
export function applyPatches(records: Records, patches: readonly RecordPatch[], context: PatchContext): Records {
  const patched = records.slice();
  for (const patch of patches) {
    const index = patched.findLastIndex(({ epoch }) => epoch === patch.epoch);
    if (index >= 0) patched[index] = applyPatch(patched[index], patch, context);
    else if (patch.intent) patched.push(applyPatch(newRecord(patch, context), patch, context));
    if (patched.length > mostRecords(context.limits) * 2)
      throw malformed("a host has more playbacks than the limits allow");
  }
  return inEpochOrder(patched);
}

function newRecord({ epoch, intent, pinIndex, fields }: RecordPatch, { pinAt }: PatchContext): PlaybackRecord {
  const pin = pinAt(pinIndex as number);
  if (!pin) throw malformed("a playback has no valid pin");
  const whole = { ...intent, pin, cycles: cyclesOf(pin, intent?.cycles ?? 1) } as Intent;
  return freshRecord(epoch, { ...whole, start: within(whole, whole.start) }, fields.anchor as number);
}

function applyPatch(base: PlaybackRecord, patch: RecordPatch, { limits, at }: PatchContext): PlaybackRecord {
  const { intent } = base;
  const record = revised(base, patch.fields);
  if ((patch.blend ?? base.blend)?.to.length !== intent.pin.info.points?.[0].at.length) {
    throw malformed("a blend does not fit its clip");
  }
  if (record.target && !intent.pin.info.control) throw malformed("a clip that is no control has a target");
  if (record.speed !== 0 && record.speed < 0 !== record.backwards) throw malformed("a speed contradicts its direction");
  checkCrossings(intent, record.speed, limits);
  if (patch.blend) record.blend = makeBlend(intent.pin, patch.blend);
  // Rounding to ticks must not take a place off its clip, or an ended playback off its last frame.
  const { cycle, time } = hasEnded(record) && !intent.pin.isPose ? lastPlace(record) : within(intent, record);
  record.cycle = cycle;
  record.time = time;
  record.leg = within(intent, record.leg);
  const told = patch.extension?.changedAt;
  record.changedAt = record.phase === "scheduled" ? -Infinity : (told ?? toldInstant(record));
  record.doneAt = record.phase === "done" ? (base.doneAt ?? doneAt(record, Math.min(at, told ?? at))) : undefined;
  return record;
}

/** Not on the wire: the end of its last fade or its natural end where the record tells, and otherwise now. */
function doneAt({ weight, cause, anchor }: PlaybackRecord, at: number): number {
  return Math.min(at, weight.to === 0 && weight.over > 0 ? weight.at + weight.over : cause === "ended" ? anchor : at);
}

function within<P extends Readonly<Place>>({ pin, cycles }: Intent, place: P): P {
  const cycle = cycles < Infinity ? clamp(place.cycle, 0, cycles - 1) : place.cycle;
  return cycle === place.cycle && place.time <= pin.duration
    ? place
    : { ...place, cycle, time: Math.min(place.time, pin.duration) };
}
