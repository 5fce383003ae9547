import { badArgument, checkFunction } from "../base/checks.ts";
import { Clock } from "../base/clock.ts";
import { EventQueue } from "../base/events.ts";
import { resolveLimits } from "../base/limits.ts";
import { checkSettings } from "../base/options.ts";
import { Catalog } from "../catalog/catalog.ts";
import { CLAIM_DEFAULTS } from "../playback/judge.ts";
import { World } from "../playback/world.ts";
import { noTraffic } from "../wire/packet.ts";
import type { RefusalReason } from "../wire/types.ts";
import { Writer } from "../wire/writer.ts";
import type { WaitingClaim } from "./requests/claims.ts";
import { type Client, Clients } from "./requests/clients.ts";
import { Interest } from "./hosts/interest.ts";
import type { RoomHost } from "./hosts/room-host.ts";
import type { AuthorityOptions } from "./types.ts";

const DEFAULTS = {
  maxBackdate: 0.25,
  backdateSlack: 0.1,
  ...CLAIM_DEFAULTS,
  history: 1,
  replayWait: 5,
};

/** Follows a room from inside, as a recorder does. */
export interface RoomObserver {
  /** The host changed, or was destroyed, with effect from `at` on the authority's clock. */
  hostChanged(host: RoomHost, at: number): void;
  updated(now: number): void;
}

/** The state behind an `Authority`, which its parts share. */
export class Room extends World<RoomHost> {
  readonly catalog: Catalog;
  readonly settings: Readonly<typeof DEFAULTS>;
  readonly authorize: AuthorityOptions["authorize"];
  /** How long replaced records are kept, for `layersAt` and for claims. */
  readonly pastFor: number;
  readonly interest = new Interest();
  readonly clients = new Clients(this.limits);
  /** Changed since their last revision. */
  readonly changedHosts = new Set<RoomHost>();
  /** Their waiting claims were settled since the last tick. */
  readonly answeredClaimants = new Set<Client>();
  readonly observers = new Set<RoomObserver>();
  readonly traffic = noTraffic();
  readonly refusals: Partial<Record<RefusalReason, number>> = {};
  readonly out = new Writer();
  waitingClaims: WaitingClaim[] = [];
  protocolErrors = 0;

  constructor(options: AuthorityOptions, startAt = 0) {
    const settings = checkSettings(options, "Authority", DEFAULTS, ["catalog", "nowSeconds", "authorize", "limits"]);
    const limits = resolveLimits(options.limits);
    const events = new EventQueue(limits);
    const pastFor = Math.max(settings.history, settings.claimWindow * 2);
    const clock = new Clock(options.nowSeconds, events.report, startAt);
    super({ clock, events, limits }, Math.max(settings.replayWait, pastFor) + 1);
    if (!(options.catalog instanceof Catalog)) throw badArgument("catalog", "a Catalog", options.catalog);
    if (options.authorize !== undefined) checkFunction(options.authorize, "authorize");
    this.catalog = options.catalog;
    this.settings = settings;
    this.authorize = options.authorize;
    this.pastFor = pastFor;
  }
}
