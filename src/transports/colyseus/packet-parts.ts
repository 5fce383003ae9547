// Colyseus drops a client whose message is over 4 KiB, unless its transport is told otherwise. A packet may be longer.

/** Leaves room for the message's type. */
const PART_BYTES = 4000;
/** Far more than `clientPacketBytes` allows by default. The authority judges the exact size. */
const MOST_BYTES = 256 * 1024;

/** A packet in pieces that each fit a message. There is always at least one. */
export function splitPacket(packet: Uint8Array): Uint8Array[] {
  const count = Math.max(1, Math.ceil(packet.length / PART_BYTES));
  return Array.from({ length: count }, (_, i) => packet.subarray(i * PART_BYTES, (i + 1) * PART_BYTES));
}

/** Puts one client's packets together again. */
export class PacketJoiner {
  #parts: Uint8Array[] = [];

  /** Keeps a part that is not the last. False if no honest client would have sent it. */
  add(part: Uint8Array): boolean {
    if (part.length !== PART_BYTES || this.#parts.length * PART_BYTES >= MOST_BYTES) return false;
    this.#parts.push(new Uint8Array(part));
    return true;
  }

  /** The whole packet, given its last part. */
  finish(last: Uint8Array): Uint8Array {
    return this.#parts.length === 0 ? last : Buffer.concat([...this.#parts.splice(0), last]);
  }
}
