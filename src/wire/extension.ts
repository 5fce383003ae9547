import type { Json } from "../base/json.ts";
import type { Odometer } from "../playback/travel.ts";
import { EXTENSION } from "./format.ts";
import { readSections } from "./growth.ts";
import { checkHostData } from "./payload.ts";
import type { Reader } from "./reader.ts";
import type { Basis, ReadBasis } from "./values.ts";
import { readInstant, writeInstant } from "./values.ts";
import type { Writer } from "./writer.ts";
import { RUN_BYTES } from "./writer.ts";

/** What a host or a playback may carry besides its fields. A reader does without any of it that it does not know. */
export interface Extension {
  /** When a playback's change took effect, where its fields do not tell. */
  changedAt?: number;
  /** The host's, also when a playback in a delta carries it. */
  odometer?: Odometer;
  data?: Json;
  /** The run that spawned the host, where that is not the writer's own. */
  spawnedIn?: number;
  /** The reader has seen the host since its making, though it came with playbacks under way, as a clone does. */
  isWitnessed?: boolean;
}

export function writeExtension(out: Writer, extension: Extension, basis: Basis): void {
  const { changedAt, odometer, data, spawnedIn, isWitnessed } = extension;
  out.nested(() => {
    if (changedAt !== undefined) out.section(EXTENSION.changedAt, () => writeInstant(out, changedAt, basis));
    if (odometer) out.section(EXTENSION.odometer, () => writeOdometer(out, odometer, basis));
    if (data !== undefined) out.section(EXTENSION.data, () => out.json(data));
    if (spawnedIn !== undefined) out.section(EXTENSION.spawnedIn, () => out.fixed(spawnedIn, RUN_BYTES));
    if (isWitnessed) out.section(EXTENSION.isWitnessed, () => {});
  });
}

export function readExtension(input: Reader, basis: ReadBasis): Extension {
  const extension: Extension = {};
  readSections(input.nested(), (tag, body) => {
    if (tag === EXTENSION.changedAt) extension.changedAt = readInstant(body, basis);
    else if (tag === EXTENSION.odometer) extension.odometer = readOdometer(body, basis);
    else if (tag === EXTENSION.data) extension.data = checkHostData(body.json(), basis.limits);
    else if (tag === EXTENSION.spawnedIn) extension.spawnedIn = body.fixed(RUN_BYTES);
    else if (tag === EXTENSION.isWitnessed) extension.isWitnessed = true;
    else return false;
    return true;
  });
  return extension;
}

function writeOdometer(out: Writer, { at, total }: Odometer, basis: Basis): void {
  writeInstant(out, at, basis);
  for (const value of [total.x, total.y, total.z, total.yaw]) out.number(value);
}

function readOdometer(input: Reader, basis: Basis): Odometer {
  const next = () => input.number(Number.MAX_VALUE);
  return { at: readInstant(input, basis), total: { x: next(), y: next(), z: next(), yaw: next() } };
}
