export { loadModel } from "./load-model.ts";
export type { Model } from "./model.ts";
export type { LoadOptions, ModelOptions, ModelSource } from "./options.ts";
export type { FileSource } from "./source.ts";
