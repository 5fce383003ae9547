import type { ClipInfo } from "../catalog/types.ts";
import type { VirtualTime } from "./virtual-time.ts";

/** One call of a replica's `load`. Only its first ending counts. */
export interface TestLoad {
  /** What is asked for. */
  readonly clip: ClipInfo;
  /** Aborted when the replica no longer wants it. */
  readonly signal: AbortSignal;
  /** False once it has finished or failed. An abort does not end it, so a test can send a result that comes too late. */
  readonly pending: boolean;
  /** Resolves it with the clip's content. */
  finish(): void;
  /** Rejects it. */
  fail(cause?: unknown): void;
}

/** A `load` function whose downloads end when the test says so. */
export class TestLoader<Content = ClipInfo> {
  /** Every load that was asked for, oldest first. */
  readonly loads: TestLoad[] = [];
  /** Seconds until a new load finishes by itself. With Infinity it waits for `finish` or `fail`. Default 0. */
  delay = 0;
  /** Called with each new load. */
  onLoad: ((load: TestLoad) => void) | undefined;
  readonly #time: VirtualTime;
  readonly #content: (clip: ClipInfo) => Content | Promise<Content>;

  /** Without `content`, a clip's content is its `ClipInfo`. */
  constructor(time: VirtualTime, content?: (clip: ClipInfo) => Content | Promise<Content>) {
    this.#time = time;
    this.#content = content ?? ((clip) => clip as Content);
  }

  /** Fits `ReplicaOptions.load`, and may be passed unbound. */
  readonly load = (clip: ClipInfo, signal: AbortSignal): Promise<Content> =>
    new Promise((resolve, reject) => {
      const end = (settle: () => void) => {
        if (!load.pending) return;
        load.pending = false;
        try {
          settle();
        } catch (cause) {
          reject(cause);
        }
      };
      const load = {
        clip,
        signal,
        pending: true,
        finish: () => end(() => resolve(this.#content(clip))),
        fail: (cause: unknown = new Error("the test failed this load")) => end(() => reject(cause)),
      };
      this.loads.push(load);
      this.onLoad?.(load);
      if (this.delay === 0) load.finish();
      else if (this.delay !== Infinity) this.#time.after(this.delay, load.finish);
    });

  /** The loads that have not ended: of one clip, or of all. */
  pending(clip?: string): TestLoad[] {
    return this.loads.filter((load) => load.pending && (clip === undefined || load.clip.name === clip));
  }

  /** Finishes the pending loads of one clip, or of all. */
  finish(clip?: string): void {
    for (const load of this.pending(clip)) load.finish();
  }

  /** Fails the pending loads of one clip, or of all. */
  fail(clip?: string, cause?: unknown): void {
    for (const load of this.pending(clip)) load.fail(cause);
  }
}
