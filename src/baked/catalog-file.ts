import { PlayheadError } from "../base/errors.ts";
import type { Limits } from "../base/limits.ts";
import { Catalog } from "../catalog/catalog.ts";
import { checkMarkerCount } from "../files/bounds.ts";
import { inContext } from "../files/refusal.ts";
import { anyList, fields, list, text } from "../files/shape.ts";
import { encodeJsonFile, parseJsonFile } from "./json-file.ts";

const FORMAT = "playhead-catalog";

const Reference = fields({ version: text, uri: text });
/** A file of the folder, by its hash and its path. */
export type Reference = ReturnType<typeof Reference>;

const Fields = fields({
  skeleton: Reference,
  current: list(fields({ name: text, version: text })),
  /** The catalog checks each. A blend space comes after the clips that it pins. */
  clips: anyList,
});

export interface BakedCatalog {
  catalog: Catalog;
  skeleton: Reference;
}

export function encodeCatalogFile({ catalog, skeleton }: BakedCatalog): Uint8Array {
  const clips = catalog.pins.map(({ info: { name, version, ...rest } }) => ({ name, version, ...rest }));
  checkMarkerCount(clips, "With the versions that --prune would delete");
  return encodeJsonFile(FORMAT, {
    skeleton,
    current: catalog.names().map((name) => ({ name, version: catalog.get(name)?.version })),
    clips,
  });
}

export function parseCatalogFile(bytes: Uint8Array, label = "The catalog", limits?: Partial<Limits>): BakedCatalog {
  const { skeleton, current, clips } = parseJsonFile(bytes, label, FORMAT, Fields);
  checkMarkerCount(clips, label);
  const catalog = new Catalog([], { limits });
  // A name counts once, or a small file could have a large clip checked thousands of times.
  const versions = new Map(current.map(({ name, version }) => [name, version]));
  try {
    for (const clip of clips) catalog.adopt(clip);
    for (const [name, version] of versions) catalog.publish(catalog.resolve(name, version).info);
    if (versions.size !== catalog.names().length) {
      throw new PlayheadError("bad-catalog", '"current" must give a version for each name in "clips"');
    }
  } catch (error) {
    throw inContext(label, error, "bad-catalog");
  }
  return { catalog, skeleton };
}
