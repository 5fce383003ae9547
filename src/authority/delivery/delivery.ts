import type { Catalog } from "../../catalog/catalog.ts";
import { NONE } from "../../playback/record.ts";
import { writeAnswer, writePin } from "../../wire/down-writer.ts";
import { writeGone, writeWhole } from "../../wire/entry-writer.ts";
import { DOWN, HOST_FLAG, STATE_FLAG } from "../../wire/format.ts";
import type { Answer } from "../../wire/messages.ts";
import type { UpPacket } from "../../wire/up-reader.ts";
import type { Basis } from "../../wire/values.ts";
import type { Writer } from "../../wire/writer.ts";
import type { Interest, Viewer } from "../hosts/interest.ts";
import { sees } from "../hosts/interest.ts";
import type { RoomHost } from "../hosts/room-host.ts";
import type { Chunk } from "./chunk.ts";
import { type SentPacket, SentPackets } from "./sent-packets.ts";

/** What delivery needs of the room. */
export interface DeliveryContext {
  readonly catalog: Catalog;
  readonly interest: Interest<RoomHost, Delivery>;
  readonly lastHostNumber: number;
}

/** The answers that wait for one replica. */
interface AnswerSource {
  readyAnswers(): readonly (Answer & { readonly host?: RoomHost })[];
  readonly hasNews: boolean;
  markSent(): void;
}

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
  /** Hosts that came into view later and are not acknowledged, each with the last packet from before it did. */
  readonly joining = new Map<RoomHost, number>();
  readonly #room: DeliveryContext;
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

  constructor(room: DeliveryContext, client: string, groups: ReadonlySet<string>) {
    this.#room = room;
    this.client = client;
    this.groups = groups;
    this.#lastOldHost = room.lastHostNumber;
    this.#unsent = room.interest.addViewer(this).reverse();
    this.#joinState = this.#unsent.length > 0 ? "sending" : "owed";
  }

  join(host: RoomHost): void {
    this.joining.set(host, this.sent.lastNumber);
    this.owe(host);
  }

  owe(host: RoomHost): void {
    this.owedHosts.add(host);
  }

  /** Takes this tick's changes to one group. */
  offer(chunks: readonly Chunk[]): void {
    this.#chunks = this.#chunks.length === 0 ? chunks : [...this.#chunks, ...chunks];
  }

  acknowledge(ack: NonNullable<UpPacket["ack"]>, now: number): void {
    for (const { number, hosts } of this.sent.acknowledge(ack, now)) {
      for (const host of hosts) {
        this.#unacknowledged.delete(host);
        if (number > (this.joining.get(host) ?? Infinity)) this.joining.delete(host);
      }
    }
    if (this.#joinState === "sending" && this.#unsent.length + this.#unacknowledged.size === 0)
      this.#joinState = "owed";
  }

  /** Marks what was lost, and what the catalog has gained. */
  beginTick(now: number): void {
    for (const { pins, hosts, chunks, completesJoin } of this.sent.overdue(now)) {
      for (const index of pins) this.owedPins.add(index);
      for (const host of hosts) this.owe(host);
      for (const chunk of chunks) for (const host of chunk.hosts) this.owe(host);
      if (completesJoin) this.#joinState = "owed";
    }
    const { revision, revisions } = this.#room.catalog;
    if (revision === this.#catalogRevision) return;
    for (let index = 0; index < revisions.length; index++)
      if (revisions[index] > this.#catalogRevision) this.owedPins.add(index);
    this.#catalogRevision = revision;
  }

  /** A chunk holds for its tick only. The hosts of those that no packet took are owed instead. */
  endTick(): void {
    if (this.#chunks.length === 0) return;
    for (const chunk of this.#chunks) for (const host of chunk.hosts) this.owe(host);
    this.#chunks = NONE;
  }

  get hasNews(): boolean {
    return this.#chunks.length > 0 || this.#owesHosts || this.owedPins.size > 0 || this.#joinState === "owed";
  }

  get #owesHosts(): boolean {
    return this.owedHosts.size > 0 || (this.#joinState === "sending" && this.#unsent.length > 0);
  }

  /** Adds the sections of one numbered packet, which grow by about `bytes`. */
  write(out: Writer, stream: AnswerSource, now: number, bytes: number, basis: Basis): void {
    const answers = stream.readyAnswers();
    const mayDelayAck =
      this.#joinState === "told" && answers.length === 0 && this.owedHosts.size === 0 && !this.sent.isLossy(now);
    const completesJoin = this.#joinState === "owed";
    if (completesJoin) this.#joinState = "told";
    const number = ++this.sent.lastNumber;
    const packet: SentPacket = {
      number,
      sentAt: now,
      mayDelayAck,
      bytes: 0,
      bytesInFlight: 0,
      pins: NONE,
      hosts: NONE,
      chunks: NONE,
      completesJoin,
    };
    const state = out.openSection(DOWN.state);
    out.uint(number);
    out.byte((mayDelayAck ? 0 : STATE_FLAG.ackNow) | (completesJoin ? this.#joinFlags() : 0));
    out.closeSection(state);
    if (this.owedPins.size > 0) packet.pins = this.#writePins(out, bytes);
    if (this.owedPins.size === 0) {
      // A replica must learn of an effect and of its answer together, or it would predict the command on top of itself.
      const answered = answers.length > 0 ? writeAnswers(out, stream, bytes) : NONE;
      stream.markSent();
      const hosts = out.openSection(DOWN.hosts);
      if (answered.length > 0) packet.hosts = answered.map((host) => this.#writeHost(out, host, basis));
      const end = out.length + bytes;
      if (this.#owesHosts) packet.hosts = packet.hosts.concat(this.#writeOwedHosts(out, end, basis));
      packet.chunks = this.#writeChunks(out, end);
      out.closeSection(hosts);
    }
    packet.bytes = out.length;
    this.sent.add(packet);
  }

  /** A replica drops the hosts that a join did not name. They were destroyed, unless the view is partial. */
  #joinFlags(): number {
    const groups = [...this.#room.interest.hostsByGroup.keys()];
    const isPartial = this.joining.size > 0 || groups.some((group) => group !== undefined && !this.groups.has(group));
    return STATE_FLAG.joinComplete | (isPartial ? STATE_FLAG.partialView : 0);
  }

  #writePins(out: Writer, bytes: number): number[] {
    const written: number[] = [];
    out.section(DOWN.pins, () => {
      const end = out.length + bytes;
      for (const index of this.owedPins) {
        if (out.length >= end) return;
        writePin(out, this.#room.catalog, index);
        this.owedPins.delete(index);
        written.push(index);
      }
    });
    return written;
  }

  #writeOwedHosts(out: Writer, end: number, basis: Basis): RoomHost[] {
    const written: RoomHost[] = [];
    while (this.#unsent.length > 0 && out.length < end) {
      const host = this.#unsent.pop() as RoomHost;
      this.#unacknowledged.add(host);
      written.push(this.#writeHost(out, host, basis));
    }
    for (const host of this.owedHosts) {
      if (out.length >= end) break;
      written.push(this.#writeHost(out, host, basis));
    }
    return written;
  }

  #writeChunks(out: Writer, end: number): readonly Chunk[] {
    const chunks = this.#chunks;
    let count = 0;
    while (count < chunks.length && out.length < end) out.raw(chunks[count++].bytes);
    const areAll = count === chunks.length;
    this.#chunks = areAll ? NONE : chunks.slice(count);
    return areAll ? chunks : chunks.slice(0, count);
  }

  #writeHost(out: Writer, host: RoomHost, basis: Basis): RoomHost {
    this.owedHosts.delete(host);
    if (host.isDestroyed || !sees(this, host)) {
      writeGone(out, host.number, host.isDestroyed);
    } else {
      const isJoin = this.joining.has(host) || (this.#joinState === "sending" && host.number <= this.#lastOldHost);
      const flags = (host.owner === this.client ? HOST_FLAG.owned : 0) | (isJoin ? HOST_FLAG.joined : 0);
      writeWhole(out, host.snapshot(), HOST_FLAG.personal | flags, basis);
    }
    return host;
  }
}

/** Returns the hosts that the answers are about. */
function writeAnswers(out: Writer, stream: AnswerSource, bytes: number): RoomHost[] {
  const answered = new Set<RoomHost>();
  out.section(DOWN.answers, () => {
    for (const answer of stream.readyAnswers()) {
      if (answer.host) answered.add(answer.host);
      if (answer.host || (stream.hasNews && out.length < bytes)) writeAnswer(out, answer);
    }
  });
  return [...answered];
}
