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
import { Interest } from "./hosts/interest.ts";
import type { HostContext, RoomHost, RoomObserver } from "./hosts/room-host.ts";
import { settleWaitingClaims } from "./requests/claims.ts";
import { type Client, Clients } from "./requests/clients.ts";
import type { WaitingClaim } from "./requests/context.ts";
import type { PeerContext, RoomPeer } from "./room-peer.ts";
import type { Settings } from "./settings.ts";
import { keptHistory, settingsOf } from "./settings.ts";
import type { AuthorityOptions } from "./types.ts";

/**
 * All the state behind one `Authority`. Each part is given this object, but knows only the interface that it declares,
 * so imports point one way: requests use delivery, and delivery uses hosts.
 */
export class Room extends World<RoomHost> implements HostContext, PeerContext {
  readonly catalog: Catalog;
  readonly settings: Settings;
  readonly authorize: AuthorityOptions["authorize"];
  readonly pastFor: number;
  readonly interest = new Interest<RoomHost, Delivery>();
  readonly clients = new Clients<RoomPeer>(this.limits);
  readonly changedHosts = new Set<RoomHost>();
  readonly answeredClaimants = new Set<Client>();
  readonly observers = new Set<RoomObserver>();
  readonly traffic = noTraffic();
  readonly refusals: Partial<Record<RefusalReason, number>> = {};
  readonly out = new Writer();
  waitingClaims: WaitingClaim[] = [];
  protocolErrors = 0;

  /** `startAt` is what its clock shows now: 0, or the time of the save that it goes on from. */
  constructor(options: AuthorityOptions, startAt = 0) {
    const settings = settingsOf(options);
    const limits = resolveLimits(options.limits);
    const events = new EventQueue(limits);
    const pastFor = keptHistory(settings);
    const clock = new Clock(options.nowSeconds, events.report, startAt);
    super({ clock, events, limits }, Math.max(settings.replayWait, pastFor) + 1);
    if (!(options.catalog instanceof Catalog)) throw badArgument("catalog", "a Catalog", options.catalog);
    if (options.authorize !== undefined) checkFunction(options.authorize, "authorize");
    this.catalog = options.catalog;
    this.settings = settings;
    this.authorize = options.authorize;
    this.pastFor = pastFor;
  }

  settleClaims(now: number): void {
    settleWaitingClaims(this, now);
  }
}
