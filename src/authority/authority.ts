import { checkOptionNames } from "../base/options.ts";
import { addSample, emptySummary } from "../base/summary.ts";
import type { Catalog } from "../catalog/catalog.ts";
import type { Line } from "../wire/packet.ts";
import type { Channel } from "../wire/types.ts";
import { toTicks } from "../wire/writer.ts";
import { publishCatalog, publishChanges } from "./delivery/publish.ts";
import { RoomHost } from "./hosts/room-host.ts";
import { settleWaitingClaims } from "./requests/claims.ts";
import { runWaitingRequests } from "./requests/requests.ts";
import { Room } from "./room.ts";
import { RoomPeer } from "./room-peer.ts";
import { restoreRoom } from "./saves/restore.ts";
import { saveRoom } from "./saves/save.ts";
import type {
  AuthorityEvents,
  AuthorityHost,
  AuthorityMetrics,
  AuthorityOptions,
  Peer,
  SpawnOptions,
} from "./types.ts";

/**
 * The server's side. It decides every playback and every consequence, and has no renderer, no content and no I/O.
 *
 * @example
 * const authority = new Authority({ catalog });
 * authority.spawn("knight").play("idle", { loop: true });
 * setInterval(() => authority.update(), 50);
 */
export class Authority {
  /** @internal */
  room: Room;
  readonly #tick = emptySummary();
  #isUpdating = false;

  /** Starts an empty room, whose clock shows 0. */
  constructor(options: AuthorityOptions) {
    this.room = new Room(options);
  }

  /** Goes on from a save, at the same positions and under the same ids. A damaged save throws `bad-save`. */
  static restore(saved: Uint8Array, options: AuthorityOptions): Authority {
    const authority = new Authority(options);
    authority.room = restoreRoom(saved, options);
    return authority;
  }

  /** The clips that its hosts may play. What is published there reaches every replica. */
  get catalog(): Catalog {
    return this.room.catalog;
  }

  /**
   * Adds a host. Only its `owner` may command it from a client. With a `group`, only the owner and that group's
   * watchers see it. An id that is in use throws `duplicate-host`.
   */
  spawn(id: string, options: SpawnOptions = {}): AuthorityHost {
    checkOptionNames(options, "spawn", ["owner", "group", "data"]);
    return RoomHost.spawn(this.room, id, options);
  }

  /** The host with this id, until it is destroyed. */
  host(id: string): AuthorityHost | undefined {
    return this.room.hosts.get(id);
  }

  /** Every host, oldest first. */
  hosts(): AuthorityHost[] {
    return [...this.room.hosts.values()];
  }

  /** Starts a connection for a client whose id you have checked. It replaces that id's earlier connection. */
  accept(client: string, channel: Channel): Peer {
    return new RoomPeer(this.room, client, channel);
  }

  /** Seconds since it was made. A restored authority goes on from the time of the save. */
  now(): number {
    return this.room.clock.now();
  }

  /** Freezes every host, until each `reason` that was given has been resumed. */
  pause(reason?: string): void {
    this.room.setPaused(reason, true);
  }

  /** Lifts the pause with this `reason`. Hosts and playbacks that have pauses of their own keep them. */
  resume(reason?: string): void {
    this.room.setPaused(reason, false);
  }

  /** Delivers events and sends packets. The core sets no timers: call this on every tick. */
  update(): void {
    if (this.#isUpdating) return;
    this.#isUpdating = true;
    try {
      const { room } = this;
      const startedAt = room.clock.now();
      settleWaitingClaims(room, startedAt);
      room.runDue(startedAt);
      runWaitingRequests(room);
      room.events.deliver(room.limits.eventsPerUpdate, startedAt);
      this.#send();
      room.forgetOld(startedAt);
      for (const observer of room.observers) observer.updated(startedAt);
      addSample(this.#tick, room.clock.now() - startedAt);
    } finally {
      this.#isUpdating = false;
    }
  }

  /** The bytes for `Authority.restore`: hosts, playbacks, pauses, fired markers, undelivered events and answers. */
  save(): Uint8Array {
    return saveRoom(this.room);
  }

  /** A copy of the room's sizes and totals. */
  metrics(): AuthorityMetrics {
    const { traffic, clients, hosts, playbacks, refusals, protocolErrors, overBudget } = this.room;
    const sizes = { peers: clients.peers.size, hosts: hosts.size, playbacks };
    const faults = { refusals: { ...refusals }, protocolErrors, overBudget: { ...overBudget } };
    return { ...traffic, ...sizes, ...faults, tick: { ...this.#tick } };
  }

  /** Listens for events, which only `update()` delivers. Returns the function that unsubscribes. */
  on<K extends keyof AuthorityEvents>(type: K, listener: (event: AuthorityEvents[K]) => void): () => void {
    return this.room.events.on(type, listener);
  }

  #send(): void {
    const { room } = this;
    const now = room.clock.now();
    const basis = { run: room.run, stamp: toTicks(now) };
    const packets: [Line, Uint8Array][] = [];
    room.tickBeforeLastAt = room.lastTickAt;
    room.lastTickAt = now;
    publishCatalog(room);
    if (room.changedHosts.size > 0) publishChanges(room, now, basis);
    for (const peer of room.awakePeers) peer.collect(now, basis, packets);
    room.snapshots.endTick();
    for (const [line, packet] of packets) line.send(packet);
  }
}
