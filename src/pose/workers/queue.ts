import * as F from "../kernel/format.ts";
import { needs, writeJob } from "../kernel/job.ts";
import type { Block, Kernel, KernelExports } from "../kernel/kernel.ts";
import type { Matrices } from "../matrices.ts";
import type { Skeleton } from "../skeleton.ts";

/** See kernel/assembly/threads.ts. */
interface ThreadExports extends KernelExports {
  runJobs(job: number, end: number, scratch: number): void;
  help(queue: number, scratch: number): number;
  isDone(queue: number): number;
}

const JOBS_IN_BATCH = 32;
const JOBS_START = F.QUEUE_BATCHES + F.QUEUE_BATCH_COUNT * 8;
const QUEUE_BYTES = 1024 * 1024;
/** For each thread. A pose that needs more, with some 3,000 nodes, is not queued. */
const SCRATCH_BYTES = 256 * 1024;
/** A batch takes well under a millisecond, so a worker that holds one this long is taken for dead. */
const PATIENCE_MS = 5000;

/**
 * Jobs on their way to the workers, in shared memory. They start on each batch while the main thread is still adding
 * the next. Only the main thread writes a job, and never changes one that it has published.
 */
export class Queue {
  /** Counts the times that all work was finished. */
  round = 0;
  readonly block: Block;
  private readonly kernel: Kernel;
  private readonly onStall: () => void;
  private isOpen = true;
  private end: number;
  private batchStart: number;
  private jobs = 0;
  private batches = 0;

  /** `block.address` is 0 if there was no room. */
  constructor(kernel: Kernel, threads: number, onStall: () => void) {
    this.kernel = kernel;
    this.onStall = onStall;
    // The kernel owns the block: workers go on reading it even if every reference to the pool is dropped.
    this.block = kernel.allocate(QUEUE_BYTES + threads * SCRATCH_BYTES, kernel);
    this.end = this.batchStart = this.block.address + JOBS_START;
    if (this.block.address === 0) return;
    kernel.u8.fill(0, this.block.address, this.end);
    kernel.queues.add(this);
  }

  /** The main thread is thread 0. */
  scratchOf(thread: number): number {
    return this.block.address + QUEUE_BYTES + thread * SCRATCH_BYTES;
  }

  /** Takes the job that was just prepared. False if the caller must run it itself. */
  add(skeleton: Skeleton, matrices: Matrices): boolean {
    if (needs.scratchBytes > SCRATCH_BYTES || needs.jobBytes > QUEUE_BYTES - JOBS_START) return false;
    if (this.end + needs.jobBytes > this.scratchOf(0) || this.batches === F.QUEUE_BATCH_COUNT) this.finish();
    if (!this.isOpen) return false;
    writeJob(this.kernel, this.end, skeleton, matrices.address, false);
    matrices.round = this.round;
    this.end += needs.jobBytes;
    if (++this.jobs === JOBS_IN_BATCH) this.publish();
    return true;
  }

  /** Shares what is left with the workers, and returns when every job is done. */
  finish(): void {
    const { address } = this.block;
    const start = address + JOBS_START;
    if (!this.isOpen || this.end === start) return;
    const exports = this.kernel.exports as ThreadExports;
    exports.runJobs(this.batchStart, this.end, this.scratchOf(0));
    exports.help(address, this.scratchOf(0));
    const isDone = exports.isDone(address) !== 0 || this.wait();
    if (!isDone) exports.runJobs(start, this.batchStart, this.scratchOf(0));
    this.end = this.batchStart = start;
    this.jobs = this.batches = 0;
    this.round = (this.round + 1) & 0x3fffffff;
    if (!isDone) this.onStall();
  }

  /** Finishes, and tells the workers to leave. The block must stay until they have. */
  close(): void {
    this.finish();
    if (!this.kernel.queues.delete(this)) return;
    this.isOpen = false;
    Atomics.store(this.kernel.i32, (this.block.address + F.QUEUE_STOP) >> 2, 1);
    Atomics.notify(this.kernel.i32, (this.block.address + F.QUEUE_PUBLISHED) >> 2);
  }

  private publish(): void {
    const { i32 } = this.kernel;
    const counter = (this.block.address + F.QUEUE_PUBLISHED) >> 2;
    const entry = ((this.block.address + F.QUEUE_BATCHES) >> 2) + (i32[counter] & (F.QUEUE_BATCH_COUNT - 1)) * 2;
    i32[entry] = this.batchStart;
    i32[entry + 1] = this.end;
    Atomics.add(i32, counter, 1);
    Atomics.notify(i32, counter, 1);
    this.batchStart = this.end;
    this.jobs = 0;
    this.batches++;
  }

  private wait(): boolean {
    const exports = this.kernel.exports as ThreadExports;
    // Time is counted in short steps, so that a machine's sleep or a debugger's pause does not use it up.
    for (let waited = 0, before = performance.now(); waited < PATIENCE_MS; ) {
      if (exports.isDone(this.block.address)) return true;
      const now = performance.now();
      waited += Math.min(now - before, 100);
      before = now;
    }
    return false;
  }
}
