export type { Model } from "../files/model.ts";
export type { LoadOptions, ModelOptions, ModelSource } from "../files/options.ts";
export type { FileSource } from "../files/source.ts";
export { loadModel } from "./load-model.ts";
