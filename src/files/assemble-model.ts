import { PlayheadError, quote } from "../base/errors.ts";
import { type Limits, resolveLimits } from "../base/limits.ts";
import { Catalog } from "../catalog/catalog.ts";
import { checkClipInfo } from "../catalog/clip-info.ts";
import type { ClipInfo } from "../catalog/types.ts";
import type { ChannelData, ClipData, SkeletonData } from "../pose/data.ts";
import { occurrences } from "../pose/names.ts";
import { withHumanoid } from "../pose/rig/given-roles.ts";
import type { Humanoid } from "../pose/rig/roles.ts";
import { skeletonOf } from "../pose/skeleton.ts";
import { encodeClipFile } from "./clip-file.ts";
import { contentHash } from "./hash.ts";
import { findBrokenKey, valuesPerKey, WIDTHS, withoutRepeats } from "./keys.ts";
import { type Model, modelFromData } from "./model.ts";
import { checkPrefix } from "./options.ts";
import { badModel } from "./refusal.ts";

/** The options of `createModel`, which `modelFromThree` has too. */
export interface CreateModelOptions {
  /** Put before the name of each clip. */
  prefix?: string;
  /** Joints by role, where they are not found or are found wrongly; false for no humanoid. */
  humanoid?: Humanoid | false;
  /** For the catalog. Give the values that the authority has. */
  limits?: Partial<Limits>;
}

export const CREATE_OPTIONS = ["prefix", "humanoid", "limits"];

/** What a catalog says of a clip besides its keys. */
export type ClipNotes = Pick<ClipInfo, "markers" | "defaults" | "clientMay">;

/** A channel that names its node by index. Its numbers are not checked yet. */
export type IndexedChannel = Omit<ChannelData, "node" | "occurrence"> & { readonly node: number };

type InPlaceKeys = Pick<ClipData, "channels"> & Pick<ClipInfo, "travel">;

export interface IndexedClip extends ClipNotes {
  name: string;
  /** Default: the time of its last key. */
  duration?: number;
  channels: readonly IndexedChannel[];
  /** Takes the travel out of its checked keys. */
  extractTravel?(clip: Required<Pick<ClipData, "name" | "duration" | "channels" | "rest">>): InPlaceKeys;
}

/** A model from nodes and keys that are in memory. */
export function assembleModel(
  nodes: SkeletonData,
  given: readonly IndexedClip[],
  options: CreateModelOptions,
  warnings: string[] = [],
): Model {
  const prefix = checkPrefix(options.prefix);
  const limits = resolveLimits(options.limits);
  const skeleton = withHumanoid(nodes, options.humanoid);
  const { noBody } = skeletonOf(skeleton);
  if (noBody?.isNear) warnings.push(`The model is nearly a humanoid, but ${noBody.reason}.`);

  const catalog = new Catalog([], { limits });
  const content = new Map<string, Uint8Array>();
  const clips = given.map(({ channels: indexed, extractTravel, ...clip }) => {
    const name = prefix + clip.name;
    if (catalog.get(name)) throw new PlayheadError("bad-model", `Two clips are named ${quote(clip.name)}. Rename one.`);
    const keyed = checkChannels(clip.name, indexed, skeleton);
    const duration = clip.duration ?? indexed.reduce((last, { times }) => Math.max(last, times[times.length - 1]), 0);
    const inPlace = extractTravel?.({ name: clip.name, duration, channels: keyed, rest: skeleton });
    const { channels, travel }: InPlaceKeys = inPlace ?? { channels: keyed };
    const info = checkClipInfo({ ...clip, name, duration, travel, version: "0" }, limits);
    const file = encodeClipFile(info, channels);
    const version = contentHash(file);
    content.set(version, file);
    catalog.publish({ ...info, version });
    return catalog.get(name) as ClipInfo;
  });
  const rests = new Map(clips.map(({ version }) => [version, skeleton]));
  return modelFromData({ clips, catalog, content, skeleton, rests, warnings });
}

function checkChannels(clipName: string, channels: readonly IndexedChannel[], skeleton: SkeletonData): ChannelData[] {
  const occurrenceOf = occurrences(skeleton);
  const moved = new Set<string>();
  return channels.map((given) => {
    const { node, path, morph, interpolation, times, values } = given;
    const { name, alias, weights } = skeleton.nodes[node];
    const label = name || alias ? quote(name || (alias as string)) : `node ${node}`;
    const refuse = (problem: string) => badModel(`Clip ${quote(clipName)}: the ${path} channel of ${label} ${problem}`);

    const width = path !== "weights" ? WIDTHS[path] : morph === undefined ? weights.length : 1;
    const needed = times.length * width * valuesPerKey(interpolation);
    const target = `${node} ${path} ${morph}`;
    if (width === 0) throw refuse("is for a node with no morph targets");
    if (times.length === 0) throw refuse("has no keys");
    if (times[0] < 0) throw refuse("has a key before 0");
    if (values.length !== needed)
      throw refuse(`has ${values.length} numbers, but its ${times.length} keys need ${needed}`);
    if (moved.has(target)) throw refuse("is there twice");
    moved.add(target);

    const channel = { ...given, node: name, occurrence: occurrenceOf[node] };
    const problem = findBrokenKey(channel);
    if (problem) throw refuse(problem);
    return withoutRepeats(channel);
  });
}
