import type { DownPacket } from "../../wire/down-reader.ts";
import type { ClockEstimate } from "./clock-estimate.ts";

const FAST_PINGS = 100;
const FAST_INTERVAL = 0.1;
const SLOW_INTERVAL = 1 / 3;
const PING_IDS = 256;

/** Asks for the authority's time: often until the estimate is good, and then just enough to follow drift. */
export class Pinger {
  /** For each ping on its way: when it left, and the latest stamp of the authority's that was known by then. */
  readonly #inFlight = new Map<number, { sentAt: number; knownStamp: number }>();
  #lastId = 0;
  #fastLeft = FAST_PINGS;
  #dueAt = -Infinity;

  isDue(now: number): boolean {
    return now >= this.#dueAt;
  }

  /** Returns the ping's id. */
  send(now: number, knownStamp: number): number {
    const interval = this.#fastLeft-- > 0 ? FAST_INTERVAL : SLOW_INTERVAL;
    this.#dueAt = Math.max(this.#dueAt + interval, now + interval / 2);
    this.#lastId = (this.#lastId + 1) % PING_IDS;
    this.#inFlight.set(this.#lastId, { sentAt: now, knownStamp });
    return this.#lastId;
  }

  receive({ pong, sentAt }: DownPacket, now: number, estimate: ClockEstimate): void {
    const ping = pong && this.#inFlight.get(pong.ping);
    // Ids come round again. A pong that is older than the ping belongs to an earlier one.
    if (!ping || sentAt - pong.held < ping.knownStamp - 1e-4) return;
    this.#inFlight.delete(pong.ping);
    if (!estimate.add({ atLeast: sentAt - now, atMost: sentAt - pong.held - ping.sentAt }, now)) return;
    this.#inFlight.clear();
    this.#fastLeft = FAST_PINGS;
  }
}
