import type { Clock } from "../../base/clock.ts";
import { LONGEST_CLAIM_DELAY, type Settings } from "../settings.ts";

/** How long after a claim's event `layersAt` still takes its `seenAt`, at least. */
const CLAIM_GRACE = 0.5;

/** How much of their past hosts keep: what the option `history` asks for, and whatever a claim may need. */
export class History {
  /** In seconds. This much is always kept, since a claim that is still on its way may look back that far. */
  readonly least: number;
  readonly #asked: number;
  readonly #clock: Clock;
  /** The earliest `seenAt` of the claims accepted since `#turnedAt`, and of those in the period before it. */
  #seenAt = Infinity;
  #earlierSeenAt = Infinity;
  #turnedAt = -Infinity;

  constructor({ history, claimWindow, maxViewDelay }: Settings, clock: Clock) {
    this.least = Math.max(history, claimWindow + Math.max(claimWindow, LONGEST_CLAIM_DELAY) + maxViewDelay);
    this.#asked = history;
    this.#clock = clock;
  }

  /** For how many seconds replaced records must be kept now. It grows while a claim's event waits for a late tick. */
  get keptFor(): number {
    const seenAt = Math.min(this.#seenAt, this.#earlierSeenAt);
    return seenAt === Infinity ? this.least : Math.max(this.least, this.#clock.now() - seenAt);
  }

  /** The earliest instant that `layersAt` takes. */
  start(now: number): number {
    return Math.min(now - this.#asked, this.#seenAt, this.#earlierSeenAt);
  }

  claimAccepted(seenAt: number): void {
    this.#seenAt = Math.min(this.#seenAt, seenAt);
  }

  /** Call when no event is left to deliver. */
  eventsDelivered(now: number): void {
    if (now < this.#turnedAt + CLAIM_GRACE) return;
    this.#earlierSeenAt = this.#seenAt;
    this.#seenAt = Infinity;
    this.#turnedAt = now;
  }
}
