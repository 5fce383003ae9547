import { PlayheadError } from "../base/errors.ts";
import { checkOptionNames } from "../base/options.ts";
import type { ClipInfo } from "../catalog/types.ts";
import { contentHash } from "../files/hash.ts";
import { createModel, type Model } from "../files/model.ts";
import { LOAD_OPTIONS, type LoadOptions } from "../files/options.ts";
import { tooLarge } from "../files/reading.ts";
import { labelOf, readUrl } from "../files/source.ts";
import { fetchClipFile, resolveUri } from "./folder.ts";
import { openCatalog } from "./load-catalog.ts";
import { parseSkeletonFile } from "./skeleton-file.ts";

const DOWNLOADS_AT_ONCE = 8;

/**
 * Reads a whole baked folder: the catalog, the skeleton and every version of every clip. It is for a server that
 * checks hits with `model.pose`. `maxBytes` bounds the clip files together.
 *
 * @param base The folder that `playhead bake` wrote, or its catalog.json, as a URL or (in Node) a path.
 */
export async function loadBakedModel(base: string | URL, options: LoadOptions = {}): Promise<Model> {
  checkOptionNames(options, "loadBakedModel", LOAD_OPTIONS);
  const { catalog, skeleton: wanted, url, reading } = await openCatalog(base, options);
  const skeletonUrl = await resolveUri(wanted.uri, url, "the skeleton", "bad-catalog");
  const label = labelOf(skeletonUrl);
  const skeletonFile = await readUrl(skeletonUrl, label, reading);
  const skeleton = parseSkeletonFile(skeletonFile, label);
  if (contentHash(skeletonFile) !== wanted.version) {
    throw new PlayheadError("bad-catalog", `${label} is altered: its hash is not the catalog's. Bake it again.`);
  }

  const content = new Map<string, Uint8Array>();
  const versions = catalog.pins.map((pin) => pin.info).filter((clip) => !clip.points);
  let total = 0;
  for (let first = 0; first < versions.length; first += DOWNLOADS_AT_ONCE) {
    const downloads = versions.slice(first, first + DOWNLOADS_AT_ONCE).map(async (clip) => {
      const bytes = await fetchClipFile(clip, url, reading);
      total += bytes.length;
      if (total > reading.maxBytes) throw tooLarge(`The size of the clips of ${labelOf(url)}`, reading);
      content.set(clip.version, bytes);
    });
    await Promise.all(downloads);
  }
  const clips = catalog
    .names()
    .map((name) => catalog.get(name) as ClipInfo)
    .filter((clip) => !clip.points);
  return createModel({ clips, catalog, content, skeleton, warnings: [] });
}
