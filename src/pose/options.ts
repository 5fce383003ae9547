import { badArgument } from "../base/checks.ts";
import type { PosePool } from "./workers/pool.ts";
import type { Queue } from "./workers/queue.ts";

/** Goes by shape, so that a bundle without `playhead/workers` holds none of its code. */
export function queueOf(pool: PosePool | undefined): Queue | undefined {
  if (pool === undefined) return undefined;
  if (typeof pool?.finish !== "function") throw badArgument("pool", "the awaited result of createPosePool()", pool);
  return pool.queue;
}
