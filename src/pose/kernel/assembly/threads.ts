// The kernel for shared memory: the same exports, and the loops that take batches of jobs from a queue.
import * as F from "../format";
import { evaluate } from "./index";
import { address } from "./lanes";

export { evaluate, matricesOfLocals, prepareSkeleton, skin } from "./index";

/** Some tens of microseconds. Batches come faster than a sleeping thread wakes. */
const SPINS = 100_000;

/** Runs the jobs between two addresses. */
export function runJobs(job: usize, end: usize, scratch: usize): void {
  for (; job < end; job += address(job + F.JOB_BYTES)) evaluate(job, scratch);
}

/** Runs batches until none is unclaimed, and returns how many had then been published. */
export function help(queue: usize, scratch: usize): i32 {
  while (true) {
    const next = atomic.load<i32>(queue, F.QUEUE_CLAIMED);
    if (next == atomic.load<i32>(queue, F.QUEUE_PUBLISHED) || atomic.load<i32>(queue, F.QUEUE_STOP)) return next;
    if (atomic.cmpxchg<i32>(queue + F.QUEUE_CLAIMED, next, next + 1) != next) continue;
    const batch = queue + F.QUEUE_BATCHES + (next & (F.QUEUE_BATCH_COUNT - 1)) * 8;
    runJobs(address(batch), address(batch + 4), scratch);
    atomic.add<i32>(queue + F.QUEUE_DONE, 1);
  }
}

/** Waits a little for the workers, without blocking, which a page's main thread may not do. */
export function isDone(queue: usize): bool {
  const published = atomic.load<i32>(queue, F.QUEUE_PUBLISHED);
  for (let spin = 0; spin < SPINS; spin++) if (atomic.load<i32>(queue, F.QUEUE_DONE) == published) return true;
  return false;
}

/** A worker's whole life. */
export function work(queue: usize, scratch: usize): void {
  while (!atomic.load<i32>(queue, F.QUEUE_STOP)) {
    const seen = help(queue, scratch);
    let spin = 0;
    while (spin < SPINS && atomic.load<i32>(queue, F.QUEUE_PUBLISHED) == seen) spin++;
    // The timeout, in nanoseconds, covers a stop that comes just before the wait.
    if (spin == SPINS) atomic.wait<i32>(queue + F.QUEUE_PUBLISHED, seen, 1_000_000_000);
  }
}
