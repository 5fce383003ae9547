export type { ClipNotes, CreateModelOptions } from "../files/assemble-model.ts";
export {
  type ChannelDescription,
  type ClipDescription,
  createModel,
  type ModelDescription,
  type NodeDescription,
} from "../files/create-model.ts";
export type { Model } from "../files/model.ts";
export type { Clip } from "./clip.ts";
export { type KernelInfo, kernelInfo } from "./kernel/kernel.ts";
export { Pose, type PoseOptions } from "./pose.ts";
export type { Humanoid } from "./rig/roles.ts";
export type { Skeleton } from "./skeleton.ts";
export type { PosePool } from "./workers/pool.ts";
