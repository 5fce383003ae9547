export { threeCrowd } from "./crowd/crowd.ts";
export type { Crowd, CrowdHit, CrowdMember } from "./crowd/types.ts";
export { type ThreeEvaluatorOptions, threeEvaluator } from "./evaluator.ts";
export type { ThreeEvaluator } from "./types.ts";
