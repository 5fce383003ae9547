// Reads a clip file of format 2, whose keys are rounded and packed into bits. src/baked/packing writes it.
import type { ChannelData, ClipData } from "../../pose/data.ts";
import { damagedClip, splitClipFile } from "../clip-header.ts";
import { findBrokenKey, INTERPOLATIONS, PATHS, splitReference, valuesPerKey, WIDTHS } from "../keys.ts";
import { fields, list, natural, optional, seconds, text, where } from "../shape.ts";
import { BitReader } from "./bit-reader.ts";

/** The file ends with the first bytes of the SHA-256 of all before them. In hex they are its name. */
export const HASH_BYTES = 8;
/** What an array of numbers and the object that holds it take besides the numbers, which `unpackedBytes` counts too. */
export const ARRAY_BYTES = 256;

const Description = fields({
  name: text,
  version: text,
  duration: seconds,
  /** The hash of the skeleton file that the clip was made for. */
  rig: optional(where<string>("a hash", (value) => /^[\da-f]{16}$/.test(text(value)))),
  /** A bound on the memory that reading takes, so that a loader can refuse the file first. */
  unpackedBytes: natural,
  /** Their names. */
  nodes: list(text),
  /** How many of the last channels are the reference pose. */
  reference: optional(natural),
});
export type PackedDescription = ReturnType<typeof Description>;

/** How a channel's numbers are stored. */
export interface Rounding {
  /** Numbers are whole multiples of 2 to the power of minus this. With 0 they are exact, as their floats' bits. */
  precision: number;
  /** The part of a quaternion that is left out, as the others tell it. It is positive. */
  omitted?: number;
}

/** What a path's numbers are stored as differences from. Most scales are 1. */
export function originOf(path: ChannelData["path"]): number {
  return path === "scale" ? 1 : 0;
}

export function describePackedClip(bytes: Uint8Array, label: string): PackedDescription {
  return splitClipFile(bytes, label, Description).description;
}

export function parsePackedClip(bytes: Uint8Array, label: string): ClipData {
  const { description, body } = splitClipFile(bytes, label, Description);
  const reader = new BitReader(body.subarray(0, -HASH_BYTES), label);
  let allowance = description.unpackedBytes;
  const allocate = (length: number) => {
    allowance -= ARRAY_BYTES + length * 4;
    if (allowance < 0) throw damagedClip(label, "it has more numbers than it describes");
    return new Float32Array(length);
  };

  const timelines: Float32Array[] = [];
  for (let left = reader.natural(); left > 0; left--) {
    const times = allocate(reader.natural() + 1);
    new Int32Array(times.buffer).set(reader.series(times.length));
    timelines.push(times);
  }
  const channels: ChannelData[] = [];
  let nodeIndex = 0;
  for (let left = reader.natural(); left > 0; left--) {
    nodeIndex += reader.integer();
    const node = description.nodes[nodeIndex];
    const occurrence = reader.natural();
    const path = PATHS[reader.bits(2)];
    const interpolation = INTERPOLATIONS[reader.natural()];
    const times = timelines[reader.natural()];
    const width = path === "weights" ? reader.natural() + 1 : WIDTHS[path];
    const morph = path === "weights" ? reader.natural() - 1 : -1;
    const what = `channel ${channels.length}`;
    if (node === undefined || !interpolation || !times || (morph >= 0 && width > 1)) {
      throw damagedClip(label, `${what} is misdescribed`);
    }
    const values = allocate(times.length * width * valuesPerKey(interpolation));
    const channel = { node, occurrence, path, interpolation, times, values, ...(morph >= 0 && { morph }) };
    readValues(reader, channel);
    const problem = findBrokenKey(channel);
    if (problem) throw damagedClip(label, `${what} ${problem}`);
    channels.push(channel);
  }
  if (!reader.isAtEnd) throw damagedClip(label, "its length is not the one it describes");
  return { name: description.name, duration: description.duration, ...splitReference(channels, description.reference) };
}

/** Each of a key's numbers has a series of its own, through all the keys. */
function readValues(reader: BitReader, { path, times, values }: ChannelData): void {
  const stride = values.length / times.length;
  const precision = reader.bits(6);
  const omitted = precision > 0 && path === "rotation" && reader.bits(1) ? reader.bits(2) : undefined;
  const target = precision > 0 ? values : new Int32Array(values.buffer);
  const [origin, step] = precision > 0 ? [originOf(path), 2 ** -precision] : [0, 1];
  for (let part = 0; part < stride; part++) {
    if (part === omitted) continue;
    const series = reader.series(times.length);
    for (let key = 0; key < series.length; key++) target[key * stride + part] = origin + series[key] * step;
  }
  if (omitted === undefined) return;
  for (let at = 0; at < values.length; at += 4) {
    values[at + omitted] = Math.sqrt(
      1 - values[at] ** 2 - values[at + 1] ** 2 - values[at + 2] ** 2 - values[at + 3] ** 2,
    );
  }
}
