import type { Queue } from "./queue.ts";

/** Threads that pose. Give it to `new Pose` or to `threeEvaluator` as the option `pool`. */
export interface PosePool {
  /** How many threads pose, the main one included. */
  readonly threads: number;
  /** Why that is only one, or undefined. */
  readonly reason: string | undefined;
  /** Returns when every pose presented so far is done. Reading a pose does this by itself. */
  finish(): void;
  /** Ends the workers. Its poses go on, on the main thread. */
  dispose(): Promise<void>;
  /** @internal */
  readonly queue: Queue | undefined;
}
