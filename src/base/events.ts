import { checkFunction, checkOneOf } from "./checks.ts";
import { describeCause, PlayheadError } from "./errors.ts";
import { type Limits, overLimit } from "./limits.ts";

const EVENT_TYPES = [
  "playAccepted",
  "stopped",
  "superseded",
  "ended",
  "windowOpened",
  "windowClosed",
  "marker",
  "claim",
  "firstPosePresented",
  "loopPresented",
  "presentationEnded",
  "hostEntered",
  "hostLeft",
  "refused",
  "error",
] as const;

export type EventType = (typeof EVENT_TYPES)[number];
type Listener = (event: never) => unknown;

export interface QueuedEvent {
  readonly type: EventType;
  readonly event: object;
}

/** A marker that is only a fact about the picture is dropped if it grows older than `maxAge` before its delivery. */
interface StaleMarkers {
  readonly maxAge: number;
  dropped(event: object): void;
}

/** Distinct messages. A peer that causes ever new ones must not fill the log or the heap. */
const MOST_LOGGED = 200;

/** Holds events until `update()` delivers them, so that no listener runs in the middle of a change. */
export class EventQueue {
  readonly #limits: Readonly<Limits>;
  readonly #staleMarkers: StaleMarkers | undefined;
  /** Arrays are replaced, never changed, so a listener may subscribe or unsubscribe while it runs. */
  readonly #listeners = new Map<EventType, readonly { listener: Listener | undefined }[]>();
  #queue: QueuedEvent[] = [];
  #delivered = 0;
  readonly #logged = new Set<string>();

  constructor(limits: Readonly<Limits>, staleMarkers?: StaleMarkers) {
    this.#limits = limits;
    this.#staleMarkers = staleMarkers;
  }

  get size(): number {
    return this.#queue.length - this.#delivered;
  }

  get isFull(): boolean {
    return this.size >= this.#limits.queuedEvents;
  }

  checkCapacity(): void {
    if (this.isFull) throw overLimit("The count of events that wait for update()", this.#limits, "queuedEvents");
  }

  on(type: EventType, listener: Listener): () => void {
    checkOneOf(type, "An event's type", EVENT_TYPES);
    checkFunction(listener, "A listener");
    const subscription: { listener: Listener | undefined } = { listener };
    this.#listeners.set(type, [...(this.#listeners.get(type) ?? []), subscription]);
    return () => {
      subscription.listener = undefined;
      this.#listeners.set(type, this.#listeners.get(type)?.filter((each) => each !== subscription) ?? []);
    };
  }

  /** Facts about the picture are not worth making when nobody listens, or nobody keeps up. */
  wants(type: EventType): boolean {
    return !this.isFull && (this.#listeners.get(type)?.length ?? 0) > 0;
  }

  push(type: EventType, event: object): void {
    this.#queue.push({ type, event });
  }

  readonly report = (error: PlayheadError): void => {
    if (!this.isFull) this.push("error", error);
  };

  /** Reports what a user's function threw. */
  reportThrow(code: string, who: string, cause: unknown): void {
    this.report(new PlayheadError(code, `${who} threw: ${describeCause(cause)}`, { cause }));
  }

  undelivered(): readonly QueuedEvent[] {
    return this.#queue.slice(this.#delivered);
  }

  /** Delivers at most `budget` events, those that listeners cause included. Returns what is left of the budget. */
  deliver(budget: number, now: number): number {
    let left = budget;
    for (; left >= 1 && this.#delivered < this.#queue.length; left--) {
      const { type, event } = this.#queue[this.#delivered++];
      if ("late" in event) {
        const marker = event as { at: number; late: number; authoritative: boolean };
        marker.late = Math.max(0, now - marker.at);
        if (type === "marker" && !marker.authoritative && marker.late > (this.#staleMarkers?.maxAge ?? Infinity)) {
          this.#staleMarkers?.dropped(event);
          continue;
        }
      }
      const subscriptions = this.#listeners.get(type) ?? [];
      if (type === "error" && subscriptions.length === 0) this.#logOnce(event as PlayheadError);
      for (const { listener } of subscriptions) this.#call(type, listener, event);
    }
    if (this.#delivered > 0 && this.#delivered * 2 >= this.#queue.length) {
      this.#queue = this.#queue.slice(this.#delivered);
      this.#delivered = 0;
    }
    return left;
  }

  #call(type: EventType, listener: Listener | undefined, event: object): void {
    try {
      const result = listener?.(event as never);
      if (result instanceof Promise) result.catch((cause) => this.#listenerFailed(type, cause));
    } catch (cause) {
      this.#listenerFailed(type, cause);
    }
  }

  #listenerFailed(type: EventType, cause: unknown): void {
    if (type !== "error") this.reportThrow("listener-failed", `A listener for "${type}"`, cause);
    // Handing an error listener its own failure would never end.
    else
      this.#logOnce(
        new PlayheadError("listener-failed", `A listener for "error" threw: ${describeCause(cause)}`, { cause }),
      );
  }

  /** The core's only use of the console, so that an error which nobody listens for does not vanish. */
  #logOnce(error: PlayheadError): void {
    if (this.#logged.has(error.message) || this.#logged.size > MOST_LOGGED) return;
    this.#logged.add(error.message);
    const isLast = this.#logged.size > MOST_LOGGED;
    // biome-ignore lint/suspicious/noConsole: see above
    console.error(isLast ? 'Playhead logs no more errors. Listen for "error" to get them all.' : error);
  }
}
