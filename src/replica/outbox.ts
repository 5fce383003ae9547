import { PlayheadError } from "../base/errors.ts";
import { overLimit } from "../base/limits.ts";
import { clamp } from "../base/numbers.ts";
import { isPlaceholder } from "../catalog/pin.ts";
import type { Context } from "../playback/handle.ts";
import { playCommand } from "../playback/play-call.ts";
import type { Answer } from "../wire/messages.ts";
import { writeRequest } from "../wire/request-codecs.ts";
import type { Outcome } from "../wire/types.ts";
import type { Writer } from "../wire/writer.ts";
import type { RemoteRun } from "./link/remote-run.ts";
import type { Pending } from "./pending.ts";

/** A blend that moves on every frame goes up this often, as its latest point. */
const BLEND_INTERVAL = 0.1;
/** A claim is good for half a second by default, which leaves no time to wait and see whether it was lost. */
const CLAIM_URGENT_FOR = 0.5;
const CLAIM_INTERVAL = 0.06;
/** Below the 4 KB that Colyseus takes by default. */
const PACKET_BYTES = 2048;
/** While no more than this many wait, each packet repeats them all, and a lost one holds nothing up. */
const ALWAYS_REPEATED = 8;

/** A replica's requests: numbered, and sent again until they are answered or their time is up. */
export class Outbox {
  /** In the order of their numbers. */
  pending: readonly Pending[] = [];
  lastNumber = 0;
  readonly #context: Context;
  readonly #timeout: number;
  #blendSentAt = -Infinity;

  constructor(context: Context, timeout: number) {
    this.#context = context;
    this.#timeout = timeout;
  }

  /** Why no more can be taken now. */
  refusal(): Outcome | undefined {
    const { limits } = this.#context;
    if (this.lastNumber + 1 - this.#lowestLive() < limits.requestsOutOfOrder) return undefined;
    return {
      ok: false,
      reason: "rate-limited",
      detail: overLimit("The count of unanswered requests", limits, "requestsOutOfOrder").message,
    };
  }

  add(request: Pending): void {
    request.number = ++this.lastNumber;
    this.pending = [...this.pending, request];
  }

  /** The playback's `setBlend` that has not left yet, if nothing but other blends came after it. */
  unsentBlend(handle: Pending["handle"]): Pending | undefined {
    return this.pending.slice(this.#firstHeldBlend()).find((request) => request.handle === handle);
  }

  answered({ number, outcome, identity }: Answer): void {
    const request = this.pending.find((each) => each.number === number);
    if (request) this.#settle(request, outcome, identity);
  }

  expire(now: number): void {
    for (const request of this.pending) {
      if (now >= request.givenAt + this.#timeout) this.#settle(request, { ok: false, reason: "timeout" });
    }
  }

  /** Pins the plays that waited for the catalog, and sends everything afresh. */
  welcomed(run: RemoteRun): void {
    for (const request of this.pending) {
      if (request.sentAt !== undefined) request.sentAt = -Infinity;
      request.host.hasNews();
      const { action } = request;
      if (!("call" in action) || !isPlaceholder(action.command.intent.pin)) continue;
      try {
        const { call, command } = action;
        const pin = run.catalog.resolve(call.clip, call.options.version);
        request.action = {
          call,
          command: playCommand(call, pin, { ...command.intent, epoch: command.epoch }, this.#context.limits),
        };
      } catch (cause) {
        // The request goes up all the same, so that the numbers have no gap, and is refused there for the same reason.
        if (!(cause instanceof PlayheadError)) throw cause;
      }
    }
  }

  /** The requests to send now. */
  due(now: number, run: RemoteRun): readonly Pending[] {
    if (this.pending.length === 0) return this.pending;
    const firstHeld = this.#firstHeldBlend();
    const ready = now < this.#blendSentAt + BLEND_INTERVAL ? this.pending.slice(0, firstHeld) : this.pending;
    const resendAfter = clamp(run.clock.roundTrip * 1.25 + 0.1, 0.1, 0.3);
    const due = ready.filter(({ sentAt, type, givenAt }) => {
      const isUrgent = type === "claim" && now < givenAt + CLAIM_URGENT_FOR;
      return sentAt === undefined || now >= sentAt + (isUrgent ? CLAIM_INTERVAL : resendAfter);
    });
    if (ready.length > firstHeld) this.#blendSentAt = now;
    for (const request of due) request.sentAt = now;
    return due.length > 0 && ready.length <= ALWAYS_REPEATED ? ready : due;
  }

  /** Writes as many as fit, and returns the rest. */
  write(out: Writer, requests: readonly Pending[], run: RemoteRun): readonly Pending[] {
    out.uint(this.#lowestLive());
    let count = 0;
    for (; count < requests.length; count++) {
      const start = out.length;
      writeRequest(out, requests[count].request(run));
      if (count > 0 && out.length > PACKET_BYTES) {
        out.length = start;
        break;
      }
    }
    return requests.slice(count);
  }

  #lowestLive(): number {
    return this.pending[0]?.number ?? this.lastNumber + 1;
  }

  #firstHeldBlend(): number {
    return this.pending.findLastIndex((request) => request.type !== "setBlend" || request.sentAt !== undefined) + 1;
  }

  #settle(request: Pending, outcome: Outcome, identity?: Answer["identity"]): void {
    this.pending = this.pending.filter((other) => other !== request);
    request.settle(outcome, identity);
  }
}
