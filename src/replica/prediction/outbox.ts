import { PlayheadError } from "../../base/errors.ts";
import type { Limits } from "../../base/limits.ts";
import { overLimit } from "../../base/limits.ts";
import { clamp } from "../../base/numbers.ts";
import { TokenBucket } from "../../base/token-bucket.ts";
import { traitsOf } from "../../playback/commands.ts";
import type { Context } from "../../playback/handle.ts";
import { awaitsPin, withPin } from "../../playback/play-call.ts";
import { NONE } from "../../playback/record.ts";
import type { ClientBudget } from "../../wire/budget.ts";
import { clientBudget, PACKET_OVERHEAD } from "../../wire/budget.ts";
import { FEATURE } from "../../wire/format.ts";
import type { Answer } from "../../wire/messages.ts";
import { writeRequest } from "../../wire/request-codecs.ts";
import type { Outcome } from "../../wire/types.ts";
import type { Writer } from "../../wire/writer.ts";
import { FRAMES_MISSING } from "../context.ts";
import type { RemoteRun } from "../link/remote-run.ts";
import type { PendingRequest, Requester } from "./pending-request.ts";

/** Calls to a setter that follow each other more closely than this go up this often, as their latest value. */
export const MERGE_INTERVAL = 0.1;
/** The share of the authority's budget that it plans with. The rest is for packets that the line bunches together. */
const BUDGET_SHARE = 0.9;
/** The shares of the burst that must be left for a setter to leave. What remains is for plays, stops and claims. */
const RESERVE = { lone: 0.5, merged: 0.7 };
/** A claim is good for half a second by default, which leaves no time to wait and see whether it was lost. */
const CLAIM_URGENT_FOR = 0.5;
const CLAIM_INTERVAL = 0.06;
/** Below the 4 KB that Colyseus takes by default. */
const PACKET_BYTES = 2048;
/** While no more than this many wait, each packet repeats them all, and a lost one holds nothing up. */
const ALWAYS_REPEATED = 8;

/** A replica's requests: paced to the authority's budget, numbered, and sent until they are answered or time out. */
export class Outbox {
  /** By number, in order. */
  readonly numbered = new Map<number, PendingRequest>();
  lastNumber = 0;
  /** The hosts whose setters wait to leave, each with when they may, earliest first. */
  readonly #waiting = new Map<Requester, number>();
  readonly #requestsSpent = new TokenBucket();
  readonly #bytesSpent = new TokenBucket();
  readonly #limits: Readonly<Limits>;
  readonly #timeout: number;
  #updatedAt = -Infinity;
  #ownedHosts = 0;
  #hasGrowingBudget = true;
  #budget: ClientBudget;

  constructor({ limits }: Context, timeout: number) {
    this.#limits = limits;
    this.#timeout = timeout;
    this.#budget = clientBudget(limits, 0);
  }

  /** The commands that have not been answered, whether or not they have left. */
  get commandCount(): number {
    const unnumbered = [...this.#waiting.keys()].flatMap(({ pending }) => pending.filter(({ number }) => number === 0));
    return [...this.numbered.values(), ...unnumbered].filter(({ action }) => action.type !== "claim").length;
  }

  get isEmpty(): boolean {
    return this.numbered.size + this.#waiting.size === 0;
  }

  /** The budget grows with what the client owns. */
  countOwned(change: number): void {
    this.#ownedHosts += change;
    this.#budget = clientBudget(this.#limits, this.#hasGrowingBudget ? this.#ownedHosts : 0);
  }

  /** Why it cannot number one more request of that host now, after the setters that wait there. */
  refusal({ pending }: Requester): Outcome | undefined {
    const waiting = pending.filter(({ number }) => number === 0).length;
    if (this.#outstanding + waiting < this.#budget.window) return undefined;
    const { message } = overLimit("The count of unanswered requests", this.#limits, "requestsOutOfOrder");
    return { ok: false, reason: "rate-limited", detail: message };
  }

  /** Numbers all of the host's requests that have no number yet, so that they leave in the order of their giving. */
  release(requester: Requester, now: number): void {
    this.#waiting.delete(requester);
    this.#shareLeft(now);
    for (const request of requester.pending) {
      if (request.number !== 0) continue;
      request.number = ++this.lastNumber;
      request.numberedAt = now;
      this.numbered.set(request.number, request);
      this.#requestsSpent.spend(1);
    }
  }

  /** The host has a new setter. A lone one leaves at once; others wait, so that later calls can be merged into them. */
  addSetter(requester: Requester, isLone: boolean, now: number): void {
    if (isLone && this.#hasCapacity(now, RESERVE.lone)) this.release(requester, now);
    else if (!this.#waiting.has(requester)) this.#waiting.set(requester, now + MERGE_INTERVAL);
  }

  answered({ number, ...answer }: Answer, sentAt: number): void {
    const request = this.numbered.get(number);
    this.numbered.delete(number);
    request?.requester.answered(request, answer, sentAt);
  }

  /** Gives up what is overdue, and lets the setters go whose turn it is. */
  update(now: number): void {
    const idle = now - this.#updatedAt;
    this.#updatedAt = now;
    for (const request of this.numbered.values()) {
      // A setter's value is still wanted when a hidden tab returns, so time without frames does not count against it.
      const { action, numberedAt } = request;
      if (idle > FRAMES_MISSING && action.type !== "claim" && traitsOf(action).merges)
        request.numberedAt = Math.min(now, numberedAt + idle);
      if (now >= request.numberedAt + this.#timeout) this.#giveUp(request);
    }
    for (const [requester, dueAt] of this.#waiting) {
      if (now < dueAt || !this.#hasCapacity(now, RESERVE.merged)) break;
      this.release(requester, now);
    }
  }

  dispose(now: number): void {
    for (const requester of this.#waiting.keys()) this.release(requester, now);
    for (const request of this.numbered.values()) this.#giveUp(request);
  }

  /** Pins the plays that waited for the catalog, and sends everything afresh. */
  welcomed({ catalog, features }: RemoteRun): void {
    this.#hasGrowingBudget = (features & FEATURE.growingBudget) !== 0;
    this.countOwned(0);
    for (const request of this.numbered.values()) {
      const { action } = request;
      if (request.sentAt !== undefined) request.sentAt = -Infinity;
      request.requester.invalidate();
      if (action.type === "claim" || !awaitsPin(action)) continue;
      try {
        request.action = withPin(action, (name, version) => catalog.resolve(name, version), this.#limits);
      } catch (cause) {
        // The request goes up all the same, so that the numbers have no gap, and is refused there for the same reason.
        if (!(cause instanceof PlayheadError)) throw cause;
      }
    }
  }

  /** The requests to send now. */
  due(now: number, run: RemoteRun): readonly PendingRequest[] {
    if (this.numbered.size === 0 || !this.#hasBytes(now)) return NONE;
    const all = [...this.numbered.values()];
    const resendAfter = clamp(run.clock.roundTrip * 1.25 + 0.1, 0.1, 0.3);
    // Repeats that are only a precaution must not use up the bytes that new requests need.
    const hasSpareBytes = this.#hasBytes(now, RESERVE.merged);
    const lastUrgent = all.findLastIndex(
      ({ action, givenAt }) => action.type === "claim" && now < givenAt + CLAIM_URGENT_FOR,
    );
    const due = all.filter(({ sentAt, action }, i) => {
      // Requests run in order, so a claim is held up by any before it that is lost.
      const isUrgent = i <= lastUrgent && (hasSpareBytes || action.type === "claim");
      return sentAt === undefined || now >= sentAt + (isUrgent ? CLAIM_INTERVAL : resendAfter);
    });
    return due.length > 0 && hasSpareBytes && all.length <= ALWAYS_REPEATED ? all : due;
  }

  /** Writes as many as fit, and returns those for a further packet. */
  write(out: Writer, requests: readonly PendingRequest[], run: RemoteRun, now: number): readonly PendingRequest[] {
    out.uint(this.#lowestLive);
    let count = 0;
    for (; count < requests.length; count++) {
      const start = out.length;
      writeRequest(out, requests[count].request(run));
      if (count > 0 && out.length > PACKET_BYTES) {
        out.length = start;
        break;
      }
      requests[count].sentAt = now;
    }
    return this.#hasBytes(now) ? requests.slice(count) : NONE;
  }

  countPacket(bytes: number): void {
    this.#bytesSpent.spend((bytes + PACKET_OVERHEAD) / BUDGET_SHARE);
  }

  get #lowestLive(): number {
    const [lowest = this.lastNumber + 1] = this.numbered.keys();
    return lowest;
  }

  get #outstanding(): number {
    return this.lastNumber + 1 - this.#lowestLive;
  }

  #shareLeft(now: number): number {
    const { perSecond, burst } = this.#budget.requests;
    return this.#requestsSpent.available(now, { perSecond: perSecond * BUDGET_SHARE, burst }) / burst;
  }

  #hasCapacity(now: number, reserve: number): boolean {
    return this.#shareLeft(now) > reserve && this.#outstanding < this.#budget.window / 2;
  }

  /** By default a quarter of the burst stays unspent, for the packets that may yet be written. */
  #hasBytes(now: number, reserve = 0.25): boolean {
    const { bytes } = this.#budget;
    return this.#bytesSpent.available(now, bytes) > bytes.burst * reserve;
  }

  #giveUp(request: PendingRequest): void {
    this.numbered.delete(request.number);
    request.requester.answered(request, { outcome: { ok: false, reason: "timeout" } });
  }
}
