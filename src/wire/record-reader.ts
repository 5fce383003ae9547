import type { PointRamp } from "../playback/record.ts";
import { type Intent, NONE, type PlaybackRecord } from "../playback/record.ts";
import type { Extension } from "./extension.ts";
import { readExtension } from "./extension.ts";
import { CAUSES, FIELD, PHASES, STATUS } from "./format.ts";
import { readBits } from "./growth.ts";
import { readIntent } from "./intent-codecs.ts";
import { malformed, type Reader } from "./reader.ts";
import type { ReadBasis } from "./values.ts";
import { LARGEST_SUM, readInstant, readName, readPlace, readPoint, readRamp } from "./values.ts";

/** One record as it travels. It becomes a record once the pin, and the record that it changes, are at hand. */
export interface RecordPatch {
  readonly epoch: number;
  readonly fields: { -readonly [Key in keyof PlaybackRecord]?: PlaybackRecord[Key] };
  intent?: Omit<Intent, "pin">;
  pinIndex?: number;
  blend?: PointRamp;
  extension?: Extension;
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
  const present = readBits(input, FIELD.target, "a new field in a playback");
  if (present & FIELD.status) readStatus(readBits(input, STATUS.isLastCycle, "a new status of a playback"), fields);
  if (present & FIELD.anchor) fields.anchor = readInstant(input, basis);
  if (present & FIELD.place) Object.assign(fields, readPlace(input, basis));
  if (present & FIELD.speed) fields.speed = input.number(limits.speed);
  if (present & FIELD.weight) fields.weight = readRamp(input, () => input.nonNegative(LARGEST_SUM), basis);
  if (present & FIELD.blend) {
    const length = input.uint(2);
    patch.blend = readRamp(input, () => readPoint(input, length), basis);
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
  if (present & FIELD.extension) patch.extension = readExtension(input, basis);
  if (present & FIELD.target) fields.target = readRamp(input, () => readPoint(input, 3), basis);
  return patch;
}

function readStatus(status: number, fields: RecordPatch["fields"]): void {
  const phase = PHASES[status & 7];
  const cause = CAUSES[(status >> 3) & 3];
  const hasLeft = phase === "stopping" || phase === "done";
  if (!phase || hasLeft !== (cause !== undefined)) throw malformed("a playback has an impossible status");
  fields.phase = phase;
  fields.cause = cause;
  for (const flag of ["replaced", "tied", "withdrawn", "backwards", "isLastCycle"] as const)
    fields[flag] = (status & STATUS[flag]) !== 0;
}
