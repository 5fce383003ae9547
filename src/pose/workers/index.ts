export { createPosePool, type PosePoolOptions } from "./create-pool.ts";
export type { PosePool } from "./pool.ts";
