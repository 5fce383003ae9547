// A clip as bytes. Their hash is the clip's version, so a change to what is written here changes every version.
import * as v from "valibot";
import { PlayheadError } from "../base/errors.ts";
import type { ClipInfo } from "../catalog/types.ts";
import type { ChannelData, ClipData } from "../pose/data.ts";
import { describeForeign } from "./foreign.ts";
import { findBrokenKey, INTERPOLATIONS, PATHS, valuesPerKey, WIDTHS } from "./keys.ts";
import { natural } from "./numbers.ts";
import { conform } from "./refusal.ts";

/** "PHCL" */
const MAGIC = 0x4c434850;
const FORMAT_VERSION = 1;
/** Magic, format version, the file's length and the description's, each a little-endian uint32. */
const HEADER_BYTES = 16;

const positive = v.pipe(natural, v.minValue(1));
const Description = v.object({
  clip: v.object({ name: v.string(), duration: v.pipe(v.number(), v.minValue(0), v.maxValue(1e9)) }),
  /** Name and occurrence. */
  nodes: v.array(v.tuple([v.string(), natural])),
  /** The count of keys in each list of times. */
  timelines: v.array(positive),
  /** Node, path, interpolation, timeline and width. */
  channels: v.array(v.tuple([natural, v.picklist([0, 1, 2, 3]), v.picklist([0, 1, 2]), natural, positive])),
});

/** `info` must be checked, so that equal clips have equal text. Its version and uri are left out. */
export function encodeClipFile(info: ClipInfo, channels: readonly ChannelData[]): Uint8Array {
  const nodes = new Table<[string, number]>();
  const timelines = new Table<Float32Array>();
  const rows = channels.map(({ node, occurrence, path, interpolation, times, values }) => [
    nodes.add([node, occurrence]),
    PATHS.indexOf(path),
    INTERPOLATIONS.indexOf(interpolation),
    timelines.add(times),
    values.length / times.length / valuesPerKey(interpolation),
  ]);
  const description = new TextEncoder().encode(
    JSON.stringify({
      clip: { ...info, version: undefined, uri: undefined },
      nodes: nodes.items,
      timelines: timelines.items.map((times) => times.length),
      channels: rows,
    }),
  );
  const arrays = [...timelines.items, ...channels.map((channel) => channel.values)];
  let at = HEADER_BYTES + Math.ceil(description.length / 4) * 4;
  const bytes = new Uint8Array(arrays.reduce((length, array) => length + array.byteLength, at));
  const view = new DataView(bytes.buffer);
  for (const [i, word] of [MAGIC, FORMAT_VERSION, bytes.length, at - HEADER_BYTES].entries())
    view.setUint32(i * 4, word, true);
  bytes.fill(0x20, HEADER_BYTES, at).set(description, HEADER_BYTES);
  for (const array of arrays) for (let i = 0; i < array.length; i++, at += 4) view.setFloat32(at, array[i], true);
  return bytes;
}

/** Refuses what is plainly not one whole clip file, without reading further than its header. */
export function checkClipHeader(bytes: Uint8Array, label: string): DataView {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  if (bytes.length < 4 || view.getUint32(0, true) !== MAGIC) {
    throw badClip(
      `${label} ${describeForeign(bytes) ?? 'is not a clip file. Check the address, or run "playhead bake".'}`,
    );
  }
  if (bytes.length < HEADER_BYTES) throw badClip(`${label} is cut off after ${bytes.length} bytes. Upload it again.`);
  const [version, length] = [view.getUint32(4, true), view.getUint32(8, true)];
  if (version !== FORMAT_VERSION) {
    throw badClip(
      `${label} has format version ${version}, but this Playhead reads ${FORMAT_VERSION}. Update Playhead.`,
    );
  }
  if (bytes.length < length)
    throw badClip(`${label} is cut off: it has ${bytes.length} of ${length} bytes. Upload it again.`);
  return view;
}

export function parseClipFile(bytes: Uint8Array, label = "The clip file"): ClipData {
  const view = checkClipHeader(bytes, label);
  const damaged = (problem: string) => badClip(`${label} is damaged: ${problem}`);
  let at = HEADER_BYTES + view.getUint32(12, true);
  let json: unknown;
  try {
    json = JSON.parse(new TextDecoder().decode(bytes.subarray(HEADER_BYTES, at)));
  } catch {
    throw damaged("its description is not JSON");
  }
  const description = conform(Description, json, `${label} is damaged: description`, "bad-clip");
  const take = (count: number) => {
    if (at + count * 4 > bytes.length) throw damaged("it has fewer numbers than it describes");
    const array = new Float32Array(count);
    for (let i = 0; i < count; i++, at += 4) array[i] = view.getFloat32(at, true);
    return array;
  };
  const timelines = description.timelines.map(take);
  const channels = description.channels.map(([nodeIndex, pathIndex, kind, timeline, width], index) => {
    const [target, path, interpolation, times] = [
      description.nodes[nodeIndex],
      PATHS[pathIndex],
      INTERPOLATIONS[kind],
      timelines[timeline],
    ];
    if (!target || !times || (path !== "weights" && width !== WIDTHS[path]))
      throw damaged(`channel ${index} is misdescribed`);
    const values = take(times.length * width * valuesPerKey(interpolation));
    const channel = { node: target[0], occurrence: target[1], path, interpolation, times, values };
    const problem = findBrokenKey(channel);
    if (problem) throw damaged(`channel ${index} ${problem}`);
    return channel;
  });
  if (at !== bytes.length) throw damaged("its length is not the one it describes");
  return { ...description.clip, channels };
}

export function badClip(message: string): PlayheadError {
  return new PlayheadError("bad-clip", message);
}

/** Lists equal items once. */
class Table<Item extends { join(): string }> {
  readonly items: Item[] = [];
  readonly #byIdentity = new Map<Item, number>();
  readonly #byText = new Map<string, number>();

  add(item: Item): number {
    let index = this.#byIdentity.get(item);
    if (index !== undefined) return index;
    const text = item.join();
    index = this.#byText.get(text) ?? this.items.push(item) - 1;
    this.#byText.set(text, index);
    this.#byIdentity.set(item, index);
    return index;
  }
}
