import { NONE } from "../../playback/record.ts";
import type { Answer } from "../../wire/messages.ts";
import type { RoomHost } from "../hosts/room-host.ts";

export interface KeptAnswer extends Answer {
  /** The host that the request changed. A refusal and a claim have none. */
  readonly host?: RoomHost;
  /** The host's first revision that shows the change. The answer waits for it. */
  readonly revision?: number;
  /** The host's revision that it was last sent with, or 0 without a host. Undefined while it is to be sent. */
  sentWith?: number;
}

/** The answers to one replica's requests, from when each is given until the replica says that it has it. */
export class KeptAnswers {
  /** By request number, in the order in which they were given. */
  readonly all = new Map<number, KeptAnswer>();
  /** The delivery of the replica's present connection. */
  carrier: { unsettle(): void } | undefined;

  /** Only a replica that never admits to an answer reaches `most`, and loses the oldest. */
  add(answer: KeptAnswer, most: number): void {
    const [oldest] = this.all.size >= most ? this.all.keys() : NONE;
    if (oldest !== undefined) this.all.delete(oldest);
    this.all.set(answer.number, answer);
    this.carrier?.unsettle();
  }

  dropBelow(lowestLive: number): void {
    for (const number of this.all.keys()) if (number < lowestLive) this.all.delete(number);
  }

  /** The request came again, so its answer may have been lost. */
  sendAgain(number: number): void {
    const answer = this.all.get(number);
    if (answer) answer.sentWith = undefined;
  }

  /** Keeps the reasons of refusals, but not their words, which are most of the memory. */
  dropDetails(): void {
    for (const { number, outcome } of this.all.values()) {
      if (!outcome.ok) this.all.set(number, { number, outcome: { ok: false, reason: outcome.reason } });
    }
  }

  ready(): readonly KeptAnswer[] {
    return this.all.size === 0 ? NONE : [...this.all.values()].filter(isReady);
  }

  /** Whether an answer is a reason to send a packet. */
  get hasNews(): boolean {
    if (this.all.size === 0) return false;
    for (const answer of this.all.values()) if (answer.sentWith === undefined && isReady(answer)) return true;
    return false;
  }
}

function isReady({ host, revision = 0 }: KeptAnswer): boolean {
  return !host || host.revision >= revision;
}
