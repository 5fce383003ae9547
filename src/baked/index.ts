export type { Model } from "../files/model.ts";
export type { LoadOptions } from "../files/options.ts";
export { type ClipLoaderOptions, clipLoader } from "./clip-loader.ts";
export { loadBakedModel } from "./load-baked-model.ts";
export { type CatalogOptions, loadCatalog } from "./load-catalog.ts";
