// A clip as bytes, in format 1. Their hash is the clip's version, so a change to what is written changes every version.
import type { ClipInfo } from "../catalog/types.ts";
import type { ChannelData, ClipData } from "../pose/data.ts";
import {
  checkClipHeader,
  damagedClip,
  PACKED_FORMAT,
  PLAIN_FORMAT,
  splitClipFile,
  startClipFile,
} from "./clip-header.ts";
import { findBrokenKey, INTERPOLATIONS, PATHS, splitReference, valuesPerKey, WIDTHS } from "./keys.ts";
import { parsePackedClip } from "./packed/packed-clip.ts";
import { fields, list, natural, oneOf, optional, seconds, text, where } from "./shape.ts";
import { nodeTable, timelineTable } from "./tables.ts";

const positive = where<number>("1 or more", (value) => natural(value) > 0);
const Description = fields({
  clip: fields({ name: text, duration: seconds }),
  /** Name and occurrence. */
  nodes: list(fields([text, natural])),
  /** The count of keys in each list of times. */
  timelines: list(positive),
  /** Node, path, interpolation, timeline and width; then, if it moves one morph target only, which. */
  channels: list(fields([natural, oneOf([0, 1, 2, 3]), oneOf([0, 1, 2]), natural, positive, optional(natural)])),
  /** How many of the last channels are the reference pose. */
  reference: optional(natural),
});

/** `info` must be checked, so that equal clips have equal text. Its version and uri are left out. */
export function encodeClipFile(
  info: ClipInfo,
  own: readonly ChannelData[],
  reference?: readonly ChannelData[],
): Uint8Array {
  const channels = [...own, ...(reference ?? [])];
  const nodes = nodeTable(channels);
  const timelines = timelineTable(channels);
  const description = {
    clip: { ...info, version: undefined, uri: undefined },
    nodes: nodes.items,
    timelines: timelines.items.map((times) => times.length),
    channels: channels.map(({ path, morph, interpolation, times, values }, i) => [
      nodes.indices[i],
      PATHS.indexOf(path),
      INTERPOLATIONS.indexOf(interpolation),
      timelines.indices[i],
      values.length / times.length / valuesPerKey(interpolation),
      ...(morph === undefined ? [] : [morph]),
    ]),
    reference: reference?.length,
  };
  const arrays = [...timelines.items, ...channels.map((channel) => channel.values)];
  const count = arrays.reduce((sum, array) => sum + array.length, 0);
  const bytes = startClipFile(PLAIN_FORMAT, description, count * 4);
  // Little-endian, as typed arrays are wherever WebAssembly and WebGL run.
  const numbers = new Float32Array(bytes.buffer, bytes.length - count * 4);
  let at = 0;
  for (const array of arrays) {
    numbers.set(array, at);
    at += array.length;
  }
  return bytes;
}

/** Reads a clip file of any format. */
export function parseClipFile(bytes: Uint8Array, label = "The clip file"): ClipData {
  return (checkClipHeader(bytes, label) === PACKED_FORMAT ? parsePackedClip : parsePlainClip)(bytes, label);
}

/** For a file of format 1 whose header is sound. A bundle that needs only this has no reader of format 2. */
export function parsePlainClip(bytes: Uint8Array, label = "The clip file"): ClipData {
  const { description, body } = splitClipFile(bytes, label, Description);
  const damaged = (problem: string) => damagedClip(label, problem);
  let at = 0;
  const take = (count: number) => {
    const start = at;
    at += count * 4;
    if (at > body.length) throw damaged("it has fewer numbers than it describes");
    return new Float32Array(new Uint8Array(body.subarray(start, at)).buffer);
  };
  const timelines = description.timelines.map(take);
  const channels = description.channels.map(([nodeIndex, pathIndex, kind, timeline, width, morph], index) => {
    const [target, path, interpolation, times] = [
      description.nodes[nodeIndex],
      PATHS[pathIndex],
      INTERPOLATIONS[kind],
      timelines[timeline],
    ];
    if (!target || !times || (path !== "weights" && width !== WIDTHS[path]))
      throw damaged(`channel ${index} is misdescribed`);
    const values = take(times.length * width * valuesPerKey(interpolation));
    const channel = { node: target[0], occurrence: target[1], path, morph, interpolation, times, values };
    const problem = findBrokenKey(channel);
    if (problem) throw damaged(`channel ${index} ${problem}`);
    return channel;
  });
  if (at !== body.length) throw damaged("its length is not the one it describes");
  return { ...description.clip, ...splitReference(channels, description.reference) };
}
