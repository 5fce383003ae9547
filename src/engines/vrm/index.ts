export { vrmEvaluator } from "./evaluator.ts";
export type { Vrm, VrmExpression } from "./types.ts";
