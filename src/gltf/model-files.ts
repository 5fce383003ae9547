import { badArgument } from "../base/checks.ts";
import type { Limits } from "../base/limits.ts";
import { checkName } from "../base/names.ts";
import type { ModelOptions, ModelSource } from "../files/options.ts";
import { resolveReading } from "../files/reading.ts";
import { asFolder, decodeEscapes, openFile, toUrl } from "../files/source.ts";
import type { NamedFile } from "./clip-names.ts";
import { type Gltf, readGltf } from "./read-gltf.ts";

export interface ReadHooks {
  /** Told of each external buffer before it is read. */
  onBuffer?(url: URL): void;
  onProgress?(step: string, done: number, total: number): void;
}

type ModelFile = Gltf & NamedFile & { label: string };

/** In order, and one at a time, so that only one file's meshes are in memory. */
export async function readModelFiles(
  sources: ModelSource | readonly ModelSource[],
  options: ModelOptions,
  limits: Limits,
  { onBuffer, onProgress }: ReadHooks,
): Promise<ModelFile[]> {
  const list = withoutRepeats(Array.isArray(sources) ? sources : [sources]);
  if (list.length === 0) throw badArgument("The count of model files", "1 or more", 0);
  const reading = resolveReading(options);
  const bufferFolder =
    options.bufferFolder === undefined ? undefined : asFolder(toUrl(options.bufferFolder, "bufferFolder"));
  const files: ModelFile[] = [];
  for (const given of list) {
    const isChosen = typeof given === "object" && given !== null && "source" in given;
    const file = await openFile(isChosen ? given.source : given, "model", reading);
    const stem = isChosen ? checkName(given.name, "A model file's name", limits) : stemOf(file.url);
    const onAnimation = (done: number, total: number) => onProgress?.(`Reading ${file.label}`, done, total);
    const gltf = await readGltf(file, { ...reading, bufferFolder, onBuffer, onAnimation });
    // Mixamo adds an empty "Take 001" to each of its files.
    if (list.length > 1) gltf.animations = gltf.animations.filter((each) => each.channels.length + each.ignored > 0);
    files.push({ ...gltf, label: file.label, stem, isChosen });
  }
  return files;
}

/** "hero.glb *.glb" is how a shell puts one file first. */
function withoutRepeats(sources: readonly ModelSource[]): ModelSource[] {
  const placeOf = (source: ModelSource) =>
    typeof source === "string" || source instanceof URL ? toUrl(source, "The model").href : source;
  return [...new Map(sources.map((source) => [placeOf(source), source])).values()];
}

function stemOf(url: URL | undefined): string | undefined {
  if (!url?.pathname.startsWith("/")) return undefined;
  // Composed, since macOS may spell a file's name otherwise than the server does.
  return decodeEscapes(url.pathname.slice(url.pathname.lastIndexOf("/") + 1))
    .replace(/(\.fbx)?\.\w+$/i, "")
    .normalize();
}
