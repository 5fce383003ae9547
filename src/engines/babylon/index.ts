export { type BabylonEvaluatorOptions, babylonEvaluator } from "./evaluator.ts";
export type { BabylonNode } from "./types.ts";
