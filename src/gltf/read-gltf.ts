import { quote } from "../base/errors.ts";
import { describeStandIn } from "../files/foreign.ts";
import { type ReadOptions, tooLarge } from "../files/reading.ts";
import { badModel, inContext } from "../files/refusal.ts";
import { isInside, labelOf, type OpenFile, parseUrl, readBeside, readUrl } from "../files/source.ts";
import type { SkeletonData } from "../pose/data.ts";
import { occurrences } from "../pose/names.ts";
import { type Keys, planKeys } from "./animations.ts";
import { Buffers } from "./buffers.ts";
import { parseContainer } from "./container.ts";
import { readNodes } from "./nodes.ts";
import { entry } from "./schema.ts";

interface GltfOptions extends ReadOptions {
  bufferFolder: URL | undefined;
  /** Told of each external buffer before it is read. */
  onBuffer?: (url: URL) => void;
  onAnimation?: (done: number, total: number) => void;
}

export interface Animation extends Keys {
  /** As in the file; "" when it has none. */
  name: string;
  extras: unknown;
}

export interface Gltf {
  skeleton: SkeletonData;
  animations: Animation[];
}

/** The nodes and animations of one file. */
export async function readGltf(file: OpenFile, options: GltfOptions): Promise<Gltf> {
  const container = parseContainer(file.bytes, file.label, options.maxBytes);
  const { root } = container;
  const spend = budget("its unpacked animation data", options);
  const spendOnFiles = budget("the size of its buffers", options);
  const readExternal = (uri: string) =>
    readBeside(file, async (model) => {
      const url = await locateBuffer(uri, model, options.bufferFolder);
      options.onBuffer?.(url);
      const bytes = await readUrl(url, `its buffer ${labelOf(uri)}`, options);
      const standIn = describeStandIn(bytes);
      if (standIn) throw badModel(`its buffer ${labelOf(uri)} ${standIn}`);
      spendOnFiles(bytes.length);
      return bytes;
    });
  let place = file.label;
  try {
    const skeleton = readNodes(root, spend);
    const buffers = new Buffers(container, readExternal, spend);
    const context = { root, buffers, skeleton, occurrences: occurrences(skeleton), spend };
    // All clips are planned before any is read, so that too many keys are refused before they take memory.
    const plans = root.animations.map((_, index) => {
      place = file.label;
      const animation = entry(root, "animations", index);
      place = `${file.label}, clip ${quote(animation.name || `animation_${index}`)}`;
      return { animation, place, readKeys: planKeys(animation, context) };
    });
    const animations: Animation[] = [];
    for (const plan of plans) {
      options.signal?.throwIfAborted();
      place = plan.place;
      const { name, extras } = plan.animation;
      animations.push({ name, extras, ...(await plan.readKeys()) });
      options.onAnimation?.(animations.length, plans.length);
    }
    return { skeleton, animations };
  } catch (error) {
    throw inContext(place, error, "bad-model");
  }
}

function budget(what: string, options: ReadOptions): (bytes: number) => void {
  let spent = 0;
  return (bytes) => {
    spent += bytes;
    if (spent > options.maxBytes) throw tooLarge(what, options);
  };
}

/** A model may come from anyone, so it can name only files in the allowed folder. */
async function locateBuffer(uri: string, model: URL | undefined, allowed: URL | undefined): Promise<URL> {
  const what = `its buffer ${labelOf(uri)}`;
  const base = (model && parseUrl(".", model)) ?? allowed;
  if (!base) throw badModel(`${what} is a separate file. Load the model by its path or URL, or give bufferFolder.`);
  // Exporters often write a file's name as it is, unescaped.
  const escaped = uri.replace(
    base.protocol === "file:" ? /[#?]|%(?![\da-f]{2})/gi : /#|%(?![\da-f]{2})/gi,
    encodeURIComponent,
  );
  const url = parseUrl(escaped, base);
  if (url && ((await isInside(url, base)) || (allowed && (await isInside(url, allowed))))) return url;
  throw badModel(`${what} is outside the model's folder. Move it there, or allow its folder with bufferFolder.`);
}
