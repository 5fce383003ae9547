import type { Catalog } from "../catalog/catalog.ts";
import { checkOptionNames, LOAD_OPTIONS, type LoadOptions } from "../gltf/options.ts";
import { resolveReading } from "../gltf/reading.ts";
import { labelOf, readUrl } from "../gltf/source.ts";
import { parseCatalogFile } from "./catalog-file.ts";
import { catalogUrl } from "./folder.ts";

/**
 * Reads a baked catalog, which is all that an authority needs. The newest bake's versions are the current ones, and
 * those of earlier bakes stay resolvable.
 *
 * @param base The folder that `playhead bake` wrote, or its catalog.json, as a URL or (in Node) a path.
 * @example
 * const authority = new Authority({ catalog: await loadCatalog("public/knight") });
 */
export async function loadCatalog(base: string | URL, options: LoadOptions = {}): Promise<Catalog> {
  return (await openCatalog(base, options, "loadCatalog")).catalog;
}

/** @internal */
export async function openCatalog(base: string | URL, options: LoadOptions, caller: string) {
  checkOptionNames(options, caller, LOAD_OPTIONS);
  const reading = resolveReading(options);
  const url = catalogUrl(base);
  const label = labelOf(url);
  // Unlike the files that it names, the catalog changes under its name.
  const bytes = await readUrl(url, label, { ...reading, cache: "no-cache" });
  return { ...parseCatalogFile(bytes, label, options.limits), url, reading };
}
