import type { Json } from "../base/json.ts";
import type { HostClock } from "../playback/host-clock.ts";
import type { Records } from "../playback/record.ts";
import { recordOf } from "../playback/track.ts";
import type { Odometer } from "../playback/travel.ts";
import { writeExtension } from "./extension.ts";
import { ENTRY, HOST_FLAG } from "./format.ts";
import { changedFields, untoldInstant, writeRecord } from "./record-writer.ts";
import type { Basis } from "./values.ts";
import { writeInstant } from "./values.ts";
import type { Writer } from "./writer.ts";

/** A host at one revision. */
export interface Snapshot {
  readonly id: string;
  readonly number: number;
  readonly revision: number;
  readonly clock: HostClock;
  readonly records: Records;
  readonly odometer?: Odometer;
  readonly data?: Json;
  readonly spawnedIn?: number;
  /** For one reader: all its travel counts, though the entry is a join. */
  readonly isWitnessed?: boolean;
}

/** `readerFlags` are those that depend on who reads it. */
export function writeWhole(out: Writer, host: Snapshot, readerFlags: number, basis: Basis): void {
  const { clock, records, odometer, data } = host;
  const spawnedIn = host.spawnedIn === basis.run ? undefined : host.spawnedIn;
  const isExtended = odometer !== undefined || data !== undefined || spawnedIn !== undefined;
  out.uint(host.number);
  out.uint(host.revision * 4 + ENTRY.whole);
  out.byte(
    readerFlags |
      (clock.lag !== 0 ? HOST_FLAG.lag : 0) |
      (clock.frozenAt !== undefined ? HOST_FLAG.frozen : 0) |
      (isExtended ? HOST_FLAG.extension : 0) |
      (records.length === 0 ? HOST_FLAG.empty : 0),
  );
  out.text(host.id);
  if (clock.lag !== 0) out.number(clock.lag);
  if (clock.frozenAt !== undefined) writeInstant(out, clock.frozenAt, basis);
  if (isExtended) writeExtension(out, { odometer, data, spawnedIn, isWitnessed: odometer && host.isWitnessed }, basis);
  records.forEach((record, i) => {
    writeRecord(out, record, changedFields(record, undefined), i === records.length - 1, basis);
  });
}

/** What turns `earlier`, the revision before, into `host`. Writes nothing and returns false if no delta can say it. */
export function writeDelta(
  out: Writer,
  host: Snapshot,
  earlier: Pick<Snapshot, "records" | "odometer">,
  basis: Basis,
): boolean {
  const before = earlier.records;
  const { records } = host;
  const fields: number[] = [];
  let last = -1;
  let known = 0;
  for (let i = 0; i <= records.length; i++) {
    // Most records are tombstones that have not changed, and need not be read.
    for (; i < records.length && before[known] === records[i]; i++, known++) fields.push(0);
    const epoch = i < records.length ? records[i].epoch : Infinity;
    for (; known < before.length && before[known].epoch < epoch; known++)
      if (before[known].phase !== "done") return false;
    if (i === records.length) break;
    const base = known < before.length && before[known].epoch === epoch ? before[known++] : undefined;
    fields.push(base === records[i] ? 0 : changedFields(records[i], base));
    if (fields[i] !== 0) last = i;
  }
  if (last < 0) return false;
  out.uint(host.number);
  out.uint(host.revision * 4 + ENTRY.delta);
  for (let i = 0; i <= last; i++) {
    if (fields[i] === 0) continue;
    const changedAt = untoldInstant(records[i], recordOf(before, records[i].epoch));
    const odometer = i === last && host.odometer !== earlier.odometer ? host.odometer : undefined;
    const extension = odometer || changedAt !== undefined ? { changedAt, odometer } : undefined;
    writeRecord(out, records[i], fields[i], i === last, basis, extension);
  }
  return true;
}

export function writeGone(out: Writer, number: number, isDestroyed: boolean): void {
  out.uint(number);
  out.uint(isDestroyed ? ENTRY.destroyed : ENTRY.hidden);
}
