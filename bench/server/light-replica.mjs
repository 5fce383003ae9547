import { Replica } from "playhead";
import { resolveLimits } from "../../dist/base/limits.js";
import { readEntry } from "../../dist/wire/entry-reader.js";
import { DOWN } from "../../dist/wire/format.js";
import { readHeader } from "../../dist/wire/packet.js";
import { Reader } from "../../dist/wire/reader.js";

const BASIS = { run: 0, stamp: 0, limits: resolveLimits() };
/** A replica skips a section with this tag. */
const UNKNOWN_TAG = 127;

/** Clients that see the same are sent the same entries, so those are decoded once. */
const decoded = new Map();
const MOST_DECODED = 2000;

function entriesOf(bytes) {
  const key = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("latin1");
  let entries = decoded.get(key);
  if (entries) return entries;
  entries = [];
  for (const input = new Reader(bytes); input.hasMore; ) {
    const { kind, number, revision } = readEntry(input, BASIS);
    entries.push({ kind, number, revision });
  }
  if (decoded.size >= MOST_DECODED) decoded.clear();
  decoded.set(key, entries);
  return entries;
}

/**
 * A replica that pings and acknowledges with the code of any other, so the server cannot tell the difference. It builds
 * no playbacks, and keeps only the revision that each host has reached by an unbroken chain of changes.
 */
export class LightReplica extends Replica {
  /** By host number. */
  #revisions = [];

  connect(channel) {
    const link = super.connect(channel);
    return { close: link.close, receive: (packet) => link.receive(this.#takeHosts(packet)) };
  }

  /** Whether it has these hosts at these revisions, and no others. */
  hasExactly(hosts) {
    const count = Object.keys(this.#revisions).length;
    return count === hosts.length && hosts.every(({ number, revision }) => this.#revisions[number] === revision);
  }

  /** Follows a packet's hosts, and hides them from the replica. The packet keeps its size, which acknowledgements heed. */
  #takeHosts(packet) {
    const { input } = readHeader(packet);
    input.uint();
    while (input.hasMore) {
      const tagAt = packet.length - input.bytesLeft;
      const tag = input.byte();
      const size = input.nested().bytesLeft;
      if (tag !== DOWN.hosts) continue;
      const end = packet.length - input.bytesLeft;
      for (const { kind, number, revision } of entriesOf(packet.subarray(end - size, end))) {
        if (kind === "whole" || revision === this.#revisions[number] + 1) this.#revisions[number] = revision;
      }
      packet[tagAt] = UNKNOWN_TAG;
    }
    return packet;
  }
}
