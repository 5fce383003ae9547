import { Catalog } from "../catalog/catalog.ts";
import type { ClipInfo } from "../catalog/types.ts";
import { parseClipFile } from "../files/clip-file.ts";
import { contentHash } from "../files/hash.ts";
import type { ModelData } from "../files/model.ts";
import type { SkeletonData } from "../pose/data.ts";
import { encodeCatalogFile, type Reference } from "./catalog-file.ts";
import { CATALOG_FILE, CLIPS, rigFileName, SKELETONS } from "./folder.ts";
import { packClip } from "./packing/pack-clip.ts";
import { encodeSkeletonFile } from "./skeleton-file.ts";

/** All of a bake that does not depend on what its folder holds. */
export interface Packed {
  /** The model's clips, each with its `uri`, and then its blend spaces. */
  clips: ClipInfo[];
  skeleton: Reference;
  /** By their paths in the folder. Each comes after those that it names, so it can be written in this order. */
  files: Map<string, Uint8Array>;
}

/** Turns a model's clips and skeletons into files, in memory. */
export function packModel(model: ModelData, onClip?: (done: number, total: number) => void): Packed {
  const files = new Map<string, Uint8Array>();
  const addSkeleton = (skeleton: SkeletonData, pathOf: (hash: string) => string) => {
    const bytes = encodeSkeletonFile(skeleton);
    const version = contentHash(bytes);
    files.set(pathOf(version), bytes);
    return { version, uri: pathOf(version) };
  };
  const rigHashes = new Map<SkeletonData, string>();
  const addRig = (skeleton: SkeletonData) => {
    const hash = rigHashes.get(skeleton) ?? addSkeleton(skeleton, (each) => `${CLIPS}/${rigFileName(each)}`).version;
    rigHashes.set(skeleton, hash);
    return { skeleton, hash };
  };
  const clips = model.catalog.names().map((name, index, names) => {
    const info = model.catalog.get(name) as ClipInfo;
    const content = model.content.get(info.version);
    if (!content) return info;
    const rig = model.rests.get(info.version);
    const { bytes, hash } = packClip(parseClipFile(content), info.version, rig && addRig(rig));
    const uri = `${CLIPS}/${hash}.clip`;
    files.set(uri, bytes);
    onClip?.(index + 1, names.length);
    return { ...info, uri };
  });
  return { clips, skeleton: addSkeleton(model.skeleton, (hash) => `${SKELETONS}/${hash}.json`), files };
}

/** Publishes the clips into `catalog` and adds its file, last. Give an earlier bake's to keep that one's versions. */
export function withCatalog({ clips, skeleton, files }: Packed, catalog = new Catalog()): Packed {
  for (const clip of clips) catalog.publish(clip);
  return { clips, skeleton, files: new Map(files).set(CATALOG_FILE, encodeCatalogFile({ catalog, skeleton })) };
}

/** The files of a new baked folder. */
export function bake(model: ModelData): Packed {
  return withCatalog(packModel(model));
}
