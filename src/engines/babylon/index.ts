export { babylonEvaluator } from "./evaluator.ts";
export type { BabylonNode } from "./types.ts";
