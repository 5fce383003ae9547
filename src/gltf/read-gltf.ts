import { quote } from "../base/errors.ts";
import { budget } from "../files/reading.ts";
import { inContext } from "../files/refusal.ts";
import type { OpenFile } from "../files/source.ts";
import type { SkeletonData } from "../pose/data.ts";
import { occurrences } from "../pose/names.ts";
import { type Keys, planKeys } from "./animations.ts";
import { Buffers } from "./buffers.ts";
import { parseContainer } from "./container.ts";
import { type LinkOptions, readLinked } from "./linked-files.ts";
import { readNodes } from "./nodes.ts";
import { extensionChecker } from "./required-extensions.ts";
import { entry } from "./schema.ts";

interface GltfOptions extends LinkOptions {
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
  const readExternal = async (uri: string) => {
    const bytes = await readLinked(file, uri, "buffer", options);
    spendOnFiles(bytes.length);
    return bytes;
  };
  let place = file.label;
  try {
    const skeleton = readNodes(root, spend);
    const buffers = new Buffers(container, readExternal, spend);
    const checkExtensions = extensionChecker(root.extensionsRequired);
    const context = { root, buffers, skeleton, occurrences: occurrences(skeleton), spend, checkExtensions };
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
