import { quote } from "../base/errors.ts";
import { type Limits, overLimit, resolveLimits } from "../base/limits.ts";
import { checkOptionNames } from "../base/options.ts";
import { Catalog } from "../catalog/catalog.ts";
import { checkClipInfo } from "../catalog/clip-info.ts";
import type { ClipInfo } from "../catalog/types.ts";
import { checkMarkerCount } from "../files/bounds.ts";
import { encodeClipFile } from "../files/clip-file.ts";
import { contentHashAsync } from "../files/hash-async.ts";
import type { ModelData } from "../files/model.ts";
import { checkPrefix, LOAD_OPTIONS, type ModelOptions, type ModelSource } from "../files/options.ts";
import { resolveReading } from "../files/reading.ts";
import { inContext } from "../files/refusal.ts";
import { openFile } from "../files/source.ts";
import type { SkeletonData } from "../pose/data.ts";
import { withHumanoid } from "../pose/rig/given-roles.ts";
import type { Humanoid } from "../pose/rig/roles.ts";
import { nameClips } from "./clip-names.ts";
import type { Draft } from "./edits/edit-clips.ts";
import { type ExtrasMarkers, markersInExtras } from "./extras.ts";
import type { MarkersFile } from "./markers-file.ts";
import { type ReadHooks, readModelFiles } from "./model-files.ts";
import type { Animation } from "./read-gltf.ts";
import { controlWarnings, rigWarnings } from "./rig-warnings.ts";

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
  const names = nameClips(files, warnings);
  const markers = await readMarkers(options, new Map(names.map((name, i) => [name, found[i].animation.duration])));

  const isVrm = Boolean(files[0].skeleton.humanoid);
  files[0].skeleton = withRoles(files[0].skeleton, options, markers);
  const { skeleton, label } = files[0];

  const sourcesOfCuts = new Set([...(markers?.edits.values() ?? [])].map(({ source }) => source));
  const needsExtras = (name: string) => sourcesOfCuts.has(name) || !markers?.clips.get(name)?.markers;
  const inExtras = markersInExtras(
    found.map(({ animation }, i) => (needsExtras(names[i]) ? animation.extras : undefined)),
    label,
  );
  let drafts = found.map(({ animation, file }, i): Draft => {
    warnings.push(...oddities(names[i], animation, inExtras[i]));
    const { duration, channels } = animation;
    return { name: names[i], duration, channels, rest: file.skeleton, label: file.label, inExtras: inExtras[i] };
  });
  const fitWarnings = rigWarnings(
    files,
    drafts.map((draft) => ({ ...draft, name: prefix + draft.name })),
  );
  if (markers?.edits.size) {
    const { editClips } = await import("./edits/edit-clips.ts");
    drafts = editClips(drafts, markers, skeleton, resolveReading(options), warnings);
  }
  const marked = drafts.map(({ name, inExtras }) => ({ name, markers: markers?.clips.get(name)?.markers ?? inExtras }));
  checkMarkerCount([...marked, ...(markers?.blendSpaces ?? [])], label);

  const content = new Map<string, Uint8Array>();
  const rests = new Map<string, SkeletonData>();
  const catalog = new Catalog([], { limits });
  const encoded = drafts.map((draft, i) => {
    const info = { ...describeClip(draft, markers, limits), name: prefix + draft.name };
    hooks.onProgress?.("Hashing clips", i, drafts.length);
    return { draft, info, file: encodeClipFile(info, draft.channels, draft.reference) };
  });
  const versions = await Promise.all(encoded.map(({ file }) => contentHashAsync(file)));
  const clips = encoded.map(({ draft, info, file }, i) => {
    const version = versions[i];
    content.set(version, file);
    rests.set(version, draft.rest);
    catalog.publish({ ...info, version });
    return catalog.get(info.name) as ClipInfo;
  });
  if (markers) publishEntries(markers, catalog, prefix);
  warnings.push(...fitWarnings, ...controlWarnings(catalog, skeleton, isVrm));
  return { clips, catalog, content, skeleton, rests, warnings };
}

/** The file's blend spaces and controls. */
function publishEntries({ blendSpaces, controls, where }: MarkersFile, catalog: Catalog, prefix: string): void {
  const inEntry = (path: string[], publish: () => void) => {
    try {
      publish();
    } catch (error) {
      throw inContext(where(path), error, "bad-markers");
    }
  };
  for (const space of blendSpaces) {
    const points = space.points.map((point) => ({ ...point, clip: prefix + point.clip }));
    inEntry(["blendSpaces", space.name], () => catalog.publishBlend({ ...space, name: prefix + space.name, points }));
  }
  for (const control of controls) {
    inEntry(["controls", control.name], () => catalog.publishControl({ ...control, name: prefix + control.name }));
  }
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

function oddities(name: string, { early, ignored }: Animation, inExtras: ExtrasMarkers): string[] {
  const warnings: string[] = [];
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
  return warnings;
}

/** A clip's checked entry, with a stand-in for its version. */
function describeClip(draft: Draft, file: MarkersFile | undefined, limits: Limits): ClipInfo {
  const { name, duration, travel, inExtras, label } = draft;
  const notes = file?.clips.get(name);
  const markers = inExtras === "foreign" || notes?.markers ? undefined : inExtras;
  let info: ClipInfo;
  try {
    info = checkClipInfo({ name, version: "0", duration, markers }, limits);
  } catch (error) {
    throw inContext(label, error, "bad-model");
  }
  if (!file || !notes) return info;
  try {
    return checkClipInfo({ ...info, ...notes, travel, markers: notes.markers ?? info.markers }, limits);
  } catch (error) {
    throw inContext(file.where(["clips", name]), error, "bad-markers");
  }
}
