// Writes a clip file of format 2, in the order in which src/files/packed/packed-clip.ts reads it.
import { hexToBytes } from "@noble/hashes/utils.js";
import { PACKED_FORMAT, startClipFile } from "../../files/clip-header.ts";
import { contentHash } from "../../files/hash.ts";
import { INTERPOLATIONS, PATHS, valuesPerKey } from "../../files/keys.ts";
import { ARRAY_BYTES, HASH_BYTES, type PackedDescription } from "../../files/packed/packed-clip.ts";
import { nodeTable, timelineTable } from "../../files/tables.ts";
import type { ClipData, SkeletonData } from "../../pose/data.ts";
import { BitWriter } from "./bit-writer.ts";
import { roundChannel } from "./rounding.ts";
import { tolerances } from "./tolerances.ts";

/** The skeleton that a clip was made for, and the hash of its file. */
export interface Rig {
  skeleton: SkeletonData;
  hash: string;
}

/** The file, and the hash that it is named by. Without a rig nothing tells what rounding would do, so none is done. */
export function packClip(clip: ClipData, version: string, rig?: Rig): { bytes: Uint8Array; hash: string } {
  const { name, duration, reference } = clip;
  const channels = [...clip.channels, ...(reference ?? [])];
  const writer = new BitWriter();
  const timelines = timelineTable(channels);
  writer.natural(timelines.items.length);
  for (const times of timelines.items) {
    writer.natural(times.length - 1);
    writer.series(Float64Array.from(new Int32Array(times.buffer, times.byteOffset, times.length)));
  }

  const nodes = nodeTable(channels);
  const allowed = rig && tolerances(channels, rig.skeleton);
  writer.natural(channels.length);
  for (const [i, channel] of channels.entries()) {
    const { path, interpolation, times, values } = channel;
    writer.integer(nodes.indices[i] - (nodes.indices[i - 1] ?? 0));
    writer.natural(channel.occurrence);
    writer.bits(PATHS.indexOf(path), 2);
    writer.natural(INTERPOLATIONS.indexOf(interpolation));
    writer.natural(timelines.indices[i]);
    if (path === "weights") {
      writer.natural(values.length / times.length / valuesPerKey(interpolation) - 1);
      writer.natural((channel.morph ?? -1) + 1);
    }
    const { precision, omitted, series } = roundChannel(channel, allowed?.get(channel));
    writer.bits(precision, 6);
    if (precision > 0 && path === "rotation") {
      writer.bits(Number(omitted !== undefined), 1);
      if (omitted !== undefined) writer.bits(omitted, 2);
    }
    for (const each of series) writer.series(each);
  }

  const arrays = [...timelines.items, ...channels.map(({ values }) => values)];
  const unpackedBytes = arrays.reduce((sum, array) => sum + ARRAY_BYTES + array.byteLength, 0);
  const names = nodes.items.map(([node]) => node);
  const description = {
    name,
    version,
    duration,
    rig: rig?.hash,
    unpackedBytes,
    nodes: names,
    reference: reference?.length,
  };
  const bytes = startClipFile(PACKED_FORMAT, description satisfies PackedDescription, writer.bytes.length + HASH_BYTES);
  bytes.set(writer.bytes, bytes.length - HASH_BYTES - writer.bytes.length);
  const hash = contentHash(bytes.subarray(0, -HASH_BYTES));
  bytes.set(hexToBytes(hash), bytes.length - HASH_BYTES);
  return { bytes, hash };
}
