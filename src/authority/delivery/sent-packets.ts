import { NONE } from "../../playback/record.ts";
import { ACK_DELAY } from "../../wire/format.ts";
import type { UpPacket } from "../../wire/up-reader.ts";
import type { Chunk } from "./publish.ts";
import type { RoomHost } from "../hosts/room-host.ts";
import { SendWindow } from "./send-window.ts";

type Ack = NonNullable<UpPacket["ack"]>;

/** A packet that is on its way, and what must be sent afresh if it is lost. */
export interface Flight {
  readonly number: number;
  readonly sentAt: number;
  /** Whether the replica may take its time to acknowledge it. */
  readonly isPatient: boolean;
  bytes: number;
  /** What was on its way once this one had left. */
  ahead: number;
  pins: readonly number[];
  hosts: readonly RoomHost[];
  chunks: readonly Chunk[];
  readonly completesJoin: boolean;
}

/** Fewer than a replica's window, which its acknowledgements cover. */
const MOST_PACKETS = 192;
/** How long after a loss acknowledgements are asked for at once. */
const LOSSY_FOR = 30;
/** How much is taken for lost in one round trip on silence alone. */
const GUESSED_BYTES = 512;
/** For the replica's frame, which is when it acknowledges. */
const FRAME_MARGIN = 0.08;
const LONGEST_PATIENCE = 1;
const LONGEST_TRIP = 10;

/** The packets that one peer has not acknowledged, and the round trip that says when they are overdue. */
export class Flights {
  readonly list: Flight[] = [];
  lastNumber = 0;
  /** Smoothed. Undefined until the first echo. */
  roundTrip: number | undefined;
  readonly #window = new SendWindow();
  #spread = 0;
  #bytes = 0;
  #newestAcknowledged = 0;
  #waitingSince = Infinity;
  /** The earliest instant from which the wait for any of them counts. */
  #expectedFrom = Infinity;
  #lostAt = -Infinity;
  #guessedAt = -Infinity;
  /** The packet that silence last made it take for lost, until an acknowledgement says whether it was. */
  #guessed = 0;
  /** How much longer it bears silence, since this peer has been slow before. */
  #patience = 0;

  /** How many more bytes may be sent now. */
  get room(): number {
    return this.list.length < MOST_PACKETS ? this.#window.bytes - this.#bytes : 0;
  }

  isLossy(now: number): boolean {
    return now < this.#lostAt + LOSSY_FOR;
  }

  /** Nothing new has been acknowledged for several round trips. */
  isStalled(now: number): boolean {
    return now > this.#waitingSince + 1 + 2 * this.#timeout();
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
    flight.ahead = this.#bytes;
    this.#waitingSince = Math.min(this.#waitingSince, flight.sentAt);
    this.#expect(flight);
  }

  /** Takes out the flights that arrived. */
  acknowledge(ack: Ack, now: number): Flight[] {
    const { newest } = ack;
    if (newest > this.lastNumber) return [];
    if (newest > this.#newestAcknowledged) {
      this.#newestAcknowledged = newest;
      this.#waitingSince = Infinity;
    }
    if (this.#guessed > 0 && newest >= this.#guessed) {
      const wasWrong = covers(ack, this.#guessed);
      this.#patience = wasWrong ? Math.min(this.#patience * 2 + FRAME_MARGIN, LONGEST_PATIENCE) : 0;
      if (wasWrong) this.#lostAt = -Infinity;
      this.#guessed = 0;
    }
    const bytesBefore = this.#bytes;
    const arrived = this.#take((flight) => covers(ack, flight.number));
    const last = arrived.at(-1);
    if (last) this.#window.measure(now - last.sentAt, last.ahead, bytesBefore - this.#bytes);
    return arrived;
  }

  /**
   * Takes out the flights that count as lost: those that a later one has passed. Silence may only mean a busy peer,
   * which sending everything again would make busier. So it takes out a little, whose acknowledgement tells the rest.
   */
  overdue(now: number): readonly Flight[] {
    const sentBefore = now - this.#timeout();
    if (this.#expectedFrom >= sentBefore) return NONE;
    const silentSince = sentBefore - this.#patience;
    let guessBytes = this.#guessedAt < silentSince ? GUESSED_BYTES : 0;
    let lost: Flight[] | undefined;
    for (const flight of this.list) {
      if (flight.number < this.#newestAcknowledged) {
        if (flight.sentAt >= sentBefore) break;
      } else {
        if (guessBytes <= 0 || flight.sentAt + (flight.isPatient ? ACK_DELAY : 0) >= silentSince) continue;
        guessBytes -= flight.bytes;
        this.#guessedAt = now;
        this.#guessed ||= flight.number;
      }
      lost ??= [];
      lost.push(flight);
    }
    if (!lost) return NONE;
    this.#lostAt = now;
    return this.#take((flight) => lost.includes(flight));
  }

  #take(isTaken: (flight: Flight) => boolean): Flight[] {
    const taken: Flight[] = [];
    const { list } = this;
    this.#expectedFrom = Infinity;
    for (let i = 0; i < list.length; i++) {
      const flight = list[i];
      if (isTaken(flight)) {
        taken.push(flight);
        this.#bytes -= flight.bytes;
      } else {
        list[i - taken.length] = flight;
        this.#expect(flight);
      }
    }
    list.length -= taken.length;
    return taken;
  }

  #expect({ number, sentAt, isPatient }: Flight): void {
    const mayWait = isPatient && number >= this.#newestAcknowledged;
    this.#expectedFrom = Math.min(this.#expectedFrom, sentAt + (mayWait ? ACK_DELAY : 0));
  }

  #timeout(): number {
    return this.roundTrip === undefined ? 1 : this.roundTrip + 4 * this.#spread + FRAME_MARGIN;
  }
}

function covers({ newest, runs }: Ack, number: number): boolean {
  let below = newest;
  for (let i = 0; i < runs.length && number <= newest; i++) {
    below -= runs[i];
    if (number > below) return i % 2 === 0;
  }
  return false;
}
