import type { Json } from "../base/json.ts";
import type { HostClock } from "../playback/host-clock.ts";
import type { Odometer } from "../playback/travel.ts";
import type { Extension } from "./extension.ts";
import { readExtension } from "./extension.ts";
import { ENTRY, HOST_FLAG } from "./format.ts";
import { readBits } from "./growth.ts";
import { malformed, type Reader } from "./reader.ts";
import { type RecordPatch, readPatches } from "./record-reader.ts";
import type { ReadBasis } from "./values.ts";
import { readInstant, readName } from "./values.ts";

export interface DeltaEntry {
  readonly kind: "delta";
  readonly number: number;
  readonly revision: number;
  readonly patches: readonly RecordPatch[];
  /** Undefined for a host that has never travelled, and in a delta that leaves it as it was. */
  readonly odometer: Odometer | undefined;
}

export interface WholeEntry extends Omit<DeltaEntry, "kind"> {
  readonly kind: "whole";
  readonly id: string;
  readonly flags: number;
  readonly clock: HostClock;
  readonly data: Json | undefined;
  /** The run that spawned it, where the entry tells: by its extension, or else by its oldest playback. */
  readonly spawnedIn: number | undefined;
  readonly isWitnessed: boolean;
}

export interface GoneEntry {
  readonly kind: "hidden" | "destroyed";
  readonly number: number;
}

export type Entry = DeltaEntry | WholeEntry | GoneEntry;

export function readEntry(input: Reader, basis: ReadBasis): Entry {
  const number = input.uint();
  const head = input.uint();
  const kind = head % 4;
  const revision = Math.floor(head / 4);
  if (kind === ENTRY.delta) {
    const patches = readPatches(input, basis);
    return { kind: "delta", number, revision, patches, odometer: patches.at(-1)?.extension?.odometer };
  }
  if (kind !== ENTRY.whole) return { kind: kind === ENTRY.hidden ? "hidden" : "destroyed", number };
  const flags = readBits(input, HOST_FLAG.extension, "a new flag of a host");
  const id = readName(input, basis.limits);
  const lag = flags & HOST_FLAG.lag ? input.number() : 0;
  const frozenAt = flags & HOST_FLAG.frozen ? readInstant(input, basis) : undefined;
  const {
    odometer,
    data,
    spawnedIn,
    isWitnessed = false,
  }: Extension = flags & HOST_FLAG.extension ? readExtension(input, basis) : {};
  const patches = flags & HOST_FLAG.empty ? [] : readPatches(input, basis);
  if (patches.some(({ intent }) => !intent)) throw malformed("a snapshot has a playback without a pin");
  return {
    kind: "whole",
    number,
    revision,
    id,
    flags,
    clock: { lag, frozenAt },
    patches,
    odometer,
    data,
    isWitnessed,
    spawnedIn: spawnedIn ?? patches[0]?.intent?.run,
  };
}
