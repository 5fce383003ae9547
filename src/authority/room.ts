import { badArgument, checkFunction } from "../base/checks.ts";
import { Clock } from "../base/clock.ts";
import { EventQueue } from "../base/events.ts";
import { resolveLimits } from "../base/limits.ts";
import { Catalog } from "../catalog/catalog.ts";
import { World } from "../playback/world.ts";
import { noTraffic } from "../wire/packet.ts";
import type { RefusalReason } from "../wire/types.ts";
import { Writer } from "../wire/writer.ts";
import type { Delivery } from "./delivery/delivery.ts";
import { SnapshotCache } from "./delivery/snapshot-cache.ts";
import { History } from "./hosts/history.ts";
import { Interest } from "./hosts/interest.ts";
import type { HostContext, RoomHost, RoomObserver } from "./hosts/room-host.ts";
import { settleClaimsOn } from "./requests/claims.ts";
import { type Client, Clients } from "./requests/clients.ts";
import type { WaitingClaim } from "./requests/context.ts";
import type { PeerContext, RoomPeer } from "./room-peer.ts";
import type { Settings } from "./settings.ts";
import { settingsOf } from "./settings.ts";
import type { AuthorityOptions } from "./types.ts";

/**
 * All the state behind one `Authority`. Each part is given this object, but knows only the interface that it declares,
 * so imports point one way: requests use delivery, and delivery uses hosts.
 */
export class Room extends World<RoomHost> implements HostContext, PeerContext {
  readonly catalog: Catalog;
  readonly settings: Settings;
  readonly authorize: AuthorityOptions["authorize"];
  readonly history: History;
  readonly startedAt: number;
  readonly interest = new Interest<RoomHost, Delivery>();
  readonly clients = new Clients<RoomPeer>(this.limits, this.interest.hostsByOwner);
  readonly awakePeers = new Set<RoomPeer>();
  readonly changedHosts = new Set<RoomHost>();
  readonly endedHosts = new Map<RoomHost, number>();
  readonly waitingClients = new Set<Client>();
  readonly observers = new Set<RoomObserver>();
  readonly traffic = noTraffic();
  readonly refusals: Partial<Record<RefusalReason, number>> = {};
  readonly snapshots = new SnapshotCache();
  readonly out = new Writer();
  readonly waitingClaims = new Map<RoomHost, WaitingClaim[]>();
  readonly overBudget = { droppedPackets: 0, closedLinks: 0 };
  protocolErrors = 0;
  publishedCatalog = 0;
  lastTickAt = 0;
  tickBeforeLastAt = 0;

  /** `startAt` is what its clock shows now: 0, or the time of the save that it goes on from. */
  constructor(options: AuthorityOptions, startAt = 0) {
    const settings = settingsOf(options);
    const limits = resolveLimits(options.limits);
    const events = new EventQueue(limits);
    const clock = new Clock(options.nowSeconds, events.report, startAt);
    const history = new History(settings, clock);
    super({ clock, events, limits }, Math.max(settings.replayWait, history.least) + 1);
    if (!(options.catalog instanceof Catalog)) throw badArgument("catalog", "a Catalog", options.catalog);
    if (options.authorize !== undefined) checkFunction(options.authorize, "authorize");
    this.catalog = options.catalog;
    this.settings = settings;
    this.authorize = options.authorize;
    this.history = history;
    this.startedAt = startAt;
  }

  settleClaims(host: RoomHost, now: number): void {
    settleClaimsOn(this, host, now);
  }

  /** Drops what is only kept for a while. Call at the end of a tick. */
  forgetOld(now: number): void {
    this.clients.forgetAbsent(now);
    if (this.events.size === 0) this.history.eventsDelivered(now);
    for (const [host, endedAt] of this.endedHosts) {
      if (endedAt >= now - this.history.keptFor) break;
      host.release();
      this.endedHosts.delete(host);
    }
  }
}
