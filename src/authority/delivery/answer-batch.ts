import { utf8Length } from "../../base/names.ts";
import { writeAnswer } from "../../wire/down-writer.ts";
import { DOWN } from "../../wire/format.ts";
import type { Writer } from "../../wire/writer.ts";
import type { RoomHost } from "../hosts/room-host.ts";
import { totalBytes } from "../hosts/sizes.ts";
import type { KeptAnswer } from "./kept-answers.ts";

/** The most that an answer takes, without a refusal's detail. */
const ANSWER_BYTES = 24;
/** Answers that were sent already are repeated up to this size with their hosts, so that a loss holds nothing up. */
const REPEATED_BYTES = 4096;
/** More than one host has unconfirmed, unless its owner floods it. The rest go in the next packet. */
const ANSWERS_PER_HOST = 256;

/** How a batch gets at the hosts of its answers. */
interface HostWriter {
  /** Whether the host must be sent, whatever its answers. */
  isOwed(host: RoomHost): boolean;
  /** Encodes the host's snapshot, and returns its size. */
  write(host: RoomHost): number;
}

/**
 * The answers that go in one packet. A replica must learn of an effect and of its answer together, or it would predict
 * the command on top of itself. So a host and its answers are either all in the packet, or all left out.
 */
export class AnswerBatch {
  /** The hosts whose answers are in the batch. */
  readonly hosts: RoomHost[] = [];
  /** The hosts whose answers are not, and of which the packet must say nothing. */
  readonly leftOut = new Set<RoomHost>();
  readonly #ready: readonly KeptAnswer[];
  readonly #byHost = new Map<RoomHost, KeptAnswer[]>();
  readonly #taken = new Set<KeptAnswer>();
  #spareBytes: number;
  #spareForRepeats = REPEATED_BYTES;

  /** Takes answers, and has their hosts written, until `bytes` are used up. */
  constructor(ready: readonly KeptAnswer[], bytes: number, writer: HostWriter) {
    this.#ready = ready;
    this.#spareBytes = bytes;
    for (const answer of ready) {
      const others = answer.host && this.#byHost.get(answer.host);
      if (others) others.push(answer);
      else if (answer.host) this.#byHost.set(answer.host, [answer]);
    }
    const hasNews = ready.some(isUnsent);
    for (const answer of ready) if (!answer.host && hasNews) this.#offerAlone(answer);
    for (const [host, answers] of this.#byHost) this.#offerWithHost(host, answers, writer);
  }

  /** Whether the host has answers, and they have gone out with its present revision. */
  isUpToDate(host: RoomHost): boolean {
    return this.#byHost.get(host)?.every(({ sentWith }) => sentWith === host.revision) ?? false;
  }

  write(out: Writer): void {
    out.section(DOWN.answers, () => {
      for (const answer of this.#ready) if (this.#taken.has(answer)) writeAnswer(out, answer);
    });
  }

  #offerAlone(answer: KeptAnswer): void {
    if (this.#spareBytes <= 0 || (!isUnsent(answer) && this.#spareForRepeats <= 0)) return;
    const detailBytes = answer.outcome.ok ? 0 : utf8Length(answer.outcome.detail ?? "");
    if (!isUnsent(answer)) this.#spareForRepeats -= ANSWER_BYTES + detailBytes;
    this.#spareBytes -= detailBytes;
    this.#take(answer);
  }

  #offerWithHost(host: RoomHost, answers: readonly KeptAnswer[], writer: HostWriter): void {
    const isDue = writer.isOwed(host) || !this.isUpToDate(host);
    if (this.#spareBytes <= 0 || !(isDue || this.#mayRepeat(host, answers))) {
      this.leftOut.add(host);
      return;
    }
    this.#spareBytes -= writer.write(host);
    this.hosts.push(host);
    const unsentFirst = [...answers.filter(isUnsent), ...answers.filter((answer) => !isUnsent(answer))];
    for (const answer of unsentFirst.slice(0, ANSWERS_PER_HOST)) this.#take(answer);
  }

  #mayRepeat(host: RoomHost, answers: readonly KeptAnswer[]): boolean {
    if (this.#spareForRepeats > 0)
      this.#spareForRepeats -= totalBytes(host.sentRecords) + answers.length * ANSWER_BYTES;
    return this.#spareForRepeats > 0;
  }

  #take(answer: KeptAnswer): void {
    this.#taken.add(answer);
    this.#spareBytes -= ANSWER_BYTES;
    answer.sentWith = answer.host?.revision ?? 0;
  }
}

function isUnsent({ sentWith }: KeptAnswer): boolean {
  return sentWith === undefined;
}
