import { ACK_DELAY } from "../wire/format.ts";
import type { UpPacket } from "../wire/up-reader.ts";
import type { Chunk } from "./publish.ts";
import type { RoomHost } from "./room-host.ts";

/** A packet that is on its way, and what must be sent afresh if it is lost. */
export interface Flight {
  readonly number: number;
  readonly sentAt: number;
  /** Whether the replica may take its time to acknowledge it. */
  isPatient: boolean;
  bytes: number;
  readonly pins: number[];
  readonly hosts: RoomHost[];
  readonly chunks: Chunk[];
  readonly completesJoin: boolean;
}

/** Fewer than a replica's window, which its acknowledgements cover. */
const MOST_PACKETS = 192;
const MOST_BYTES = 256 * 1024;
/** How long after a loss acknowledgements are asked for at once. */
const LOSSY_FOR = 30;
/** How much is taken for lost in one round trip on silence alone. */
const GUESSED_BYTES = 512;
const LONGEST_TRIP = 10;

/** The packets that one peer has not acknowledged, and the round trip that says when they are overdue. */
export class Flights {
  list: Flight[] = [];
  lastNumber = 0;
  /** Smoothed. Undefined until the first echo. */
  roundTrip: number | undefined;
  #spread = 0;
  #bytes = 0;
  #newestAcknowledged = 0;
  #waitingSince: number | undefined;
  #lostAt = -Infinity;
  #guessedAt = -Infinity;
  #guessBytesLeft = 0;

  get isFull(): boolean {
    return this.list.length >= MOST_PACKETS || this.#bytes >= MOST_BYTES;
  }

  isLossy(now: number): boolean {
    return now < this.#lostAt + LOSSY_FOR;
  }

  /** Nothing new has been acknowledged for several round trips. */
  isStalled(now: number): boolean {
    return this.#waitingSince !== undefined && now > this.#waitingSince + 1 + 2 * this.#timeout();
  }

  measure(trip: number): void {
    if (trip < -0.1 || trip > LONGEST_TRIP) return;
    const known = this.roundTrip ?? trip;
    this.#spread += (Math.abs(trip - known) - this.#spread) / 4;
    this.roundTrip = Math.max(0, known + (trip - known) / 8);
  }

  add(flight: Flight): void {
    this.list.push(flight);
    this.#bytes += flight.bytes;
    this.#waitingSince ??= flight.sentAt;
  }

  /** Takes out the flights that arrived. */
  acknowledge({ newest, runs }: NonNullable<UpPacket["ack"]>): Flight[] {
    if (newest > this.lastNumber) return [];
    if (newest > this.#newestAcknowledged) {
      this.#newestAcknowledged = newest;
      this.#waitingSince = undefined;
    }
    return this.#take((flight) => {
      if (flight.number > newest) return false;
      flight.isPatient = false;
      let below = newest;
      for (let i = 0; i < runs.length; i++) {
        below -= runs[i];
        if (flight.number > below) return i % 2 === 0;
      }
      return false;
    });
  }

  /**
   * Takes out the flights that count as lost: those that a later one has passed. Silence may only mean a busy peer,
   * which sending everything again would make busier. So it takes out a little, whose acknowledgement tells the rest.
   */
  overdue(now: number): readonly Flight[] | undefined {
    const sentBefore = now - this.#timeout();
    const isOverdue = (flight: Flight) => flight.sentAt + (flight.isPatient ? ACK_DELAY : 0) < sentBefore;
    if (!this.list.some(isOverdue)) return undefined;
    this.#lostAt = now;
    if (this.#guessedAt < sentBefore) {
      this.#guessedAt = now;
      this.#guessBytesLeft = GUESSED_BYTES;
    }
    return this.#take(
      (flight) => isOverdue(flight) && (flight.number < this.#newestAcknowledged || this.#guess(flight)),
    );
  }

  #guess({ bytes }: Flight): boolean {
    if (this.#guessBytesLeft <= 0) return false;
    this.#guessBytesLeft -= bytes;
    return true;
  }

  #take(isTaken: (flight: Flight) => boolean): Flight[] {
    const taken: Flight[] = [];
    this.list = this.list.filter((flight) => !isTaken(flight) || !taken.push(flight));
    for (const { bytes } of taken) this.#bytes -= bytes;
    return taken;
  }

  /** The margin is for the replica's frame, which is when it acknowledges. */
  #timeout(): number {
    return this.roundTrip === undefined ? 1 : this.roundTrip + 4 * this.#spread + 0.08;
  }
}
