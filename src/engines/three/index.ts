export { type ThreeEvaluator, type ThreeEvaluatorOptions, threeEvaluator } from "./evaluator.ts";
