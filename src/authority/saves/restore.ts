import { describeCause, PlayheadError } from "../../base/errors.ts";
import { clamp } from "../../base/numbers.ts";
import { Catalog } from "../../catalog/catalog.ts";
import type { Pin } from "../../catalog/pin.ts";
import { hostTime } from "../../playback/host-clock.ts";
import { markerEvent } from "../../playback/marker-event.ts";
import { MarkerScanner } from "../../playback/marker-scanner.ts";
import type { PlaybackRecord } from "../../playback/record.ts";
import { placeAt } from "../../playback/timeline.ts";
import { TravelLog } from "../../playback/travel-log.ts";
import { readAnswer } from "../../wire/down-reader.ts";
import { readEntry, type WholeEntry } from "../../wire/entry-reader.ts";
import { applyPatches } from "../../wire/patch.ts";
import { checkPayload } from "../../wire/payload.ts";
import { malformed, Reader } from "../../wire/reader.ts";
import { readRequest } from "../../wire/request-codecs.ts";
import { withInstants } from "../../wire/stored-record.ts";
import { readInstant, readName } from "../../wire/values.ts";
import { RUN_BYTES } from "../../wire/writer.ts";
import type { RoomHandle } from "../hosts/room-handle.ts";
import { RoomHost } from "../hosts/room-host.ts";
import { receiveClaim } from "../requests/claims.ts";
import type { Claimant } from "../requests/context.ts";
import { Refusal, refuse } from "../requests/refusal.ts";
import { Room } from "../room.ts";
import type { AuthorityOptions } from "../types.ts";
import {
  DELAYED_CLAIM,
  FIRST_MARKER_EVENT,
  hasItsChecksum,
  SAVE_BASIS,
  SAVE_HEAD_BYTES,
  SAVE_MAGIC,
  SAVE_VERSION,
  SAVED_EVENTS,
} from "./format.ts";

/** Throws `bad-save` for anything but a whole save, and then leaves the catalog as it was. */
export function restoreRoom(saved: Uint8Array, options: AuthorityOptions): Room {
  try {
    checkEnvelope(saved);
    // A trial on a copy of the catalog, so that a save which is refused leaves nothing in the real one.
    const copy = new Catalog([], { limits: options.limits });
    for (const { info } of options.catalog.pins) copy.adopt(info);
    const trial = new Restorer(saved, { ...options, catalog: copy });
    if (copy.pins.length > options.catalog.pins.length) trial.read();
    return new Restorer(saved, options).read();
  } catch (cause) {
    throw new PlayheadError("bad-save", `The save cannot be restored: ${describeCause(cause)}`, { cause });
  }
}

function checkEnvelope(saved: Uint8Array): void {
  if (!ArrayBuffer.isView(saved) || SAVE_MAGIC.some((byte, i) => saved[i] !== byte)) {
    throw malformed("it is not the Uint8Array that Authority.save() returns");
  }
  if (!hasItsChecksum(saved)) throw malformed("it is cut short or altered, for its checksum is wrong");
  const version = saved[SAVE_MAGIC.length];
  if (version !== SAVE_VERSION) throw malformed(`it has format version ${version}, which needs a later Playhead`);
}

/** Reads what `saveRoom` wrote, in the same order. */
class Restorer {
  readonly #input: Reader;
  readonly #room: Room;
  /** By the index that each had in the catalog of the saved room. */
  readonly #pins = new Map<number, Pin>();
  readonly #savedAt: number;

  /** Reads as far as the pins, which it adds to the catalog. */
  constructor(saved: Uint8Array, options: AuthorityOptions) {
    const input = new Reader(saved, SAVE_HEAD_BYTES, saved.length - 4);
    this.#input = input;
    this.#savedAt = input.nonNegative();
    const room = new Room(options, this.#savedAt);
    this.#room = room;
    room.lastHostNumber = input.uint(2 ** 48);
    room.pauseReasons = this.#reasons();
    input.list(() => this.#pins.set(input.uint(), room.catalog.adopt(input.json())));
  }

  read(): Room {
    const input = this.#input;
    const room = this.#room;
    input.list(() => this.#host());
    input.list(() => this.#event(), room.limits.queuedEvents * 2);
    input.list(() => this.#client());
    if (input.hasMore) throw malformed("it goes on past its end");
    return room;
  }

  #reasons(): string[] {
    return this.#input.list(() => readName(this.#input, this.#room.limits), this.#room.limits.pauseReasons);
  }

  #optional(): number | undefined {
    return this.#input.uint(1) ? readInstant(this.#input, SAVE_BASIS) : undefined;
  }

  #snapshot(): WholeEntry & { records: readonly PlaybackRecord[] } {
    const { limits, lastHostNumber } = this.#room;
    const entry = readEntry(this.#input, { ...SAVE_BASIS, limits });
    if (entry.kind !== "whole" || entry.number > lastHostNumber) throw malformed("a host is not whole");
    const at = hostTime(entry.clock, this.#savedAt);
    return {
      ...entry,
      records: applyPatches([], entry.patches, { pinAt: (index) => this.#pins.get(index), limits, at }),
    };
  }

  #host(): void {
    const input = this.#input;
    const room = this.#room;
    const { id, number, clock, records, odometer, data, spawnedIn } = this.#snapshot();
    const options = { owner: input.text() || undefined, group: input.text() || undefined, data };
    const host = RoomHost.spawn(room, id, options, number);
    host.spawnedIn = spawnedIn ?? room.run;
    host.restoreClock(clock);
    host.lastEpoch = Math.max(input.uint(2 ** 46), records.at(-1)?.epoch ?? 0);
    host.pauseReasons = this.#reasons();
    const at = hostTime(clock, this.#savedAt);
    host.handles = records.map((record) => this.#handle(host, record, at));
    host.records = host.sentRecords = host.handles.map(({ record }) => record);
    host.travel = odometer && new TravelLog(odometer, host.records);
    host.sentOdometer = odometer;
    room.playbacks += host.handles.filter(({ reason }) => !reason).length;
    if (host.handles.some(({ reason, past }) => reason || past)) host.sweepAfter(at);
    host.schedule();
  }

  #handle(host: RoomHost, record: PlaybackRecord, at: number): RoomHandle {
    const changedAt = readInstant(this.#input, SAVE_BASIS);
    const doneAt = this.#optional();
    if ((record.phase === "done") !== (doneAt !== undefined)) throw malformed("a tombstone has no time");
    const handle = host.createHandle(withInstants(record, changedAt, doneAt));
    handle.cutAt = this.#optional();
    handle.takeAsAnnounced();
    if (record.phase === "done") handle.finish(record.cause ?? "stopped", at);
    if (this.#input.uint(1)) handle.scanner = this.#scanner(handle, at);
    else handle.startScanner(at);
    const past = this.#input.list(() => this.#pastRecord(record));
    if (past.length > 0) handle.past = past;
    return handle;
  }

  #pastRecord({ intent }: PlaybackRecord): PlaybackRecord {
    const [record] = this.#snapshot().records;
    if (record?.intent.pin !== intent.pin) throw malformed("a playback's past is not its own");
    return withInstants(record, readInstant(this.#input, SAVE_BASIS), record.doneAt);
  }

  #scanner(handle: RoomHandle, at: number): MarkerScanner {
    const input = this.#input;
    const { record } = handle;
    const { markers, duration } = record.intent.pin;
    const scanner = new MarkerScanner(handle);
    const cursor = { cycle: input.int(), time: input.nonNegative(duration) };
    const head = input.uint();
    // A sound save was scanned up to its instant. This keeps any other from setting off a scan without end.
    const { cycle } = placeAt(record, at);
    const reach = this.#room.limits.eventsPerUpdate;
    Object.assign(scanner.cursor, cursor, {
      cycle: clamp(cursor.cycle, cycle - reach, cycle + reach),
      leg: Math.floor(head / 2),
      isFresh: head % 2 === 1,
    });
    scanner.firedAt = this.#optional() ?? -Infinity;
    const ordinal = () => input.uint(markers.length - 1);
    scanner.open = input.list(() => ({ ordinal: ordinal(), cycle: input.int() }));
    scanner.ledger = Object.fromEntries(input.list(() => [ordinal(), input.list(() => [input.int(), input.int()])]));
    return scanner;
  }

  #event(): void {
    const input = this.#input;
    const { events, limits } = this.#room;
    const code = input.uint(SAVED_EVENTS.length - 1);
    const type = SAVED_EVENTS[code];
    if (type === "error") {
      events.push(type, new PlayheadError(input.text(), input.text()));
      return;
    }
    const playback = this.#eventHandle();
    if (code < FIRST_MARKER_EVENT) {
      events.push(type, { playback });
      return;
    }
    const { markers } = playback.record.intent.pin;
    const event = markerEvent(
      playback,
      markers[input.uint(markers.length - 1)],
      input.int(),
      readInstant(input, SAVE_BASIS),
      true,
    );
    const claim = type === "claim" && {
      client: input.text(),
      payload: checkPayload((input.json() as unknown[])[0], limits),
      seenAt: code === DELAYED_CLAIM ? readInstant(input, SAVE_BASIS) : event.at,
    };
    if (claim) this.#room.history.claimAccepted(claim.seenAt);
    events.push(type, { ...event, ...claim });
  }

  /** An event's playback: the restored one, or else a done one on a destroyed host that is in no room. */
  #eventHandle(): RoomHandle {
    const { id, number, clock, records } = this.#snapshot();
    const [record] = records;
    const wasDestroyed = this.#input.uint(1) === 1;
    if (!record) throw malformed("an event has no playback");
    const host = this.#room.hosts.get(id);
    const restored = host?.number === number && host.recentHandle(record.intent.run, record.epoch);
    if (restored) return restored;
    const gone = new RoomHost(this.#room, id, number);
    gone.isDestroyed = true;
    const handle = gone.createHandle(record);
    handle.finish(wasDestroyed ? "destroyed" : (record.cause ?? "stopped"), hostTime(clock, this.#savedAt));
    return handle;
  }

  #client(): void {
    const input = this.#input;
    const room = this.#room;
    const client = room.clients.obtain(readName(input, room.limits), this.#savedAt);
    input.list(() => {
      const stream = client.streamOf(input.fixed(RUN_BYTES));
      stream.next = input.uint(2 ** 48);
      input.list(() =>
        stream.answer({ ...readAnswer(input.byte(), input.nested()), host: room.hosts.get(input.text()), revision: 1 }),
      );
      input.list(() => this.#waitingClaim({ client, stream, lineDelay: 0 }));
    });
  }

  #waitingClaim(asker: Claimant): void {
    const { number, hostId, hostNumber, body } = readRequest(this.#input.byte(), this.#input.nested());
    if (body?.type !== "claim" || "request" in body.playback) throw malformed("a claim is not whole");
    const host = this.#room.hosts.get(hostId);
    const handle = host?.number === hostNumber && host.recentHandle(body.playback.run, body.playback.epoch);
    try {
      if (!handle) throw new Refusal("destroyed");
      receiveClaim(this.#room, asker, number, body, handle);
    } catch (cause) {
      asker.stream.answer({ number, outcome: refuse(this.#room, cause) });
    }
  }
}
