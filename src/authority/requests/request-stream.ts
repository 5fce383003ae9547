import { assert } from "../../base/assert.ts";
import type { Identity } from "../../wire/messages.ts";
import type { SizedRequest } from "../../wire/up-reader.ts";
import { type KeptAnswer, KeptAnswers } from "../delivery/kept-answers.ts";

/** The bytes that may be held for each place in the window. Parsed, a request can take 30 times its bytes. */
const HELD_BYTES_PER_REQUEST = 128;

/** The numbered requests of one replica, across its connections: each takes effect once, and in order. */
export class RequestStream {
  /** The replica's random name. */
  readonly instance: number;
  /** The number of the request that is to run next. */
  next = 1;
  /** Requests that wait for their turn, by number. The replica sends again any that did not fit. */
  readonly held = new Map<number, SizedRequest>();
  /** The sum over `held`. */
  heldBytes = 0;
  readonly answers = new KeptAnswers();
  /** What recent plays made, for the commands that were given before their answers came. */
  readonly plays = new Map<number, Identity>();
  /** Since when `authorize` has kept the next request waiting, on the authority's clock. */
  waitingSince: number | undefined;
  /** The held requests that have been run ahead of their turn. */
  readonly #ranEarly = new Set<number>();
  /** How far beyond `next` a request may be, and still be held. It follows what the client owns. */
  readonly #window: () => number;
  /** The replica has had, or given up on, every answer below this number. */
  #lowestLive = 0;
  /** The request that is being decided. */
  #running: number | undefined;
  /** The last request that was run and had to wait. */
  #postponed: number | undefined;

  constructor(instance: number, window: () => number) {
    this.instance = instance;
    this.#window = window;
  }

  /** The first that has not taken effect. A save from inside `authorize` must not count the one being decided. */
  get firstUndecided(): number {
    return this.#running ?? this.next;
  }

  /** Takes in a packet's requests. Call `runDue` afterwards. */
  receive(lowestLive: number, requests: readonly SizedRequest[]): void {
    if (lowestLive > this.#lowestLive) {
      this.#lowestLive = lowestLive;
      this.next = Math.max(this.next, lowestLive);
      this.answers.dropBelow(lowestLive);
      for (const number of this.held.keys()) if (number < lowestLive) this.#release(number);
      for (const number of this.#ranEarly) if (number < lowestLive) this.#ranEarly.delete(number);
    }
    const window = this.#window();
    for (const sized of requests) {
      const { number } = sized.request;
      const fits = number === this.next || this.heldBytes + sized.bytes <= window * HELD_BYTES_PER_REQUEST;
      if (number < this.next) this.answers.sendAgain(number);
      else if (number < this.next + window && fits) this.#hold(sized);
    }
  }

  /** Calls `run` for each request whose turn has come. One for which it returns false keeps its turn. */
  runDue(run: (sized: SizedRequest, isRetry: boolean) => boolean): void {
    for (let sized = this.held.get(this.next); sized; sized = this.held.get(this.next)) {
      const number = this.next++;
      this.#release(number);
      // One that ran early before a save is known by its answer.
      if (this.#ranEarly.delete(number) || this.answers.all.has(number)) continue;
      if (number !== this.#postponed) this.waitingSince = undefined;
      this.#running = number;
      const isDecided = run(sized, number === this.#postponed);
      this.#running = undefined;
      if (isDecided) continue;
      this.next = this.#postponed = number;
      this.#hold(sized);
      return;
    }
  }

  /** While a request waits, offers `run` those behind it. One for which it returns true is not run again. */
  runEarly(run: (sized: SizedRequest) => boolean): void {
    if (this.#postponed !== this.next) return;
    for (let number = this.next + 1; this.held.has(number); number++) {
      if (this.#ranEarly.has(number) || this.answers.all.has(number)) continue;
      if (run(this.held.get(number) as SizedRequest)) this.#ranEarly.add(number);
    }
  }

  answer(answer: KeptAnswer): void {
    const window = this.#window();
    this.answers.add(answer, window * 2);
    if (answer.identity) this.plays.set(answer.number, answer.identity);
    for (const number of this.plays.keys()) {
      if (number >= this.next - window) break;
      this.plays.delete(number);
    }
  }

  /** Another replica has taken the client's connection. If this one returns, it sends its requests again. */
  setAside(): void {
    for (const number of this.held.keys()) this.#release(number);
    assert(this.heldBytes === 0, "held bytes are the sum over the held requests");
    this.answers.dropDetails();
  }

  #hold(sized: SizedRequest): void {
    this.#release(sized.request.number);
    this.held.set(sized.request.number, sized);
    this.heldBytes += sized.bytes;
  }

  #release(number: number): void {
    this.heldBytes -= this.held.get(number)?.bytes ?? 0;
    this.held.delete(number);
  }
}
