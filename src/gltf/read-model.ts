import { quote } from "../base/errors.ts";
import { type Limits, overLimit, resolveLimits } from "../base/limits.ts";
import { checkOptionNames } from "../base/options.ts";
import { Catalog } from "../catalog/catalog.ts";
import { checkClipInfo } from "../catalog/clip-info.ts";
import type { ClipInfo } from "../catalog/types.ts";
import { checkMarkerCount } from "../files/bounds.ts";
import { encodeClipFile } from "../files/clip-file.ts";
import { contentHash } from "../files/hash.ts";
import type { ModelData } from "../files/model.ts";
import { checkPrefix, LOAD_OPTIONS, type ModelOptions, type ModelSource } from "../files/options.ts";
import { resolveReading } from "../files/reading.ts";
import { inContext } from "../files/refusal.ts";
import { openFile } from "../files/source.ts";
import type { SkeletonData } from "../pose/data.ts";
import { withHumanoid } from "../pose/rig/given-roles.ts";
import type { Humanoid } from "../pose/rig/roles.ts";
import { nameClips } from "./clip-names.ts";
import { type ExtrasMarkers, markersInExtras } from "./extras.ts";
import type { MarkersFile } from "./markers-file.ts";
import { type ReadHooks, readModelFiles } from "./model-files.ts";
import type { Animation } from "./read-gltf.ts";
import { rigWarnings } from "./rig-warnings.ts";

const MARKERS_FILE_BYTES = 16 * 2 ** 20;

/** All that a model's files say, as plain data: what `loadModel` wraps and `bake` writes. */
export async function readModel(
  sources: ModelSource | readonly ModelSource[],
  options: ModelOptions = {},
  hooks: ReadHooks = {},
): Promise<ModelData> {
  checkOptionNames(options, "loadModel", [...LOAD_OPTIONS, "markers", "bufferFolder", "humanoid", "prefix"]);
  const prefix = checkPrefix(options.prefix);
  const limits = resolveLimits(options.limits);
  const files = await readModelFiles(sources, options, limits, hooks);

  const warnings: string[] = [];
  const found = files.flatMap((file) => file.animations.map((animation) => ({ animation, file })));
  if (found.length === 0) warnings.push("The model has no animation. Check that it was exported with its clips.");
  if (found.length > limits.clipVersions)
    throw overLimit(`The count of clips in ${files[0].label}`, limits, "clipVersions");
  const names = nameClips(files, (name, given) =>
    warnings.push(`Another clip is named ${quote(name)}, so this one is ${quote(given)}.`),
  );
  const markers = await readMarkers(options, new Map(names.map((name, i) => [name, found[i].animation.duration])));

  const notes = names.map((name) => markers?.clips.get(name)?.markers);
  const inExtras = markersInExtras(
    found.map(({ animation }, i) => (notes[i] ? undefined : animation.extras)),
    files[0].label,
  );
  const marked = names.map((name, i) => ({ name, markers: notes[i] ?? inExtras[i] }));
  checkMarkerCount([...marked, ...(markers?.blendSpaces ?? [])], files[0].label);

  files[0].skeleton = withRoles(files[0].skeleton, options, markers);

  const content = new Map<string, Uint8Array>();
  const rests = new Map<string, SkeletonData>();
  const catalog = new Catalog([], { limits });
  const clips = found.map(({ animation, file: { label, skeleton } }, i) => {
    const described = describeClip(names[i], animation, inExtras[i], label, markers, limits, warnings);
    const info = { ...described, name: prefix + described.name };
    const file = encodeClipFile(info, animation.channels);
    const version = contentHash(file);
    content.set(version, file);
    rests.set(version, skeleton);
    catalog.publish({ ...info, version });
    hooks.onProgress?.("Hashing clips", i + 1, found.length);
    return catalog.get(info.name) as ClipInfo;
  });
  for (const space of markers?.blendSpaces ?? []) {
    try {
      const points = space.points.map((point) => ({ ...point, clip: prefix + point.clip }));
      catalog.publishBlend({ ...space, name: prefix + space.name, points });
    } catch (error) {
      throw inContext((markers as MarkersFile).where(["blendSpaces", space.name]), error, "bad-markers");
    }
  }
  const keys = found.map(({ animation, file }, i) => ({ ...animation, name: clips[i].name, rest: file.skeleton }));
  warnings.push(...rigWarnings(files, keys));
  return { clips, catalog, content, skeleton: files[0].skeleton, rests, warnings };
}

function withRoles(skeleton: SkeletonData, { humanoid }: ModelOptions, markers: MarkersFile | undefined): SkeletonData {
  if (humanoid !== undefined || !markers) return withHumanoid(skeleton, humanoid);
  try {
    return withHumanoid(skeleton, markers.humanoid as Humanoid | undefined);
  } catch (error) {
    throw inContext(markers.where(["humanoid"]), error, "bad-markers");
  }
}

async function readMarkers({ markers, ...options }: ModelOptions, durations: Map<string, number>) {
  if (markers === undefined) return undefined;
  const { bytes, label } = await openFile(markers, "markers file", {
    ...resolveReading(options),
    maxBytes: MARKERS_FILE_BYTES,
  });
  const { parseMarkersFile } = await import("./markers-file.ts");
  return parseMarkersFile(bytes, durations, label);
}

/** A clip's checked entry, with a stand-in for its version. */
function describeClip(
  name: string,
  { duration, early, ignored }: Animation,
  inExtras: ExtrasMarkers,
  label: string,
  file: MarkersFile | undefined,
  limits: Limits,
  warnings: string[],
): ClipInfo {
  const notes = file?.clips.get(name);
  const markers = inExtras === "foreign" ? undefined : inExtras;
  if (inExtras === "foreign") {
    warnings.push(`Clip ${quote(name)}: extras.markers is ignored, as it is not a list of { name, time }.`);
  }
  if (early < 0) {
    warnings.push(`Clip ${quote(name)} has keys from ${+early.toFixed(3)} s, and what is before 0 never plays.`);
  }
  if (ignored > 0) {
    warnings.push(
      `Clip ${quote(name)}: ${ignored} of its channels are ignored, as they are empty, repeated or move no node.`,
    );
  }
  let info: ClipInfo;
  try {
    info = checkClipInfo({ name, version: "0", duration, markers }, limits);
  } catch (error) {
    throw inContext(label, error, "bad-model");
  }
  if (!file || !notes) return info;
  try {
    return checkClipInfo({ ...info, ...notes, markers: notes.markers ?? info.markers }, limits);
  } catch (error) {
    throw inContext(file.where(["clips", name]), error, "bad-markers");
  }
}
