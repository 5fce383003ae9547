import { LARGEST_NUMBER } from "../base/checks.ts";
import type { Limits } from "../base/limits.ts";
import { checkName } from "../base/names.ts";
import { checkPlayOptions, LATE_BINDS } from "../catalog/options.ts";
import { DEFAULT_TRACK } from "../playback/intent.ts";
import { type Intent, NONE, type Place, type PlaybackRecord, type Ramp, steadyRamp } from "../playback/record.ts";
import { CAUSES, FIELD, OPTION, PHASES, STATUS } from "./format.ts";
import { malformed, type Reader } from "./reader.ts";
import type { Basis } from "./record-writer.ts";
import { RUN_BYTES, TICKS_PER_SECOND } from "./writer.ts";

export interface ReadBasis extends Basis {
  readonly limits: Readonly<Limits>;
}

/** One record as it travels. It becomes a record once the pin, and the record that it changes, are at hand. */
export interface RecordPatch {
  readonly epoch: number;
  readonly fields: { -readonly [Key in keyof PlaybackRecord]?: PlaybackRecord[Key] };
  intent?: Omit<Intent, "pin">;
  pinIndex?: number;
  blend?: Ramp<readonly number[]>;
}

/** Sums of what a user may give: a delay on top of an uptime, a weight inherited from cut fades. */
const LARGEST_SUM = LARGEST_NUMBER * 1e4;

export function readInstant(input: Reader, { stamp }: Basis): number {
  return stamp === undefined ? input.number(LARGEST_SUM) : (stamp + input.int()) / TICKS_PER_SECOND;
}

export function readName(input: Reader, limits: Readonly<Limits>): string {
  return checkName(input.text(), "a name", limits);
}

/** One record at least, in the order of their epochs. */
export function readPatches(input: Reader, basis: ReadBasis): RecordPatch[] {
  const patches: RecordPatch[] = [];
  for (let hasMore = true; hasMore; ) {
    const head = input.uint(2 ** 48);
    const epoch = Math.floor(head / 2);
    if (epoch <= (patches.at(-1)?.epoch ?? 0)) throw malformed("playbacks are out of order");
    patches.push(readPatch(input, epoch, basis));
    hasMore = head % 2 === 1;
  }
  return patches;
}

function readPatch(input: Reader, epoch: number, basis: ReadBasis): RecordPatch {
  const { limits } = basis;
  const patch: RecordPatch = { epoch, fields: {} };
  const { fields } = patch;
  const present = input.uint(FIELD.extension * 2 - 1);
  if (present & FIELD.status) readStatus(input.uint(STATUS.backwards * 2 - 1), fields);
  if (present & FIELD.anchor) fields.anchor = readInstant(input, basis);
  if (present & FIELD.place) Object.assign(fields, readPlace(input, basis));
  if (present & FIELD.speed) fields.speed = input.number(limits.speed);
  if (present & FIELD.weight) fields.weight = readRamp(input, () => input.nonNegative(LARGEST_SUM), basis);
  if (present & FIELD.blend) {
    const length = input.uint(2);
    patch.blend = readRamp(input, () => Array.from({ length }, () => input.float32()), basis);
  }
  if (present & FIELD.intent) {
    if (fields.anchor === undefined) throw malformed("a new playback has no anchor");
    patch.pinIndex = input.uint(limits.clipVersions);
    patch.intent = readIntent(input, basis);
  }
  if (present & FIELD.pauses) {
    const readPause = () => ({ reason: readName(input, limits), byClient: input.uint(1) === 1 });
    const pauses = input.list(readPause, limits.pauseReasons * 2);
    fields.pauses = pauses.length > 0 ? pauses : NONE;
  }
  if (present & FIELD.leg) {
    const head = input.uint();
    fields.leg = {
      index: Math.floor(head / 2),
      turned: head % 2 === 1,
      seeks: input.uint(),
      ...readPlace(input, basis),
    };
  }
  if (present & FIELD.ends) fields.ends = input.uint();
  if (present & FIELD.after) fields.after = input.uint(epoch - 1);
  if (present & FIELD.age) fields.age = input.nonNegative(LARGEST_SUM);
  if (present & FIELD.extension) input.nested();
  return patch;
}

function readStatus(status: number, fields: RecordPatch["fields"]): void {
  const phase = PHASES[status & 7];
  const cause = CAUSES[(status >> 3) & 3];
  const hasLeft = phase === "stopping" || phase === "done";
  if (!phase || hasLeft !== (cause !== undefined)) throw malformed("a playback has an impossible status");
  fields.phase = phase;
  fields.cause = cause;
  for (const flag of ["replaced", "tied", "withdrawn", "backwards"] as const)
    fields[flag] = (status & STATUS[flag]) !== 0;
}

function readPlace(input: Reader, { stamp }: Basis): Place {
  return { cycle: input.int(), time: stamp === undefined ? input.nonNegative() : input.uint() / TICKS_PER_SECOND };
}

function readRamp<Value>(input: Reader, readValue: () => Value, basis: Basis): Ramp<Value> {
  const to = readValue();
  const over = input.nonNegative(LARGEST_SUM);
  return over === 0 ? { from: to, to, at: 0, over } : { from: readValue(), to, at: readInstant(input, basis), over };
}

function readIntent(input: Reader, basis: ReadBasis): Omit<Intent, "pin"> {
  const { limits } = basis;
  const options = input.uint(OPTION.run * 2 - 1);
  const has = (option: keyof typeof OPTION) => (options & OPTION[option]) !== 0;
  // In the order of the wire.
  return {
    track: has("track") ? readName(input, limits) : DEFAULT_TRACK,
    fadeIn: has("fadeIn") ? input.nonNegative() : 0,
    fadeOut: has("fadeOut") ? input.nonNegative() : 0,
    start: { index: 0, seeks: 0, turned: false, ...(has("start") ? readPlace(input, basis) : { cycle: 0, time: 0 }) },
    speed: has("speed") ? input.number(limits.speed) : 1,
    cycles: has("cycles") ? Math.max(1, input.uint(LARGEST_NUMBER)) : has("endless") ? Infinity : 1,
    weight: steadyRamp(has("weight") ? input.nonNegative() : 1),
    lateBind: LATE_BINDS[has("lateBind") ? input.uint(LATE_BINDS.length - 1) : 0],
    missedAfter: has("missedAfter") ? input.nonNegative() : Infinity,
    priority: has("priority") ? input.number() : 0,
    mask: has("mask") ? checkPlayOptions({ mask: input.json() }, "a playback", limits).mask : undefined,
    run: has("run") ? input.fixed(RUN_BYTES) : basis.run,
    hold: has("hold"),
    byClient: has("byClient"),
    locked: has("locked"),
    additive: has("additive"),
  };
}
