import { badArgument } from "../base/checks.ts";
import { checkOptionNames } from "../base/options.ts";
import { Catalog } from "../catalog/catalog.ts";
import { LOAD_OPTIONS, type LoadOptions } from "../files/options.ts";
import { resolveReading } from "../files/reading.ts";
import { labelOf, openUrl } from "../files/source.ts";
import { parseCatalogFile } from "./catalog-file.ts";
import { catalogUrl } from "./folder.ts";

/** The options of `loadCatalog`. */
export interface CatalogOptions extends LoadOptions {
  /** A catalog to publish the clips into and return, such as a running authority's. */
  into?: Catalog;
}

/**
 * Reads a baked catalog, which is all that an authority needs. The newest bake's versions are the current ones, and
 * those of earlier bakes stay resolvable.
 *
 * @param base The folder that `playhead bake` wrote, or its catalog.json, as a URL or (in Node) a path.
 * @example
 * const authority = new Authority({ catalog: await loadCatalog("public/knight") });
 * await loadCatalog("public/knight", { into: authority.catalog }); // After another bake.
 */
export async function loadCatalog(base: string | URL, options: CatalogOptions = {}): Promise<Catalog> {
  checkOptionNames(options, "loadCatalog", [...LOAD_OPTIONS, "into"]);
  const { into } = options;
  if (into !== undefined && !(into instanceof Catalog)) throw badArgument("into", "a Catalog", into);
  const { catalog } = await openCatalog(base, options);
  if (!into) return catalog;
  for (const { info } of catalog.pins) into.adopt(info);
  for (const name of catalog.names()) into.publish(catalog.resolve(name).info);
  return into;
}

/** @internal */
export async function openCatalog(base: string | URL, options: LoadOptions) {
  const reading = resolveReading(options);
  const url = catalogUrl(base);
  const label = labelOf(url);
  // Unlike the files that it names, the catalog changes under its name.
  const { bytes, movedTo } = await openUrl(url, label, { ...reading, cache: "no-cache" });
  return { ...parseCatalogFile(bytes, label, options.limits), url, movedTo, reading };
}
