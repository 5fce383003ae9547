import { assert } from "../../base/assert.ts";
import { NONE } from "../../playback/record.ts";
import { ACK_DELAY } from "../../wire/format.ts";
import type { UpPacket } from "../../wire/up-reader.ts";
import type { RoomHost } from "../hosts/room-host.ts";
import type { Chunk } from "./chunk.ts";
import { SendWindow } from "./send-window.ts";

type Ack = NonNullable<UpPacket["ack"]>;

/** A numbered packet that is on its way, and what must be sent afresh if it is lost. */
export interface SentPacket {
  readonly number: number;
  readonly sentAt: number;
  /** For how long the replica may wait before it acknowledges this packet. */
  readonly ackDelay: number;
  bytes: number;
  /** The unacknowledged bytes just after it left, its own included. */
  bytesInFlight: number;
  /** The catalog's indices of the pins in it. */
  pins: readonly number[];
  /** The hosts that were encoded for this peer alone. */
  hosts: readonly RoomHost[];
  chunks: readonly Chunk[];
  /** It says that the connection's first view is complete. */
  readonly completesJoin: boolean;
}

/** Fewer than `PACKET_WINDOW`, so that one acknowledgement can cover them all. */
const MOST_PACKETS = 192;
/** For how many seconds after a loss every packet asks to be acknowledged at once. */
const LOSSY_FOR = 30;
/** How many bytes are presumed lost in one round trip, when the only sign of loss is silence. */
const GUESSED_BYTES = 512;
/** A replica acknowledges on its next frame, which may take this long. */
const FRAME_MARGIN = 0.08;
const LONGEST_EXTRA_WAIT = 1;
/** A longer round trip is taken for a stall, and not measured. */
const LONGEST_TRIP = 10;

/** The packets that one peer has not acknowledged, and the round trip that says when they are overdue. */
export class SentPackets {
  /** In the order of their numbers. */
  readonly list: SentPacket[] = [];
  lastNumber = 0;
  /** Smoothed, in seconds. Undefined until the first echo. */
  roundTrip: number | undefined;
  readonly #window = new SendWindow();
  /** The mean deviation of the round trip. */
  #spread = 0;
  /** The sum over `list`. */
  #bytes = 0;
  #newestAcknowledged = 0;
  /** When the first packet left since the last new acknowledgement, plus any leave that it has to be late. */
  #waitingSince = Infinity;
  /** No packet's timeout starts before this, which spares most ticks a look at `list`. */
  #expectedFrom = Infinity;
  /** When a packet last counted as lost. */
  #lostAt = -Infinity;
  /** When silence last made a packet count as lost. */
  #guessedAt = -Infinity;
  /** That packet's number, until an acknowledgement says whether it was lost. Otherwise 0. */
  #guessed = 0;
  /** Added to the timeout for silence, since earlier guesses about this peer were wrong. */
  #extraWait = 0;

  /** How many more bytes may be sent now. */
  get spareBytes(): number {
    return this.list.length < MOST_PACKETS ? this.#window.bytes - this.#bytes : 0;
  }

  /** So little is on its way that a late acknowledgement holds nothing up. */
  get isHalfEmpty(): boolean {
    return this.list.length * 2 < MOST_PACKETS && this.#bytes * 2 < this.#window.bytes;
  }

  get oneWayDelay(): number {
    return (this.roundTrip ?? 0) / 2;
  }

  isLossy(now: number): boolean {
    return now < this.#lostAt + LOSSY_FOR;
  }

  /** Nothing new has been acknowledged for several round trips. */
  isStalled(now: number): boolean {
    return now > this.#waitingSince + 1 + 2 * this.#timeout();
  }

  /** Takes in one sample of the round trip. */
  measure(trip: number): void {
    if (trip < -0.1 || trip > LONGEST_TRIP) return;
    const known = this.roundTrip ?? trip;
    this.#spread += (Math.abs(trip - known) - this.#spread) / 4;
    this.roundTrip = Math.max(0, known + (trip - known) / 8);
  }

  add(packet: SentPacket): void {
    assert(packet.number === this.lastNumber, "packets are added in the order of their numbers");
    this.list.push(packet);
    this.#bytes += packet.bytes;
    packet.bytesInFlight = this.#bytes;
    this.#waitingSince = Math.min(this.#waitingSince, packet.sentAt + Math.max(0, packet.ackDelay - ACK_DELAY));
    this.#expect(packet);
  }

  /** Takes out the packets that arrived. The acknowledgement may have waited for `unread` seconds on this side. */
  acknowledge(ack: Ack, now: number, unread: number): readonly SentPacket[] {
    const { newest } = ack;
    if (newest > this.lastNumber) return NONE;
    if (newest > this.#newestAcknowledged) {
      this.#newestAcknowledged = newest;
      this.#waitingSince = Infinity;
    }
    if (this.#guessed > 0 && newest >= this.#guessed) {
      const wasWrong = coverageOf(ack)(this.#guessed);
      this.#extraWait = wasWrong ? Math.min(this.#extraWait * 2 + FRAME_MARGIN, LONGEST_EXTRA_WAIT) : 0;
      if (wasWrong) this.#lostAt = -Infinity;
      this.#guessed = 0;
    }
    if (this.list.length === 0) return NONE;
    const covers = coverageOf(ack);
    const bytesBefore = this.#bytes;
    const arrived = this.#take((packet) => covers(packet.number));
    const last = arrived.at(-1);
    if (last)
      this.#window.measure(now - last.sentAt, last.ackDelay + unread, last.bytesInFlight, bytesBefore - this.#bytes);
    return arrived;
  }

  /**
   * Takes out the packets that count as lost: those that are late while a later one has been acknowledged.
   * Silence may only mean a busy peer, which sending everything again would make busier. So on silence it takes out
   * only a few, and the acknowledgement of their replacements shows what became of the rest.
   */
  overdue(now: number): readonly SentPacket[] {
    const sentBefore = now - this.#timeout();
    if (this.#expectedFrom >= sentBefore) return NONE;
    const silentSince = sentBefore - this.#extraWait;
    let guessBytes = this.#guessedAt < silentSince ? GUESSED_BYTES : 0;
    let lost: SentPacket[] | undefined;
    for (const packet of this.list) {
      if (packet.number < this.#newestAcknowledged) {
        if (packet.sentAt >= sentBefore) break;
      } else {
        if (guessBytes <= 0 || packet.sentAt + packet.ackDelay >= silentSince) continue;
        guessBytes -= packet.bytes;
        this.#guessedAt = now;
        this.#guessed ||= packet.number;
      }
      lost ??= [];
      lost.push(packet);
    }
    if (!lost) return NONE;
    this.#lostAt = now;
    return this.#take((packet) => lost.includes(packet));
  }

  #take(isTaken: (packet: SentPacket) => boolean): SentPacket[] {
    const taken: SentPacket[] = [];
    const { list } = this;
    this.#expectedFrom = Infinity;
    for (let i = 0; i < list.length; i++) {
      const packet = list[i];
      if (isTaken(packet)) {
        taken.push(packet);
        this.#bytes -= packet.bytes;
      } else {
        list[i - taken.length] = packet;
        this.#expect(packet);
      }
    }
    list.length -= taken.length;
    return taken;
  }

  #expect({ number, sentAt, ackDelay }: SentPacket): void {
    const wait = number >= this.#newestAcknowledged ? ackDelay : 0;
    this.#expectedFrom = Math.min(this.#expectedFrom, sentAt + wait);
  }

  #timeout(): number {
    return this.roundTrip === undefined ? 1 : this.roundTrip + 4 * this.#spread + FRAME_MARGIN;
  }
}

/** Says whether a packet arrived. Ask in the order of their numbers: it walks the runs once, from the oldest. */
function coverageOf({ newest, runs }: Ack): (number: number) => boolean {
  let run = runs.length;
  /** The highest number in that run. Past the last run lies all that the acknowledgement is silent about. */
  let highest = runs.reduce((rest, length) => rest - length, newest);
  return (number) => {
    while (run > 0 && number > highest) highest += runs[--run];
    return number <= highest && run < runs.length && run % 2 === 0;
  };
}
