import { describeCause, PlayheadError } from "../base/errors.ts";
import type { EventQueue } from "../base/events.ts";
import { PROTOCOL_VERSION } from "./format.ts";
import { malformed, Reader } from "./reader.ts";
import type { Channel, Traffic } from "./types.ts";
import type { Writer } from "./writer.ts";

const TAG_BYTES = 2;

/** `tag` names the connection, so that a packet of an earlier one is never taken for this one's. */
export function writeHeader(out: Writer, tag: number): void {
  out.byte(PROTOCOL_VERSION);
  out.fixed(tag, TAG_BYTES);
}

export function readHeader(packet: Uint8Array): { input: Reader; tag: number } {
  if (!ArrayBuffer.isView(packet) || packet.BYTES_PER_ELEMENT !== 1) throw malformed("it is not a Uint8Array");
  const input = new Reader(packet);
  const version = input.byte();
  if (version !== PROTOCOL_VERSION) {
    throw malformed(
      `its first byte is ${version}, and this side speaks protocol version ${PROTOCOL_VERSION}. If it comes from a later Playhead, update this side`,
    );
  }
  return { input, tag: input.fixed(TAG_BYTES) };
}

export function noTraffic(): Traffic {
  return { bytesSent: 0, bytesReceived: 0, packetsSent: 0, packetsReceived: 0 };
}

/** A user's channel, guarded: whatever it throws is reported, and ends this link alone. */
export class Line {
  isOpen = true;
  readonly #channel: Channel;
  readonly #name: string;
  readonly #events: EventQueue;
  readonly #traffic: Traffic;
  readonly #closed: () => void;

  /** `name` is the other end's, for messages. */
  constructor(channel: Channel, name: string, events: EventQueue, traffic: Traffic, closed: () => void) {
    if (typeof channel?.send !== "function")
      throw new PlayheadError("bad-argument", "A channel must have a send function");
    this.#channel = channel;
    this.#name = name;
    this.#events = events;
    this.#traffic = traffic;
    this.#closed = closed;
  }

  send(packet: Uint8Array): void {
    if (!this.isOpen) return;
    this.#traffic.packetsSent++;
    this.#traffic.bytesSent += packet.length;
    try {
      this.#channel.send(packet);
    } catch (cause) {
      this.#failed(cause);
    }
  }

  isCongested(): boolean {
    try {
      return this.#channel.congested?.() === true;
    } catch (cause) {
      this.#failed(cause);
      return true;
    }
  }

  /** Runs `handle` on a packet that came in. False if that refused it, which ends the link. */
  receive(packet: Uint8Array, handle: (packet: Uint8Array) => void): boolean {
    if (!this.isOpen) return true;
    try {
      this.#traffic.packetsReceived++;
      this.#traffic.bytesReceived += packet?.byteLength ?? 0;
      handle(packet);
      return true;
    } catch (cause) {
      const problem = describeCause(cause);
      const message = `A packet from ${this.#name} was refused, and its link closed: ${problem}`;
      this.#events.report(new PlayheadError("protocol", message, { cause }));
      this.close(`protocol: ${problem}`);
      return false;
    }
  }

  /** With a reason it is this side that ends the link, and the channel is told. */
  close(reason?: string): void {
    if (!this.isOpen) return;
    this.isOpen = false;
    this.#closed();
    try {
      if (reason !== undefined) this.#channel.close?.(reason);
    } catch (cause) {
      this.#failed(cause);
    }
  }

  #failed(cause: unknown): void {
    this.#events.reportThrow("channel-failed", `The channel to ${this.#name}`, cause);
    this.close("channel failed");
  }
}
