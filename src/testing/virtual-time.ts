import { badArgument, checkFinite, checkNonNegative } from "../base/checks.ts";

interface Task {
  readonly at: number;
  readonly order: number;
  readonly run: () => void;
}

const precedes = (a: Task, b: Task) => a.at < b.at || (a.at === b.at && a.order < b.order);

// Taken at import, so that a test's fake timers do not stop virtual time.
const afterPromises: (done: () => void) => unknown = globalThis.setImmediate ?? globalThis.setTimeout;

/** Resolves when every promise callback that is ready has run. */
export function settle(): Promise<void> {
  return new Promise((resolve) => afterPromises(resolve));
}

/** The period of a rate in a second. */
export function periodOf(rate: number, what: string): number {
  if (checkFinite(rate, what) <= 0) throw badArgument(what, "above 0", rate);
  return 1 / rate;
}

/**
 * A clock that moves only when told to. Tasks run in the order of their times, and ties in the order of scheduling.
 *
 * @example
 * const time = new VirtualTime();
 * const authority = new Authority({ catalog, nowSeconds: () => time.now });
 * time.every(1 / 20, () => authority.update());
 * await time.advance(60);
 */
export class VirtualTime {
  #now = 0;
  #scheduled = 0;
  /** A binary heap. */
  readonly #tasks: Task[] = [];

  /** Seconds since it was made. */
  get now(): number {
    return this.#now;
  }

  /** Runs `task` once, this many seconds from now. */
  after(seconds: number, task: () => void): void {
    const added = { at: this.#now + checkNonNegative(seconds, "A task's delay"), order: this.#scheduled++, run: task };
    const tasks = this.#tasks;
    let place = tasks.length;
    for (let parent = (place - 1) >> 1; place > 0 && precedes(added, tasks[parent]); parent = (place - 1) >> 1) {
      tasks[place] = tasks[parent];
      place = parent;
    }
    tasks[place] = added;
  }

  /** Runs `task` once in each period, first after `first` seconds. Returns the function that ends it. */
  every(period: number, task: () => void, first = period): () => void {
    if (checkFinite(period, "A period") <= 0) throw badArgument("A period", "above 0", period);
    let ended = false;
    const again = () => {
      if (ended) return;
      this.after(period, again);
      task();
    };
    this.after(first, again);
    return () => {
      ended = true;
    };
  }

  /** Runs what is due in the next `seconds`, and lets promises settle after each task. */
  async advance(seconds: number): Promise<void> {
    const end = this.#now + checkNonNegative(seconds, "The time to advance");
    do await settle();
    while (this.#runNext(end));
  }

  /** As `advance`, and faster, but no promise settles on the way, so no load ends. */
  advanceSync(seconds: number): void {
    const end = this.#now + checkNonNegative(seconds, "The time to advance");
    while (this.#runNext(end));
  }

  /** Lets time pass while nothing runs. What fell due runs late, and a repeating task only once. */
  stall(seconds: number): void {
    this.#now += checkNonNegative(seconds, "A stall");
  }

  /** Runs the next task that is due by `end`. With none, moves to `end` and returns false. */
  #runNext(end: number): boolean {
    const task = this.#tasks.length > 0 && this.#tasks[0].at <= end ? this.#takeFirst() : undefined;
    this.#now = Math.max(this.#now, task ? task.at : end);
    task?.run();
    return task !== undefined;
  }

  #takeFirst(): Task {
    const tasks = this.#tasks;
    const first = tasks[0];
    const last = tasks.pop() as Task;
    if (tasks.length === 0) return first;
    let place = 0;
    for (let child = 1; child < tasks.length; child = 2 * place + 1) {
      if (child + 1 < tasks.length && precedes(tasks[child + 1], tasks[child])) child++;
      if (precedes(last, tasks[child])) break;
      tasks[place] = tasks[child];
      place = child;
    }
    tasks[place] = last;
    return first;
  }
}
