import { checkArray } from "../base/checks.ts";
import { quote } from "../base/errors.ts";
import { overLimit } from "../base/limits.ts";
import { checkName } from "../base/names.ts";
import { DOWN, FEATURE } from "../wire/format.ts";
import { Line, writeHeader } from "../wire/packet.ts";
import type { Channel, Traffic } from "../wire/types.ts";
import { readUpPacket, type UpPacket } from "../wire/up-reader.ts";
import type { Basis } from "../wire/values.ts";
import type { Writer } from "../wire/writer.ts";
import { RUN_BYTES, toTicks } from "../wire/writer.ts";
import type { DeliveryContext, Recipient } from "./delivery/delivery.ts";
import { Delivery } from "./delivery/delivery.ts";
import type { Client, ClientConnection, Clients } from "./requests/clients.ts";
import type { RequestContext } from "./requests/context.ts";
import type { RequestStream } from "./requests/request-stream.ts";
import { runClaimEarly, runRequest } from "./requests/requests.ts";
import type { AuthorityMetrics, Peer } from "./types.ts";

/** A large join takes several ticks, and so holds up no other peer. */
const PACKETS_PER_TICK = 4;
const PACKET_BYTES = 8192;
/** A peer that acknowledges nothing gets one small packet now and then, until it does. */
const PROBE_BYTES = 1024;
const PROBE_INTERVAL = 0.5;
/** A hello lists every host, pin and group of the view. That work is charged as so many bytes of download. */
const HELLO_BYTES = 2048;
const BYTES_PER_LISTED = 4;

/** What a connection needs of the room. */
export interface PeerContext extends RequestContext {
  readonly interest: DeliveryContext["interest"];
  readonly snapshots: DeliveryContext["snapshots"];
  readonly tickBeforeLastAt: number;
  readonly clients: Clients;
  /** The peers that have something to send, or to wait for. A tick visits no other. */
  readonly awakePeers: Set<RoomPeer>;
  readonly traffic: Traffic;
  /** Shared by all peers, and empty between packets. */
  readonly out: Writer;
  /** Links closed for a bad packet. */
  protocolErrors: number;
  readonly overBudget: AuthorityMetrics["overBudget"];
}

/** A connection from its hello on. */
interface Session {
  /** Chosen by the replica, and repeated in each packet, so that one of an earlier connection is ignored. */
  readonly tag: number;
  readonly stream: RequestStream;
  readonly delivery: Delivery;
  /** The catalog's size at the hello. The replica is ready once it has that many pins. */
  readonly pinCount: number;
  /** The replica has had a packet, and so the welcome. */
  isWelcomed: boolean;
}

/** The authority's end of one connection. It says nothing until the replica has said hello. */
export class RoomPeer implements Peer, ClientConnection, Recipient {
  readonly client: string;
  readonly line: Line;
  readonly isReliable: boolean;
  session: Session | undefined;
  readonly #room: PeerContext;
  readonly #client: Client;
  readonly #lendsPackets: boolean;
  /** It is among `awakePeers`. */
  #isAwake = false;
  /** Kept here too, since `watch` may come before the hello. */
  #groups: ReadonlySet<string> = new Set();
  /** The latest ping, until the next tick answers it. */
  #ping: { id: number; receivedAt: number } | undefined;
  /** When a stalled peer may next be sent a packet. */
  #probeAt = 0;

  constructor(room: PeerContext, id: string, channel: Channel) {
    this.client = checkName(id, "a client's id", room.limits);
    this.line = new Line(channel, `client ${quote(id)}`, room.events, room.traffic, () => this.#closed());
    this.isReliable = channel.reliable === true;
    this.#lendsPackets = channel.borrowsPackets === true;
    this.#room = room;
    this.#client = room.clients.obtain(id, room.clock.now());
    this.#client.peer?.replace();
    room.clients.connected(this.#client, this);
  }

  // Arrows, so that they can be handed to a socket as they are.
  readonly receive = (packet: Uint8Array): void => {
    if (!this.line.receive(packet, this.#handle)) this.#room.protocolErrors++;
  };

  readonly close = (): void => this.line.close();

  watch(groups: readonly string[]): void {
    const { limits, interest } = this.#room;
    const names = checkArray(groups, "watch: groups").map((group) => checkName(group, "a group", limits));
    if (names.length > limits.watchedGroups) throw overLimit("The count of watched groups", limits, "watchedGroups");
    this.#groups = new Set(names);
    if (this.session) interest.watch(this.session.delivery, this.#groups);
  }

  replace(): void {
    this.line.close("replaced");
  }

  wake(): void {
    if (this.#isAwake || !this.session) return;
    this.#isAwake = true;
    this.#room.awakePeers.add(this);
  }

  runRequests(): void {
    if (!this.session) return;
    const { stream, delivery } = this.session;
    const asker = { client: this.#client, stream, delivery };
    stream.runDue((sized, isRetry) => runRequest(this.#room, asker, sized, isRetry));
    stream.runEarly((sized) => runClaimEarly(this.#room, asker, sized));
  }

  /** Writes this tick's packets. Those in `packets` are sent afterwards, since a channel may call back into the authority. */
  collect(now: number, basis: Basis & { stamp: number }, packets: [Line, Uint8Array][]): void {
    const { session } = this;
    if (!session) return;
    const { delivery } = session;
    delivery.beginTick(now);
    if ((this.#ping || delivery.hasNews) && !this.line.isCongested()) {
      const { out } = this.#room;
      const isStalled = delivery.sent.isStalled(now);
      let left = !isStalled ? PACKETS_PER_TICK : Number(now >= this.#probeAt);
      for (;;) {
        const bytes = Math.min(delivery.sent.spareBytes, isStalled ? PROBE_BYTES : PACKET_BYTES);
        // Chunks are encoded for all, so they cost no client's budget.
        const budget = delivery.isSettled ? undefined : this.#client.budget;
        const hasState =
          left-- > 0 && bytes > 0 && delivery.hasNews && (!budget || budget.available("download", now) >= 0);
        if (!hasState && !this.#ping) break;
        this.#writeStart(session, now, basis.stamp);
        const personalBytes = hasState ? delivery.write(out, now, Math.max(bytes, PROBE_BYTES), basis) : 0;
        budget?.charge("download", personalBytes);
        if (hasState && isStalled) this.#probeAt = now + PROBE_INTERVAL;
        if (this.#lendsPackets) this.line.send(out.takeView());
        else packets.push([this.line, out.take()]);
      }
    }
    delivery.endTick();
    if (delivery.isIdle && !this.#ping) this.#sleep();
  }

  #sleep(): void {
    this.#isAwake = false;
    this.#room.awakePeers.delete(this);
  }

  #writeStart(session: Session, now: number, stamp: number): void {
    const { out, run } = this.#room;
    const ping = this.#ping;
    writeHeader(out, session.tag);
    out.uint(stamp);
    if (!session.isWelcomed) {
      const welcome = out.openSection(DOWN.welcome);
      out.fixed(run, RUN_BYTES);
      out.uint(session.pinCount);
      out.uint(FEATURE.growingBudget);
      out.closeSection(welcome);
    }
    if (!ping) return;
    this.#ping = undefined;
    const pong = out.openSection(DOWN.pong);
    out.byte(ping.id);
    out.uint(toTicks(now - ping.receivedAt));
    out.closeSection(pong);
  }

  readonly #handle = (bytes: Uint8Array): void => {
    const room = this.#room;
    const now = room.clock.now();
    if (!this.#admit(bytes?.length ?? 0, now)) return;
    const packet = readUpPacket(bytes, room.limits);
    const session = this.#sessionFor(packet, now);
    if (!session) return;
    const { delivery, stream } = session;
    this.wake();
    if (packet.ping !== undefined) this.#ping = { id: packet.ping, receivedAt: now };
    if (packet.echo !== undefined) {
      session.isWelcomed = true;
      delivery.sent.measure(now - packet.echo);
    }
    if (packet.ack) delivery.acknowledge(packet.ack, now);
    if (packet.lowestLive === undefined) return;
    stream.receive(packet.lowestLive, packet.requests);
    this.runRequests();
  };

  /** Charges a packet before it is read. A replica sends again what matters in one that is dropped. */
  #admit(bytes: number, now: number): boolean {
    const verdict = this.#client.budget.admit(bytes, now);
    if (verdict === "read") return true;
    this.#room.overBudget.droppedPackets++;
    if (verdict === "close") {
      this.#room.overBudget.closedLinks++;
      this.line.close("over budget");
    }
    return false;
  }

  /** Until the replica shows that it was welcomed, a hello with another tag starts over: the first may have been a stray. */
  #sessionFor({ tag, instance }: UpPacket, now: number): Session | undefined {
    if (tag === this.session?.tag) return this.session;
    if (instance === undefined || this.session?.isWelcomed) return undefined;
    const room = this.#room;
    const { budget } = this.#client;
    if (budget.available("download", now) < 0) {
      room.overBudget.droppedPackets++;
      return undefined;
    }
    this.session?.delivery.close();
    const stream = this.#client.streamOf(instance);
    const delivery = new Delivery(room, this, stream.answers, this.#groups);
    const listed = delivery.firstViewLeft + room.catalog.pins.length + this.#groups.size;
    budget.charge("download", HELLO_BYTES + listed * BYTES_PER_LISTED);
    this.session = {
      tag,
      stream,
      delivery,
      pinCount: room.catalog.pins.length,
      isWelcomed: false,
    };
    return this.session;
  }

  #closed(): void {
    const room = this.#room;
    this.session?.delivery.close();
    this.session = undefined;
    this.#sleep();
    room.clients.disconnected(this.#client, this, room.clock.now());
  }
}
