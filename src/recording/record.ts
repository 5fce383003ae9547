import type { Authority } from "../authority/authority.ts";
import type { HostContext, RoomHost, RoomObserver } from "../authority/hosts/room-host.ts";
import { badArgument, checkFunction } from "../base/checks.ts";
import { crc32 } from "../base/crc32.ts";
import type { Pin } from "../catalog/pin.ts";
import { writeGone, writeWhole } from "../wire/entry-writer.ts";
import { Writer } from "../wire/writer.ts";
import { RECORDING_BASIS, RECORDING_MAGIC, RECORDING_VERSION, SECTION } from "./format.ts";
import type { Recorder } from "./types.ts";

/** Even an idle room is written this often, so that a crash loses no more of its duration. */
const HEARTBEAT = 1;
const CHUNK_BYTES = 256 * 1024;

/**
 * Records the room from now on. Append the chunks that `write` is given, in order, to a new file. One that a crash cuts
 * short plays up to the cut. If `write` throws or rejects, that is reported and the recording ends.
 *
 * @example
 * const file = openSync("room.playhead", "w");
 * const recorder = record(authority, (chunk) => writeSync(file, chunk));
 */
export function record(authority: Authority, write: (chunk: Uint8Array) => void): Recorder {
  if (!authority?.room?.observers) throw badArgument("The first argument of record", "an Authority", authority);
  checkFunction(write, "record: write");
  const tape = new Tape(authority.room, write);
  return { stop: () => tape.stop() };
}

class Tape implements RoomObserver {
  readonly #room: HostContext;
  readonly #write: (chunk: Uint8Array) => void;
  readonly #out = new Writer();
  readonly #pins = new Set<Pin>();
  /** A host's `data` is written with its first entry only. */
  readonly #recorded = new WeakSet<RoomHost>();
  #writtenAt = 0;
  #hasFailed = false;

  constructor(room: HostContext, write: (chunk: Uint8Array) => void) {
    this.#room = room;
    this.#write = write;
    const now = room.clock.now();
    room.runDue(now);
    room.observers.add(this);
    this.#emit(Uint8Array.of(...RECORDING_MAGIC, RECORDING_VERSION));
    this.#flush(now);
    for (const host of room.hosts.values()) this.hostChanged(host, now);
    this.#flush(now);
  }

  hostChanged(host: RoomHost, at: number): void {
    const out = this.#out;
    const { id, number, clock } = host;
    const records = host.records.filter(({ phase }) => phase !== "done");
    for (const { intent } of records) for (const pin of [...intent.pin.parts, intent.pin]) this.#addPin(pin);
    const data = this.#recorded.has(host) ? undefined : host.data;
    this.#recorded.add(host);
    out.section(SECTION.host, () => {
      out.number(at);
      if (host.isDestroyed) writeGone(out, number, true);
      else writeWhole(out, { id, number, revision: 0, clock, records, data }, 0, RECORDING_BASIS);
    });
    if (out.length >= CHUNK_BYTES) this.#flush(this.#writtenAt);
  }

  updated(now: number): void {
    if (this.#out.length > 0 || now >= this.#writtenAt + HEARTBEAT) this.#flush(now);
  }

  stop(): void {
    const now = this.#room.clock.now();
    this.#room.runDue(now);
    this.#flush(now);
    this.#room.observers.delete(this);
  }

  #addPin(pin: Pin): void {
    if (this.#pins.has(pin)) return;
    this.#pins.add(pin);
    this.#out.section(SECTION.pin, () => {
      this.#out.uint(pin.index);
      this.#out.json(pin.info);
    });
  }

  #flush(now: number): void {
    const out = this.#out;
    this.#writtenAt = now;
    out.section(SECTION.time, () => out.number(now));
    const body = out.take();
    out.fixed(body.length, 4);
    out.raw(body);
    out.fixed(crc32(body), 4);
    this.#emit(out.take());
  }

  #emit(chunk: Uint8Array): void {
    if (!this.#room.observers.has(this)) return;
    try {
      const result: unknown = this.#write(chunk);
      // Left unhandled, a full disk would end the server's process.
      if (result instanceof Promise) result.catch((cause) => this.#fail(cause));
    } catch (cause) {
      this.#fail(cause);
    }
  }

  #fail(cause: unknown): void {
    if (this.#hasFailed) return;
    this.#hasFailed = true;
    this.#room.observers.delete(this);
    this.#room.events.reportThrow("recording-failed", "The recording has ended, because its write function", cause);
  }
}
