import type { Catalog } from "../../catalog/catalog.ts";
import { writeDelta, writeGone, writeWhole } from "../../wire/entry-writer.ts";
import { HOST_FLAG } from "../../wire/format.ts";
import type { Basis } from "../../wire/values.ts";
import type { Writer } from "../../wire/writer.ts";
import type { Interest } from "../hosts/interest.ts";
import type { RoomHost } from "../hosts/room-host.ts";
import type { Chunk } from "./chunk.ts";
import type { Delivery } from "./delivery.ts";

/** What publishing needs of the room. */
interface PublishContext {
  readonly catalog: Catalog;
  /** The catalog's revision at the last tick. */
  publishedCatalog: number;
  readonly changedHosts: Set<RoomHost>;
  readonly interest: Interest<RoomHost, Delivery>;
  /** Empty between uses. */
  readonly out: Writer;
}

/** A chunk ends with the entry that takes it to this size. */
const CHUNK_BYTES = 4096;
/** A blend point or a target that moves on every frame is sent this often. Replicas ease between the points that they get. */
const POINT_INTERVAL = 0.2;

/** Has every viewer look for the pins that it lacks, if the catalog has changed. */
export function publishCatalog(room: PublishContext): void {
  if (room.publishedCatalog === room.catalog.revision) return;
  room.publishedCatalog = room.catalog.revision;
  for (const viewer of room.interest.viewers.values()) viewer.unsettle();
}

/** Gives each changed host its next revision, and hands the news to those who see it. */
export function publishChanges(room: PublishContext, now: number, basis: Basis): void {
  const byGroup = new Map<string | undefined, RoomHost[]>();
  for (const host of room.changedHosts) {
    if (!host.isUrgent) {
      if (now < (host.pointSentAt ?? -Infinity) + POINT_INTERVAL) continue;
      host.pointSentAt = now;
    }
    room.changedHosts.delete(host);
    const hosts = byGroup.get(host.group);
    if (hosts) hosts.push(host);
    else byGroup.set(host.group, [host]);
  }
  for (const [group, hosts] of byGroup) publishGroup(room, group, hosts, basis);
  room.interest.published();
}

function publishGroup(room: PublishContext, group: string | undefined, hosts: readonly RoomHost[], basis: Basis): void {
  const { out, interest } = room;
  const viewers = interest.viewersByGroup.get(group);
  const chunks: Chunk[] = [];
  let first = 0;
  let newestHost = 0;
  hosts.forEach((host, i) => {
    const { sentRecords, sentClock, sentOdometer } = host;
    const isNew = host.revision++ === 0;
    host.sentRecords = host.records;
    host.sentClock = host.clock;
    host.sentOdometer = host.travel?.odometer;
    host.isUrgent = false;
    const owner = interest.ownerOf(host);
    // A chunk is the same for all, so it cannot tell an owner that the host is its own.
    if (owner && (isNew || !viewers?.has(owner))) owner.owe(host);
    if (!viewers) return;
    const snapshot = host.snapshot();
    const start = out.length;
    const isDelta =
      !isNew &&
      sentClock === host.clock &&
      writeDelta(out, snapshot, { records: sentRecords, odometer: sentOdometer }, basis);
    if (host.isDestroyed) writeGone(out, host.number, true);
    // A viewer that first hears of a host with a past in this entry must not take that past for news.
    else if (!isDelta) writeWhole(out, snapshot, isNew && sentRecords.length === 0 ? 0 : HOST_FLAG.joined, basis);
    if (!isDelta && !isNew && sentClock === host.clock) host.republishedBytes = out.length - start;
    newestHost = Math.max(newestHost, host.number);
    if (out.length < CHUNK_BYTES && i < hosts.length - 1) return;
    chunks.push({ bytes: out.take(), hosts: hosts.slice(first, i + 1), newestHost });
    newestHost = 0;
    first = i + 1;
  });
  for (const viewer of viewers ?? []) viewer.offer(chunks);
}
