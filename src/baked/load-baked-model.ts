import { checkOptionNames } from "../base/options.ts";
import type { ClipInfo } from "../catalog/types.ts";
import { parseClipFile } from "../files/clip-file.ts";
import { type Model, modelFromData } from "../files/model.ts";
import { LOAD_OPTIONS, type LoadOptions } from "../files/options.ts";
import { budget } from "../files/reading.ts";
import { labelOf, readBeside } from "../files/source.ts";
import type { SkeletonData } from "../pose/data.ts";
import { fetchClipFile, fetchSkeletonFile } from "./fetch-files.ts";
import { resolveUri } from "./folder.ts";
import { openCatalog } from "./load-catalog.ts";

const DOWNLOADS_AT_ONCE = 8;
/** About how much more a skeleton takes in memory than as a file. */
const SKELETON_GROWTH = 8;

/**
 * Reads a whole baked folder: the catalog, the skeleton and every version of every clip. It is for a server that
 * checks hits with `model.pose`. `maxBytes` bounds the clips together, unpacked.
 *
 * @param base The folder that `playhead bake` wrote, or its catalog.json, as a URL or (in Node) a path.
 */
export async function loadBakedModel(base: string | URL, options: LoadOptions = {}): Promise<Model> {
  checkOptionNames(options, "loadBakedModel", LOAD_OPTIONS);
  const opened = await openCatalog(base, options);
  const { catalog, skeleton: wanted, reading } = opened;
  const { skeleton } = await readBeside(opened, async (url) => {
    const place = await resolveUri(wanted.uri, url, "the skeleton", "bad-catalog");
    return fetchSkeletonFile(place, wanted.version, "The skeleton", reading);
  });

  const spend = budget(`The size of the clips of ${labelOf(opened.url)}`, reading);
  const content = new Map<string, Uint8Array>();
  const rests = new Map<string, SkeletonData>();
  const rigsByHash = new Map([[wanted.version, Promise.resolve(skeleton)]]);
  const versions = catalog.pins.map((pin) => pin.info).filter(hasKeys);
  for (let first = 0; first < versions.length; first += DOWNLOADS_AT_ONCE) {
    const downloads = versions.slice(first, first + DOWNLOADS_AT_ONCE).map(async (clip) => {
      const { bytes, unpackedBytes, rig } = await readBeside(opened, (url) => fetchClipFile(clip, url, reading));
      spend(Math.max(bytes.length, unpackedBytes));
      content.set(clip.version, bytes);
      if (!rig) return;
      const loading =
        rigsByHash.get(rig.hash) ??
        rig.fetch(reading).then((file) => {
          spend(file.bytes * SKELETON_GROWTH);
          return file.skeleton;
        });
      rigsByHash.set(rig.hash, loading);
      rests.set(clip.version, await loading);
    });
    await Promise.all(downloads);
  }
  const clips = catalog
    .names()
    .map((name) => catalog.get(name) as ClipInfo)
    .filter(hasKeys);
  return modelFromData({ clips, catalog, content, parseClip: parseClipFile, rests, skeleton, warnings: [] });
}

function hasKeys({ points, control }: ClipInfo): boolean {
  return !points && !control;
}
