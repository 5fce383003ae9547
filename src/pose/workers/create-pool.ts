import { badArgument, checkFunction } from "../../base/checks.ts";
import { describeCause } from "../../base/errors.ts";
import { checkOptionNames } from "../../base/options.ts";
import { kernelInfo, loadKernel } from "../kernel/kernel.ts";
import { hex } from "../kernel/shared-binary.generated.ts";
import type { PosePool } from "./pool.ts";
import { Queue } from "./queue.ts";
import { startThread, type Thread } from "./thread.ts";

const MOST_WORKERS = 64;
/** The main thread adds jobs about as fast as this many workers run them. */
const MOST_BY_DEFAULT = 3;
const STARTING_MS = 20_000;

/** The options of {@link createPosePool}. */
export interface PosePoolOptions {
  /** Threads besides the main one, 0 to 64. Default: one less than the processor's cores, and at most 3. */
  workers?: number;
  /** Told once if the pool has to use one thread, at the start or later. Default: `console.warn`. */
  onFallback?: (reason: string) => void;
}

/**
 * Starts workers that pose large crowds. Where there is no shared memory, or no worker can start, it says so and gives
 * a pool that uses the main thread alone, so the same code runs everywhere.
 *
 * @example
 * const pool = await createPosePool();
 * for (const id of ids) replica.host(id).attach(new Pose(model.skeleton, { pool }));
 */
export async function createPosePool(options: PosePoolOptions = {}): Promise<PosePool> {
  checkOptionNames(options, "createPosePool", ["workers", "onFallback"]);
  const { workers = Math.min(countCores() - 1, MOST_BY_DEFAULT), onFallback = warn } = options;
  if (!Number.isInteger(workers) || workers < 0 || workers > MOST_WORKERS) {
    throw badArgument("workers", `a whole number from 0 to ${MOST_WORKERS}`, workers);
  }
  checkFunction(onFallback, "onFallback");
  const pool = new Pool(onFallback);
  if (workers > 0) await pool.start(workers);
  else pool.reason = options.workers === 0 ? "No workers were asked for." : "The processor has one core.";
  return pool;
}

class Pool implements PosePool {
  reason: string | undefined = undefined;
  queue: Queue | undefined = undefined;
  private readonly workers: Thread[] = [];
  private readonly onFallback: (reason: string) => void;
  private onStop = () => {};
  private stopped = Promise.resolve();

  constructor(onFallback: (reason: string) => void) {
    this.onFallback = onFallback;
  }

  get threads(): number {
    return this.reason === undefined ? this.workers.length + 1 : 1;
  }

  finish(): void {
    this.queue?.finish();
  }

  dispose(): Promise<void> {
    this.stop("The pool was disposed of.");
    return this.stopped;
  }

  async start(count: number): Promise<void> {
    const kernel = loadKernel();
    if (!kernel) return this.fallBack(`Workers need WebAssembly: ${kernelInfo().reason}`);
    if (typeof SharedArrayBuffer === "undefined" || globalThis.crossOriginIsolated === false) {
      return this.fallBack(
        "There is no shared memory. Serve the page with the headers Cross-Origin-Opener-Policy: same-origin and " +
          "Cross-Origin-Embedder-Policy: require-corp.",
      );
    }
    const fail = (cause: unknown) => this.fallBack(`A worker failed: ${describeCause(cause)}`);
    const timer = setTimeout(fail, STARTING_MS, "it did not start in time");
    try {
      kernel.share(hex);
      const queue = new Queue(kernel, count + 1, () => fail("it stopped answering"));
      if (queue.block.address === 0) return this.fallBack("The kernel's memory is full.");
      this.queue = queue;
      const shared = { module: kernel.module, memory: kernel.memory, queue: queue.block.address };
      while (this.workers.length < count) {
        this.workers.push(startThread({ ...shared, scratch: queue.scratchOf(this.workers.length + 1) }, fail));
      }
      await new Promise<void>((resolve) => {
        this.onStop = resolve;
        Promise.all(this.workers.map((worker) => worker.ready)).then(() => resolve());
      });
    } catch (error) {
      fail(error);
    } finally {
      clearTimeout(timer);
    }
  }

  private fallBack(reason: string): void {
    // Not at once: this may be the middle of a `present`, where no user code may run.
    if (this.stop(reason)) queueMicrotask(() => this.onFallback(reason));
  }

  private stop(reason: string): boolean {
    if (this.reason !== undefined) return false;
    const { queue } = this;
    this.reason = reason;
    queue?.close();
    this.onStop();
    this.stopped = Promise.all(this.workers.map((worker) => worker.end())).then((haveLeft) => {
      if (queue && haveLeft.every(Boolean)) loadKernel()?.free(queue.block);
    });
    return true;
  }
}

function countCores(): number {
  const inNode = globalThis.process?.getBuiltinModule?.("node:os").availableParallelism();
  return inNode ?? globalThis.navigator?.hardwareConcurrency ?? 2;
}

function warn(reason: string): void {
  console.warn(`Playhead poses on one thread. ${reason}`);
}
