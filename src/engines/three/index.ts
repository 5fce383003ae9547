export { type ThreeEvaluatorOptions, threeEvaluator } from "./evaluator.ts";
export type { ThreeEvaluator } from "./types.ts";
