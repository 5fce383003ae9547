import type { Catalog } from "../../catalog/catalog.ts";
import { NONE } from "../../playback/record.ts";
import { writePin } from "../../wire/down-writer.ts";
import { writeGone } from "../../wire/entry-writer.ts";
import { ACK_DELAY, DOWN, HOST_FLAG, LATE_ACK_DELAY, STATE_FLAG } from "../../wire/format.ts";
import type { UpPacket } from "../../wire/up-reader.ts";
import type { Basis } from "../../wire/values.ts";
import { Writer } from "../../wire/writer.ts";
import type { Interest, Viewer } from "../hosts/interest.ts";
import { sees } from "../hosts/interest.ts";
import type { RoomHost } from "../hosts/room-host.ts";
import { AnswerBatch } from "./answer-batch.ts";
import type { Chunk } from "./chunk.ts";
import { Departures } from "./departures.ts";
import type { KeptAnswer, KeptAnswers } from "./kept-answers.ts";
import { type SentPacket, SentPackets } from "./sent-packets.ts";
import type { SnapshotCache } from "./snapshot-cache.ts";

/** What delivery needs of the room. */
export interface DeliveryContext {
  readonly catalog: Catalog;
  readonly interest: Interest<RoomHost, Delivery>;
  readonly snapshots: SnapshotCache;
  readonly lastHostNumber: number;
  /** When the last tick but one began to send. */
  readonly tickBeforeLastAt: number;
}

/** What delivery needs of its connection. */
export interface Recipient {
  readonly client: string;
  /** Its channel says that it loses nothing. */
  readonly isReliable: boolean;
  /** The next tick has work for it. */
  wake(): void;
}

/** Holds the hosts of a packet's answers until those answers are written. Empty between packets. */
const answeredEntries = new Writer();

/**
 * What one peer is owed. Joining, loss and a slow reader are all one case: a host is marked, and when the line can take
 * it, its latest snapshot is sent. So the backlog is a set of hosts, and never a queue of changes.
 */
export class Delivery implements Viewer<RoomHost> {
  readonly client: string;
  readonly sent = new SentPackets();
  groups: ReadonlySet<string>;
  /** Hosts whose snapshot, or word that they are gone, is to be sent. */
  readonly owedHosts = new Set<RoomHost>();
  /** By their index in the catalog. */
  readonly owedPins = new Set<number>();
  /** Hosts that came into view later and are not acknowledged: after which packet, and whether by being made. */
  readonly joining = new Map<RoomHost, { readonly after: number; readonly isNew: boolean }>();
  readonly departures: Departures;
  /** Nothing is owed to this peer alone, so a tick has only to pass on the chunks. That is the usual state. */
  isSettled = false;
  readonly #room: DeliveryContext;
  readonly #recipient: Recipient;
  readonly #answers: KeptAnswers;
  /** What is left of the connection's first view, last host first. A plain list, so that a large one starts cheaply. */
  readonly #unsent: RoomHost[];
  /** The hosts of the first view that were sent and are not acknowledged. */
  readonly #unacknowledged = new Set<RoomHost>();
  /** Hosts up to this number were there before the connection. */
  readonly #lastOldHost: number;
  /** The first view is being sent; or it has arrived, and word of that is owed; or that word has been sent. */
  #joinState: "sending" | "owed" | "told";
  /** This tick's chunks that no packet has taken yet. */
  #chunks: readonly Chunk[] = NONE;
  /** Every pin up to this revision of the catalog has been sent, or is owed. */
  #catalogRevision = 0;

  constructor(room: DeliveryContext, recipient: Recipient, answers: KeptAnswers, groups: ReadonlySet<string>) {
    this.#room = room;
    this.#recipient = recipient;
    this.#answers = answers;
    answers.carrier = this;
    this.client = recipient.client;
    this.groups = groups;
    this.#lastOldHost = room.lastHostNumber;
    this.departures = new Departures(room.lastHostNumber);
    this.#unsent = room.interest.addViewer(this).reverse();
    this.#joinState = this.#unsent.length > 0 ? "sending" : "owed";
  }

  close(): void {
    this.#room.interest.removeViewer(this);
    this.#answers.carrier = undefined;
  }

  /** Something may be owed to this peer alone. */
  unsettle(): void {
    this.isSettled = false;
    this.#recipient.wake();
  }

  join(host: RoomHost): void {
    this.joining.set(host, { after: this.sent.lastNumber, isNew: host.revision === 0 });
    this.owe(host);
  }

  owe(host: RoomHost): void {
    this.unsettle();
    const isGone = host.isDestroyed || !sees(this, host);
    if (!isGone || this.departures.left(host, this.sent.lastNumber)) {
      this.owedHosts.add(host);
    } else {
      this.owedHosts.delete(host);
      this.joining.delete(host);
    }
  }

  /** Takes this tick's changes to one group. */
  offer(chunks: readonly Chunk[]): void {
    this.#recipient.wake();
    this.#chunks = this.#chunks.length === 0 ? chunks : [...this.#chunks, ...chunks];
  }

  acknowledge(ack: NonNullable<UpPacket["ack"]>, now: number): void {
    // An authority that stalls must not blame the lines: smaller windows mean snapshots, which cost it more still.
    const unread = now - this.#room.tickBeforeLastAt;
    for (const { number, hosts } of this.sent.acknowledge(ack, now, unread)) {
      for (const host of hosts) {
        this.#unacknowledged.delete(host);
        this.departures.acknowledged(host, number);
        if (number > (this.joining.get(host)?.after ?? Infinity)) this.joining.delete(host);
      }
    }
    if (this.#joinState === "sending" && this.#unsent.length + this.#unacknowledged.size === 0)
      this.#joinState = "owed";
  }

  /** Marks what was lost, and what the catalog has gained. */
  beginTick(now: number): void {
    for (const { pins, hosts, chunks, completesJoin } of this.sent.overdue(now)) {
      this.unsettle();
      for (const index of pins) this.owedPins.add(index);
      for (const host of hosts) this.owe(host);
      for (const chunk of chunks) for (const host of chunk.hosts) this.owe(host);
      if (completesJoin) this.#joinState = "owed";
    }
    if (this.isSettled) return;
    const { withheld, isBehind } = this.departures;
    if (withheld.size > 0 && !isBehind) {
      for (const host of withheld) this.owedHosts.add(host);
      withheld.clear();
    }
    const { revision, revisions } = this.#room.catalog;
    if (revision === this.#catalogRevision) return;
    for (let index = 0; index < revisions.length; index++)
      if (revisions[index] > this.#catalogRevision) this.owedPins.add(index);
    this.#catalogRevision = revision;
  }

  endTick(): void {
    this.#oweChunks();
    if (this.isSettled || this.#joinState !== "told") return;
    const { withheld, isBehind } = this.departures;
    this.isSettled =
      this.owedHosts.size + this.owedPins.size + withheld.size + this.#answers.all.size === 0 && !isBehind;
  }

  /** No tick has work for it until it is woken. */
  get isIdle(): boolean {
    return this.isSettled && this.sent.list.length === 0;
  }

  /** How many hosts of the first view are still to be sent. */
  get firstViewLeft(): number {
    return this.#unsent.length;
  }

  get hasNews(): boolean {
    if (this.#chunks.length > 0) return true;
    if (this.isSettled) return false;
    return this.#owesHosts || this.owedPins.size > 0 || this.#joinState === "owed" || this.#answers.hasNews;
  }

  get #owesHosts(): boolean {
    return this.owedHosts.size > 0 || (this.#joinState === "sending" && this.#unsent.length > 0);
  }

  /**
   * Adds the sections of one numbered packet. They grow by `bytes`, and by the one pin, host or chunk that passes that.
   * Returns how many bytes were encoded for this peer alone.
   */
  write(out: Writer, now: number, bytes: number, basis: Basis): number {
    const { isSettled } = this;
    const answers = isSettled ? NONE : this.#readyAnswers();
    const ackDelay = this.#ackDelay(answers.length > 0, now);
    const completesJoin = this.#joinState === "owed";
    if (completesJoin) this.#joinState = "told";
    const number = ++this.sent.lastNumber;
    const packet: SentPacket = {
      number,
      sentAt: now,
      ackDelay,
      bytes: 0,
      bytesInFlight: 0,
      pins: NONE,
      hosts: NONE,
      chunks: NONE,
      completesJoin,
    };
    const state = out.openSection(DOWN.state);
    out.uint(number);
    out.byte(ackFlag(ackDelay) | (completesJoin ? this.#joinFlags() : 0));
    out.closeSection(state);
    const end = out.length + bytes;
    if (!isSettled && this.owedPins.size > 0) packet.pins = this.#writePins(out, end);
    if (isSettled || this.owedPins.size === 0) {
      const batch = answers.length > 0 ? this.#batchOf(answers, end - out.length, basis) : undefined;
      batch?.write(out);
      const hosts = out.openSection(DOWN.hosts);
      if (batch) out.raw(answeredEntries.take());
      packet.hosts = batch?.hosts ?? NONE;
      if (!isSettled && this.#owesHosts)
        packet.hosts = packet.hosts.concat(this.#writeOwedHosts(out, end, batch, basis));
      packet.chunks = this.#writeChunks(out, end, batch);
      out.closeSection(hosts);
    }
    packet.bytes = out.length;
    this.sent.add(packet);
    let personalBytes = out.length;
    for (const chunk of packet.chunks) personalBytes -= chunk.bytes.length;
    return personalBytes;
  }

  #readyAnswers(): readonly KeptAnswer[] {
    const { departures } = this;
    const ready = this.#answers.ready();
    return departures.isBehind ? ready.filter(({ host }) => !host || departures.mayKnow(host)) : ready;
  }

  /** The sooner a packet is acknowledged, the sooner its loss shows. But reading an acknowledgement is not cheap. */
  #ackDelay(hasAnswers: boolean, now: number): number {
    if (this.sent.isLossy(now)) return 0;
    if (this.isSettled) return this.#recipient.isReliable && this.sent.isHalfEmpty ? LATE_ACK_DELAY : ACK_DELAY;
    return this.#joinState === "told" && !hasAnswers && this.owedHosts.size === 0 ? ACK_DELAY : 0;
  }

  #batchOf(answers: readonly KeptAnswer[], bytes: number, basis: Basis): AnswerBatch {
    return new AnswerBatch(answers, bytes, {
      isOwed: (host) => this.owedHosts.has(host),
      write: (host) => {
        const start = answeredEntries.length;
        this.#writeHost(answeredEntries, host, basis);
        return answeredEntries.length - start;
      },
    });
  }

  /** A replica drops the hosts that a join did not name. They were destroyed, unless the view is partial. */
  #joinFlags(): number {
    const groups = [...this.#room.interest.hostsByGroup.keys()];
    const isPartial = this.joining.size > 0 || groups.some((group) => group !== undefined && !this.groups.has(group));
    return STATE_FLAG.joinComplete | (isPartial ? STATE_FLAG.partialView : 0);
  }

  #writePins(out: Writer, end: number): number[] {
    const written: number[] = [];
    out.section(DOWN.pins, () => {
      for (const index of this.owedPins) {
        if (out.length >= end) return;
        writePin(out, this.#room.catalog, index);
        this.owedPins.delete(index);
        written.push(index);
      }
    });
    return written;
  }

  #writeOwedHosts(out: Writer, end: number, batch: AnswerBatch | undefined, basis: Basis): RoomHost[] {
    const written: RoomHost[] = [];
    while (this.#unsent.length > 0 && out.length < end) {
      const host = this.#unsent.pop() as RoomHost;
      this.#unacknowledged.add(host);
      if (batch?.leftOut.has(host)) this.owe(host);
      else written.push(this.#writeHost(out, host, basis));
    }
    for (const host of this.owedHosts) {
      if (out.length >= end) break;
      if (batch?.leftOut.has(host)) continue;
      if (this.departures.mayTell(host)) {
        written.push(this.#writeHost(out, host, basis));
      } else {
        this.owedHosts.delete(host);
        this.departures.withheld.add(host);
      }
    }
    return written;
  }

  #writeChunks(out: Writer, end: number, batch: AnswerBatch | undefined): readonly Chunk[] {
    if (!this.isSettled && this.departures.isBehind) this.#oweChunks();
    if (batch && batch.leftOut.size > 0 && out.length < end) this.#oweChunksThatNeedAnswers(batch);
    const chunks = this.#chunks;
    let count = 0;
    for (; count < chunks.length && out.length < end; count++) {
      out.raw(chunks[count].bytes);
      this.departures.told(chunks[count].newestHost);
    }
    const areAll = count === chunks.length;
    this.#chunks = areAll ? NONE : chunks.slice(count);
    return areAll ? chunks : chunks.slice(0, count);
  }

  /** A chunk holds for its tick only. The hosts of those that no packet took are owed instead. */
  #oweChunks(): void {
    if (this.#chunks.length === 0) return;
    for (const chunk of this.#chunks) for (const host of chunk.hosts) this.owe(host);
    this.#chunks = NONE;
  }

  /** A chunk that tells of a host whose answers the packet lacks cannot go in it. Its hosts go one by one instead. */
  #oweChunksThatNeedAnswers(batch: AnswerBatch): void {
    this.#chunks = this.#chunks.filter(({ hosts }) => {
      if (!hosts.some((host) => batch.leftOut.has(host))) return true;
      for (const host of hosts) if (!batch.isUpToDate(host)) this.owe(host);
      return false;
    });
  }

  #writeHost(out: Writer, host: RoomHost, basis: Basis): RoomHost {
    this.owedHosts.delete(host);
    this.departures.told(host.number);
    if (host.isDestroyed || !sees(this, host)) {
      writeGone(out, host.number, host.isDestroyed);
    } else {
      const isJoin = this.joining.has(host) || (this.#joinState === "sending" && host.number <= this.#lastOldHost);
      const flags = (host.owner === this.client ? HOST_FLAG.owned : 0) | (isJoin ? HOST_FLAG.joined : 0);
      const isWitnessed = this.joining.get(host)?.isNew === true;
      out.raw(this.#room.snapshots.entryOf(host, HOST_FLAG.personal | flags, isWitnessed, basis));
    }
    return host;
  }
}

function ackFlag(delay: number): number {
  if (delay === 0) return STATE_FLAG.ackNow;
  return delay === LATE_ACK_DELAY ? STATE_FLAG.ackLate : 0;
}
