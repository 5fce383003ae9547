import { badArgument, checkObject, unknownKey } from "../base/checks.ts";
import type { PosePool } from "./workers/pool.ts";
import type { Queue } from "./workers/queue.ts";

export function checkOptionNames(options: unknown, what: string, known: readonly string[]): void {
  for (const key of Object.keys(checkObject(options, `The options of ${what}`))) {
    if (!known.includes(key)) throw unknownKey(key, what, known);
  }
}

/** Goes by shape, so that a bundle without `playhead/workers` holds none of its code. */
export function queueOf(pool: PosePool | undefined): Queue | undefined {
  if (pool === undefined) return undefined;
  if (typeof pool?.finish !== "function") throw badArgument("pool", "the awaited result of createPosePool()", pool);
  return pool.queue;
}
