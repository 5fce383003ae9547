export type { Clip } from "./clip.ts";
export { Pose } from "./pose.ts";
export type { Skeleton } from "./skeleton.ts";
