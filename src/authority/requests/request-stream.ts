import type { Answer, Identity, Request } from "../../wire/messages.ts";
import type { RoomHost } from "../hosts/room-host.ts";

interface KeptAnswer extends Answer {
  /** The host that the request changed, whose snapshot goes with the answer from `revision` on. */
  readonly host?: RoomHost;
  readonly revision?: number;
  isSent?: boolean;
}

/** The numbered requests of one replica, across its connections: each takes effect once, and in order. */
export class RequestStream {
  /** The replica's random name. */
  readonly instance: number;
  /** The request that is to run next. */
  next = 1;
  /** Requests that came before their turn, by number. */
  readonly early = new Map<number, Request>();
  /** Kept until the replica has them. */
  answers: KeptAnswer[] = [];
  /** What recent plays made, for the commands that were given before their answers came. */
  readonly plays = new Map<number, Identity>();
  /** How far beyond `next` a request may be, and still be held. */
  readonly #window: number;
  /** The replica has had, or given up on, every answer below this number. */
  #lowestLive = 0;
  /** A decided request came again, so its answer may have been lost. */
  #isAskedAgain = false;
  /** The request that is being decided. */
  #running: number | undefined;

  constructor(instance: number, window: number) {
    this.instance = instance;
    this.#window = window;
  }

  /** The first that has not taken effect. A save from inside `authorize` must not count the one being decided. */
  get firstUndecided(): number {
    return this.#running ?? this.next;
  }

  receive(lowestLive: number, requests: readonly Request[]): void {
    if (lowestLive > this.#lowestLive) {
      this.#lowestLive = lowestLive;
      this.next = Math.max(this.next, lowestLive);
      this.answers = this.answers.filter(({ number }) => number >= lowestLive);
      for (const number of this.early.keys()) if (number < lowestLive) this.early.delete(number);
    }
    for (const request of requests) {
      if (request.number < this.next) this.#isAskedAgain = true;
      else if (request.number < this.next + this.#window) this.early.set(request.number, request);
    }
  }

  /** Calls `run` for each request whose turn has come. One for which it returns false keeps its turn. */
  runDue(run: (request: Request) => boolean): void {
    for (let request = this.early.get(this.next); request; request = this.early.get(this.next)) {
      this.early.delete(this.next++);
      this.#running = request.number;
      const isDecided = run(request);
      this.#running = undefined;
      if (isDecided) continue;
      this.early.set(--this.next, request);
      return;
    }
  }

  answer(answer: KeptAnswer): void {
    this.answers.push(answer);
    // Only a replica that never admits to an answer gets this far.
    if (this.answers.length > this.#window * 2) this.answers.shift();
    if (answer.identity) this.plays.set(answer.number, answer.identity);
    for (const number of this.plays.keys()) {
      if (number >= this.next - this.#window) break;
      this.plays.delete(number);
    }
  }

  readyAnswers(): readonly KeptAnswer[] {
    return this.answers.length === 0 ? this.answers : this.answers.filter(isReady);
  }

  /** Whether its answers are a reason to send a packet. */
  get hasNews(): boolean {
    for (const answer of this.answers) if (isReady(answer) && (this.#isAskedAgain || !answer.isSent)) return true;
    return false;
  }

  markSent(): void {
    for (const answer of this.readyAnswers()) answer.isSent = true;
    this.#isAskedAgain = false;
  }
}

function isReady({ host, revision = 0 }: KeptAnswer): boolean {
  return !host || host.revision >= revision;
}
