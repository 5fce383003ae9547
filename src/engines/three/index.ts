export { threeCrowd } from "./crowd/crowd.ts";
export type { Crowd, CrowdHit, CrowdMember, CrowdOptions } from "./crowd/types.ts";
export { type ThreeEvaluatorOptions, threeEvaluator } from "./evaluator.ts";
export { type ModelFromThreeOptions, modelFromThree, type ThreeClipNotes } from "./model.ts";
export type { ThreeEvaluator } from "./types.ts";
