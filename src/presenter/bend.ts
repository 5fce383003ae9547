import type { BlendWeights } from "../catalog/blend-weights.ts";

/** How far a host's time may stray from the replica's before what wears off on the one no longer fits the other. */
const STRAY = 1e-4;
const ROUNDING = 1e-9;

/** Shared, since the layers of one playback follow each other: each clip's share, and how much of all has no layer yet. */
const blend = { shares: [] as number[], left: 0.5 };

/** A weight on its way from what was on screen to the timeline's. Instants are on the replica's clock. */
export interface CatchUp {
  readonly from: number;
  readonly since: number;
  readonly over: number;
}

/**
 * What bends the straight lines of one playback's layers: a blend point that moves, and a weight that catches up.
 * Each is a straight line itself, so a frame needs no record. Times are seconds from `start`.
 */
export class Bend {
  #since = 0.5;
  #span = 0.5;
  #weightsAt: BlendWeights | undefined;
  /** The first and the last of the blend's clips that have a layer. */
  #firstPart = 0;
  #lastPart = 0;
  #x = 0.5;
  #y = 0.5;
  #xRate = 0.5;
  #yRate = 0.5;
  #from = 0.5;
  #progress = 0.5;
  #progressRate = 0.5;

  /** Begins afresh at `now`, with nothing that moves. */
  start(now: number): void {
    this.#since = now;
    this.#span = Infinity;
    this.#weightsAt = undefined;
    this.#xRate = this.#yRate = this.#from = this.#progressRate = 0;
    this.#progress = 1;
  }

  /** Adds to the motion of the blend point: at the speed that leads from `from` to `to` in `over`, for `left` seconds. */
  movePoint(from: readonly number[], to: readonly number[], over: number, left: number): void {
    this.#xRate += (to[0] - from[0]) / over;
    if (from.length > 1) this.#yRate += (to[1] - from[1]) / over;
    this.#span = Math.min(this.#span, left);
  }

  /** The blend point starts at `point`. */
  setBlend(weightsAt: BlendWeights | undefined, point: readonly number[]): void {
    this.#weightsAt = weightsAt;
    this.#x = point[0];
    this.#y = point.length > 1 ? point[1] : 0;
    this.#firstPart = -1;
  }

  /** That clip of the blend has a layer. Call in their order. */
  addPart(part: number): void {
    if (this.#firstPart < 0) this.#firstPart = part;
    this.#lastPart = part;
  }

  setCatchUp({ from, since, over }: CatchUp): void {
    this.#from = from;
    this.#progress = (this.#since - since) / over;
    this.#progressRate = 1 / over;
    this.#span = Math.min(this.#span, since + over - this.#since);
  }

  /** Turns the timeline's weight in `layer` into that of this part on screen. False when the bend does not reach so far. */
  apply(layer: { weight: number }, part: number, now: number, hostSeconds: number): boolean {
    const seconds = now - this.#since;
    if (!(seconds < this.#span && Math.abs(seconds - hostSeconds) < STRAY)) return false;
    const progress = this.#progress + this.#progressRate * seconds;
    layer.weight = this.#from * (1 - progress) + layer.weight * progress;
    if (!this.#weightsAt) return true;
    if (part === this.#firstPart) {
      this.#weightsAt(this.#x + this.#xRate * seconds, this.#y + this.#yRate * seconds, blend.shares);
      blend.left = 1;
    }
    const share = blend.shares[part];
    layer.weight *= share;
    blend.left -= share;
    // A clip that loses all its weight, or gains some, changes the list of layers.
    return share > 0 && (part !== this.#lastPart || blend.left < ROUNDING);
  }
}
