import type { DownPacket } from "../../wire/down-reader.ts";
import { type ClockEstimate, CONFIRMING_TRIPS } from "./clock-estimate.ts";

const FAST_PINGS = 100;
const FAST_INTERVAL = 0.1;
const SLOW_INTERVAL = 1 / 3;
const CALM_INTERVAL = 2;
/** After this long with no ping, as in a hidden tab, the clocks may have drifted apart. */
const LONG_PAUSE = 10;
const PING_IDS = 256;

/**
 * Asks for the authority's time: often until the estimate is good, and then just enough to follow drift.
 * A line with jitter, loss or a queue needs more pings for that than a calm one.
 */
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
    if (now > this.#dueAt + LONG_PAUSE) this.#fastLeft = FAST_PINGS;
    const interval = this.#fastLeft-- > 0 ? FAST_INTERVAL : SLOW_INTERVAL;
    this.#dueAt = Math.max(this.#dueAt + interval, now + interval / 2);
    this.#lastId = (this.#lastId + 1) % PING_IDS;
    this.#inFlight.set(this.#lastId, { sentAt: now, knownStamp });
    return this.#lastId;
  }

  /** Takes every packet: one without a pong still shows a sleep, by its stamp. */
  receive({ pong, sentAt }: DownPacket, now: number, estimate: ClockEstimate): void {
    const ping = pong && this.#inFlight.get(pong.ping);
    // Ids come round again. A pong that is older than the ping belongs to an earlier one.
    const isAnswer = ping && sentAt - pong.held >= ping.knownStamp - 1e-4;
    if (isAnswer) this.#inFlight.delete(pong.ping);
    const atMost = isAnswer ? sentAt - pong.held - ping.sentAt : Infinity;
    const verdict = estimate.add({ atLeast: sentAt - now, atMost }, now);
    // A ping that is under way may have left before the change.
    if (verdict === "changed") this.#inFlight.clear();
    if (verdict !== "usual") {
      this.#fastLeft = Math.max(this.#fastLeft, verdict === "changed" ? FAST_PINGS : CONFIRMING_TRIPS);
      this.#dueAt = now;
    } else if (isAnswer && this.#fastLeft < 0 && estimate.isCalm) {
      this.#dueAt = Math.max(this.#dueAt, ping.sentAt + CALM_INTERVAL);
    }
  }
}
