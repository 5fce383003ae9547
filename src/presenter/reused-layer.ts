import type { Layering, Point } from "../catalog/types.ts";
import type { Layer, Playback } from "../playback/types.ts";
import type { Bend } from "./bend.ts";

/** Turns the replica's `now()` into the time that a host's clock follows. */
export interface TimeBase {
  /** For this frame. */
  readonly offset: number;
}

export const LOCAL_TIME: TimeBase = { offset: 0 };

/** How a playback's layers go on from an instant, for as long as nothing but straight lines are needed. */
export interface Course {
  base: TimeBase;
  span: number;
  rate: number;
  /** The timeline's. */
  weight: number;
  weightRate: number;
  bend: Bend | undefined;
  /** Set when the span ends only because the cycle does, and the next cycles are just the same. */
  loop: Loop | undefined;
}

export interface Loop {
  /** Goes on in that cycle. False when crossing into it needs a full frame. */
  enter(cycle: number): boolean;
}

/** Ends a course just before what ends it, so that the frame which gets there is worked out in full. */
export const MARGIN = 1e-6;

/** A layer that is used again on every frame, so that a steady playback costs two multiplications and no garbage. */
export class ReusedLayer<Content> implements Layer<Content> {
  content!: Content;
  track = "";
  time = 0.5;
  weight = 0.5;
  priority = 0;
  mask: Layering["mask"];
  additive = false;
  playback: Playback | undefined;
  cycle = 0;
  target: Point | undefined;
  // They start as fractions so that the engine stores them as doubles from the first.
  #base = LOCAL_TIME;
  #from = 0.5;
  #span = 0.5;
  #time = 0.5;
  #rate = 0.5;
  #weight = 0.5;
  #weightRate = 0.5;
  #length = 0.5;
  #loop: Loop | undefined;
  #bend: Bend | undefined;
  #part = 0;

  /** From the `time` and `weight` that it has at `now`. They change by the course's rates, times the two scales. */
  setCourse(now: number, course: Course, part: number, timeScale: number, share: number, length: number): void {
    const { bend } = course;
    this.#length = length;
    this.#loop = course.span > 0 ? course.loop : undefined;
    this.#bend = bend;
    this.#part = part;
    this.#base = course.base;
    this.#from = now + course.base.offset;
    this.#span = course.span;
    this.#time = this.time;
    this.#rate = course.rate * timeScale;
    this.#weight = bend ? course.weight : this.weight;
    this.#weightRate = bend ? course.weightRate : course.weightRate * share;
  }

  /** False when its course does not reach that far. */
  follow(now: number): boolean {
    const elapsed = now + this.#base.offset - this.#from;
    if (!(elapsed >= 0)) return false;
    const reached = this.#time + this.#rate * elapsed;
    if (elapsed < this.#span) {
      this.time = reached;
      this.weight = this.#weight + this.#weightRate * elapsed;
      return this.#bend === undefined || this.#bend.apply(this, this.#part, now, elapsed);
    }
    // In line, since a call that the engine does not inline would box its numbers.
    const cycles = Math.floor(reached / this.#length);
    const time = reached - cycles * this.#length;
    const isClearOfEdges = time > MARGIN && time < this.#length - MARGIN;
    if (!isClearOfEdges || !this.#loop?.enter(this.cycle + cycles)) return false;
    this.cycle += cycles;
    this.time = this.#time = time;
    this.#from = now + this.#base.offset;
    this.#span = ((this.#rate > 0 ? this.#length : 0) - time) / this.#rate - MARGIN;
    return true;
  }
}
