import { addEffect, invalidate } from "@react-three/fiber";
import type { Clip } from "../../pose/index.ts";
import type { Replica } from "../../replica/replica.ts";

/** In milliseconds: how often the replica is updated while no frames come. */
const IDLE_INTERVAL = 50;

/** Updates a replica before each frame, and tells the hooks when it has. */
export class Driver {
  readonly replica: Replica<Clip>;
  readonly #listeners = new Set<() => void>();
  readonly #preparations = new Set<() => void>();
  #wantsFrame = false;

  constructor(replica: Replica<Clip>) {
    this.replica = replica;
  }

  /** Returns the function that stops it. */
  start(): () => void {
    let hadFrame = false;
    const stopFrames = addEffect(() => {
      hadFrame = true;
      this.#update();
    });
    // A hidden tab, a canvas that is not mounted and frameloop="demand" give no frames, but the link must live on.
    const timer = setInterval(() => {
      if (!hadFrame) this.#update();
      hadFrame = false;
    }, IDLE_INTERVAL);
    return () => {
      stopFrames();
      clearInterval(timer);
    };
  }

  /** Calls the listener after each update. Fits `useSyncExternalStore`. */
  readonly subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  /** Calls the listener before each update. Returns the function that stops that. */
  beforeUpdate(listener: () => void): () => void {
    this.#preparations.add(listener);
    return () => this.#preparations.delete(listener);
  }

  /** For frameloop="demand": says that a pose has changed. */
  requestFrame(): void {
    if (this.#wantsFrame) return;
    this.#wantsFrame = true;
    // Asked for at once, the frame that is about to be drawn would use the request up.
    queueMicrotask(() => {
      this.#wantsFrame = false;
      invalidate();
    });
  }

  #update(): void {
    for (const listener of this.#preparations) listener();
    this.replica.update();
    for (const listener of this.#listeners) listener();
  }
}
