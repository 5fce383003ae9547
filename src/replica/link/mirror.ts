import { overLimit } from "../../base/limits.ts";
import { hostTime } from "../../playback/host-clock.ts";
import { type Records, revised } from "../../playback/record.ts";
import { pruneTombstones } from "../../playback/track.ts";
import { UNTRAVELLED } from "../../playback/travel.ts";
import type { DeltaEntry, Entry, GoneEntry, WholeEntry } from "../../wire/entry-reader.ts";
import { HOST_FLAG, PACKET_WINDOW } from "../../wire/format.ts";
import { applyPatches } from "../../wire/patch.ts";
import type { HostSnapshot } from "../hosts/host-snapshot.ts";
import type { NetworkedHost } from "../hosts/networked-host.ts";
import type { ReplicaState } from "../replica-state.ts";
import type { RemoteRun } from "./remote-run.ts";

interface Mirrored<Content> {
  readonly host: NetworkedHost<Content>;
  snapshot: HostSnapshot;
  revision: number;
  /** The last packet that said whether this client sees the host, and the last that said whether it owns it. */
  seenIn: number;
  ownedIn: number;
}

interface Delta {
  readonly entry: DeltaEntry;
  readonly packet: number;
  readonly sentAt: number;
}

/** Beyond this many, a packet with a delta that cannot be applied goes unacknowledged, and its hosts come whole. */
const MOST_HELD = 4096;

/** The authority's hosts as one connection has told them. Each is always exactly one of the authority's revisions. */
export class Mirror<Content> {
  readonly hosts = new Map<number, Mirrored<Content>>();
  /** For each host that is gone, the packet that said so, while an older one could still be taken. */
  readonly tombstones = new Map<number, number>();
  /** Deltas that came before the revision which they change. */
  readonly held = new Map<number, Delta[]>();
  #heldCount = 0;
  readonly #replica: ReplicaState<Content>;
  readonly #run: RemoteRun;

  constructor(replica: ReplicaState<Content>, run: RemoteRun) {
    this.#replica = replica;
    this.#run = run;
  }

  /** The records that each entry would give, where that can be told. It throws at a bad one, and changes nothing. */
  prepare(entries: readonly Entry[], sentAt: number): (Records | undefined)[] {
    return entries.map((entry) => {
      const known = this.hosts.get(entry.number);
      if (entry.kind === "whole") return this.#patched([], entry, sentAt, entry.clock, known?.snapshot.records);
      const isNext = entry.kind === "delta" && known?.revision === entry.revision - 1;
      return isNext ? this.#afterDelta(known.snapshot, entry, sentAt) : undefined;
    });
  }

  /** False when the packet must not be acknowledged. */
  apply(
    entries: readonly Entry[],
    prepared: readonly (Records | undefined)[],
    packet: number,
    sentAt: number,
  ): boolean {
    let isTaken = true;
    for (const [i, entry] of entries.entries()) {
      if (packet < (this.tombstones.get(entry.number) ?? 0)) continue;
      if (entry.kind === "whole" && this.#isForOthers(entry)) isTaken = false;
      else if (entry.kind === "whole") this.#whole(entry, prepared[i] as Records, packet, sentAt);
      else if (entry.kind === "delta") isTaken = this.#delta({ entry, packet, sentAt }, prepared[i]) && isTaken;
      else this.#gone(entry, packet, sentAt);
    }
    for (const [number, goneIn] of this.tombstones) {
      if (goneIn > packet - PACKET_WINDOW) break;
      this.tombstones.delete(number);
    }
    return isTaken;
  }

  /** The join is complete: what an earlier connection knew, and this one has not told of, is gone. */
  dropUntold(reason: "hidden" | "destroyed", sentAt: number): void {
    for (const host of this.#replica.hosts.active.values()) {
      if (host.feed.latest && this.hosts.get(host.feed.latest.number)?.snapshot !== host.feed.latest)
        host.feed.leave(reason, sentAt);
    }
  }

  /** An entry for all viewers cannot say whether this one saw a host's past. Left unacknowledged, it comes as a personal one. */
  #isForOthers({ number, flags }: WholeEntry): boolean {
    return (flags & (HOST_FLAG.joined | HOST_FLAG.personal)) === HOST_FLAG.joined && !this.hosts.has(number);
  }

  #whole(entry: WholeEntry, records: Records, packet: number, sentAt: number): void {
    const { number, id, revision, clock, flags, odometer = UNTRAVELLED, data, spawnedIn = this.#run.id } = entry;
    const isWitnessed = this.hosts.get(number)?.snapshot.isWitnessed ?? entry.isWitnessed;
    const fresh = { run: this.#run, spawnedIn, number, clock, records, odometer, data, isWitnessed, isOwned: false };
    const known = this.hosts.get(number) ?? this.#enter(id, fresh, packet, sentAt);
    if (!known) return;
    const isNewer = revision > known.revision || known.snapshot === fresh;
    const tellsOwner = (flags & HOST_FLAG.personal) !== 0 && packet > known.ownedIn;
    const isOwned = tellsOwner ? (flags & HOST_FLAG.owned) !== 0 : known.snapshot.isOwned;
    if (isNewer || isOwned !== known.snapshot.isOwned) {
      known.snapshot = { ...(isNewer ? fresh : known.snapshot), isOwned };
      known.host.feed.tell(known.snapshot, known.revision === 0 && (flags & HOST_FLAG.joined) !== 0, sentAt);
      known.revision = Math.max(known.revision, revision);
    }
    known.seenIn = Math.max(known.seenIn, packet);
    if (tellsOwner) known.ownedIn = packet;
    this.#applyHeld(number);
  }

  /** Undefined when a later generation has the id already. */
  #enter(id: string, snapshot: HostSnapshot, packet: number, sentAt: number): Mirrored<Content> | undefined {
    const { limits } = this.#replica;
    if (this.hosts.size >= limits.hosts) throw overLimit("the count of hosts", limits, "hosts");
    const host = this.#replica.hosts.obtain(id);
    const rival =
      host.feed.latest && this.hosts.get(host.feed.latest.number)?.host === host ? host.feed.latest.number : 0;
    if (rival)
      this.#gone(
        { kind: "destroyed", number: Math.min(rival, snapshot.number) },
        Math.max(packet, this.hosts.get(rival)?.seenIn ?? 0),
        sentAt,
      );
    if (rival > snapshot.number) return undefined;
    const mirrored = { host, snapshot, revision: 0, seenIn: packet, ownedIn: 0 };
    this.hosts.set(snapshot.number, mirrored);
    return mirrored;
  }

  #delta(delta: Delta, prepared?: Records): boolean {
    const { entry, packet, sentAt } = delta;
    const known = this.hosts.get(entry.number);
    // Only those who see a host are sent its changes.
    if (known) known.seenIn = Math.max(known.seenIn, packet);
    if (known && entry.revision <= known.revision) return true;
    if (known && entry.revision === known.revision + 1) {
      const records = prepared ?? this.#afterDelta(known.snapshot, entry, sentAt);
      known.snapshot = { ...known.snapshot, records, odometer: entry.odometer ?? known.snapshot.odometer };
      known.revision = entry.revision;
      known.host.feed.tell(known.snapshot, false, sentAt);
      this.#applyHeld(entry.number);
      return true;
    }
    if (this.#heldCount >= MOST_HELD) return false;
    this.#heldCount++;
    this.held.set(entry.number, [...(this.held.get(entry.number) ?? []), delta]);
    return true;
  }

  #afterDelta({ clock, records }: HostSnapshot, entry: DeltaEntry, sentAt: number): Records {
    const forgetBefore = hostTime(clock, sentAt) - this.#replica.local.keepFor;
    return this.#patched(pruneTombstones(records, forgetBefore), entry, sentAt, clock);
  }

  #applyHeld(number: number): void {
    if (this.#heldCount === 0) return;
    const held = this.#takeHeld(number);
    for (const delta of held.sort((a, b) => a.entry.revision - b.entry.revision)) this.#delta(delta);
  }

  #takeHeld(number: number): Delta[] {
    const held = this.held.get(number) ?? [];
    this.held.delete(number);
    this.#heldCount -= held.length;
    return held;
  }

  #gone({ kind, number }: GoneEntry, packet: number, sentAt: number): void {
    const known = this.hosts.get(number);
    if (known && kind === "hidden" && packet < known.seenIn) return;
    this.tombstones.delete(number);
    this.tombstones.set(number, packet);
    this.hosts.delete(number);
    // Later ones are of its next time in view. They have been acknowledged, and will not come again.
    for (const delta of this.#takeHeld(number)) if (kind === "hidden" && delta.packet > packet) this.#delta(delta);
    known?.host.feed.leave(kind, sentAt);
  }

  /** What `earlier` knew of a playback is kept where it cannot have changed, so that its mask stays the same object. */
  #patched(
    base: Records,
    { patches }: DeltaEntry | WholeEntry,
    sentAt: number,
    clock: HostSnapshot["clock"],
    earlier?: Records,
  ): Records {
    const context = { pinAt: this.#run.pinAt, limits: this.#replica.limits, at: hostTime(clock, sentAt) };
    const records = applyPatches(base, patches, context);
    if (!earlier) return records;
    return records.map((record) => {
      const same = earlier.find(({ epoch, intent }) => epoch === record.epoch && intent.pin === record.intent.pin);
      const doneAt = record.phase === "done" ? (same?.doneAt ?? record.doneAt) : undefined;
      return same ? revised(record, { intent: same.intent, doneAt }) : record;
    });
  }
}
