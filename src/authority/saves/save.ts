import { crc32 } from "../../base/crc32.ts";
import { PlayheadError } from "../../base/errors.ts";
import type { QueuedEvent } from "../../base/events.ts";
import type { Pin } from "../../catalog/pin.ts";
import { hostTime } from "../../playback/host-clock.ts";
import { ordinalOf } from "../../playback/marker-event.ts";
import type { MarkerScanner } from "../../playback/marker-scanner.ts";
import { writeAnswer } from "../../wire/down-writer.ts";
import { writeWhole } from "../../wire/entry-writer.ts";
import { writeRequest } from "../../wire/request-codecs.ts";
import { withCause } from "../../wire/stored-record.ts";
import { RUN_BYTES, Writer } from "../../wire/writer.ts";
import type { RoomHandle } from "../hosts/room-handle.ts";
import type { RoomHost } from "../hosts/room-host.ts";
import type { Client } from "../requests/clients.ts";
import type { WaitingClaim } from "../requests/context.ts";
import type { Room } from "../room.ts";
import type { AuthorityEvents } from "../types.ts";
import { DELAYED_CLAIM, FIRST_MARKER_EVENT, SAVE_BASIS, SAVE_MAGIC, SAVE_VERSION, SAVED_EVENTS } from "./format.ts";

/** The layout is in docs/protocol.md, and `restoreRoom` reads it in the same order. */
export function saveRoom(room: Room): Uint8Array {
  const now = room.clock.now();
  room.runDue(now);
  const hosts = [...room.hosts.values()];
  const events = room.events.undelivered();
  const waitingClaims = [...room.waitingClaims.values()].flat();
  const out = new Writer();
  for (const byte of [...SAVE_MAGIC, SAVE_VERSION]) out.byte(byte);
  out.number(now);
  out.uint(room.lastHostNumber);
  writeList(out, room.pauseReasons, (reason) => out.text(reason));
  writeList(out, pinsOf(hosts, events), (pin) => {
    out.uint(pin.index);
    out.json(pin.info);
  });
  writeList(out, hosts, (host) => writeHost(out, host, now));
  writeList(out, events, (event) => writeEvent(out, event));
  writeList(out, [...room.clients.all.values()], (client) => writeClient(out, client, waitingClaims));
  const body = out.take();
  out.raw(body);
  out.fixed(crc32(body), 4);
  return out.take();
}

function writeList<T>(out: Writer, items: readonly T[], write: (item: T) => void): void {
  out.uint(items.length);
  for (const item of items) write(item);
}

function writeOptional(out: Writer, value: number | undefined): void {
  out.byte(Number(Number.isFinite(value)));
  if (Number.isFinite(value)) out.number(value as number);
}

/** A blend space comes after its clips. */
function pinsOf(hosts: readonly RoomHost[], events: readonly QueuedEvent[]): Pin[] {
  const pins = new Set<Pin>();
  const add = ({ record }: RoomHandle) => {
    for (const pin of record.intent.pin.parts) pins.add(pin);
    pins.add(record.intent.pin);
  };
  for (const host of hosts) host.handles.forEach(add);
  for (const { event } of events) if ("playback" in event) add(event.playback as RoomHandle);
  return [...pins];
}

function writeHost(out: Writer, host: RoomHost, now: number): void {
  const { id, number, clock, records } = host;
  const odometer = host.travel?.readAt(hostTime(clock, now));
  writeWhole(
    out,
    { id, number, revision: 0, clock, records, odometer, data: host.data, spawnedIn: host.spawnedIn },
    0,
    SAVE_BASIS,
  );
  out.text(host.owner ?? "");
  out.text(host.group ?? "");
  out.uint(host.lastEpoch);
  writeList(out, host.pauseReasons, (reason) => out.text(reason));
  for (const { record, cutAt, scanner, past } of host.handles) {
    out.number(record.changedAt);
    writeOptional(out, record.doneAt);
    writeOptional(out, cutAt);
    out.byte(Number(scanner !== undefined));
    if (scanner) writeScanner(out, scanner);
    // Only claims need the past, and a busy room has much of it.
    writeList(out, (record.intent.pin.guarded && past) || [], (earlier) => {
      writeWhole(out, { id, number, revision: 0, clock, records: [earlier] }, 0, SAVE_BASIS);
      out.number(earlier.changedAt);
    });
  }
}

function writeScanner(out: Writer, { cursor, firedAt, open, ledger }: MarkerScanner): void {
  out.int(cursor.cycle);
  out.number(cursor.time);
  out.uint(cursor.leg * 2 + Number(cursor.isFresh));
  writeOptional(out, firedAt);
  writeList(out, open, ({ ordinal, cycle }) => {
    out.uint(ordinal);
    out.int(cycle);
  });
  writeList(out, Object.entries(ledger), ([ordinal, ranges]) => {
    out.uint(Number(ordinal));
    writeList(out, ranges, (range) => range.map((cycle) => out.int(cycle)));
  });
}

/** With its playback in full, since that may be done and its host destroyed. */
function writeEvent(out: Writer, { type, event }: QueuedEvent): void {
  const marker = event as AuthorityEvents["claim"];
  const code = type === "claim" && marker.seenAt !== marker.at ? DELAYED_CLAIM : SAVED_EVENTS.indexOf(type);
  out.uint(code);
  if (event instanceof PlayheadError) {
    out.text(event.code);
    out.text(event.message);
    return;
  }
  const { owner, record, reason } = marker.playback as RoomHandle;
  const records = [reason ? withCause(record) : record];
  writeWhole(out, { id: owner.id, number: owner.number, revision: 0, clock: owner.clock, records }, 0, SAVE_BASIS);
  out.byte(Number(reason === "destroyed"));
  if (code < FIRST_MARKER_EVENT) return;
  out.uint(ordinalOf(marker));
  out.int(marker.cycle);
  out.number(marker.at);
  if (type !== "claim") return;
  out.text(marker.client);
  out.json(marker.payload === undefined ? [] : [marker.payload]);
  if (code === DELAYED_CLAIM) out.number(marker.seenAt);
}

function writeClient(out: Writer, client: Client, waitingClaims: readonly WaitingClaim[]): void {
  out.text(client.id);
  writeList(out, client.streams, (stream) => {
    out.fixed(stream.instance, RUN_BYTES);
    out.uint(stream.firstUndecided);
    writeList(out, [...stream.answers.all.values()], (answer) => {
      writeAnswer(out, answer);
      out.text(answer.host?.id ?? "");
    });
    const claims = waitingClaims.filter(({ asker }) => asker.stream === stream);
    writeList(out, claims, ({ number, claim, handle: { owner, record }, receivedAt }) => {
      const body = { ...claim, playback: { run: record.intent.run, epoch: record.epoch } };
      writeRequest(out, { number, hostId: owner.id, hostNumber: owner.number, at: receivedAt, body });
    });
  });
}
