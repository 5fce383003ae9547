import { Catalog } from "../catalog/catalog.ts";
import type { ClipInfo } from "../catalog/types.ts";
import { contentHash } from "../files/hash.ts";
import type { ModelData } from "../files/model.ts";
import { CATALOG_FILE, encodeCatalogFile } from "./catalog-file.ts";
import { encodeSkeletonFile } from "./skeleton-file.ts";

export const SKELETONS = "skeletons";

export interface Baked {
  /** The model's clips, each with its `uri`, and then its blend spaces. */
  clips: ClipInfo[];
  /** By their paths in the folder. The catalog file is last, so that written in order it never names a missing file. */
  files: Map<string, Uint8Array>;
}

/**
 * Turns a model into the files of a baked folder, in memory. It publishes the model's clips into `catalog`, so give
 * the catalog of an earlier bake to keep that one's versions.
 */
export function bake(model: ModelData, catalog = new Catalog()): Baked {
  const files = new Map<string, Uint8Array>();
  const clips = model.catalog.names().map((name) => {
    const info = model.catalog.get(name) as ClipInfo;
    const content = model.content.get(info.version);
    const uri = content && clipPath(info.version);
    if (uri) files.set(uri, content);
    catalog.publish({ ...info, uri });
    return catalog.get(name) as ClipInfo;
  });
  const skeletonFile = encodeSkeletonFile(model.skeleton);
  const version = contentHash(skeletonFile);
  const skeleton = { version, uri: `${SKELETONS}/${version}.json` };
  files.set(skeleton.uri, skeletonFile);
  files.set(CATALOG_FILE, encodeCatalogFile({ catalog, skeleton }));
  return { clips, files };
}

export function clipPath(version: string): string {
  return `clips/${version}.clip`;
}
