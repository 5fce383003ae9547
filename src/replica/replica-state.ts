import { badArgument, checkFunction } from "../base/checks.ts";
import { Clock } from "../base/clock.ts";
import { EventQueue } from "../base/events.ts";
import { type Limits, resolveLimits } from "../base/limits.ts";
import { checkSettings } from "../base/options.ts";
import { Catalog } from "../catalog/catalog.ts";
import type { Pin } from "../catalog/pin.ts";
import type { MarkerEvent } from "../playback/types.ts";
import { World } from "../playback/world.ts";
import { PRESENTER_DEFAULTS } from "../presenter/context.ts";
import { Presentation } from "../presenter/presentation.ts";
import { noTraffic } from "../wire/packet.ts";
import { FRAMES_MISSING, type ReplicaContext } from "./context.ts";
import { HostTable } from "./hosts/host-table.ts";
import type { ReplicaHandle } from "./hosts/replica-handle.ts";
import { checkViewDelay } from "./hosts/view-delay.ts";
import type { RemoteRun } from "./link/remote-run.ts";
import { Outbox } from "./prediction/outbox.ts";
import type { ReplicaOptions } from "./types.ts";

const DEFAULTS = { ...PRESENTER_DEFAULTS, requestTimeout: 3, viewDelay: 0 };
const OTHER_OPTIONS = ["catalog", "nowSeconds", "limits", "load", "unload", "sizeOf"];

/** The state behind a `Replica`, which its parts share. */
export class ReplicaState<Content> implements ReplicaContext<Content> {
  readonly clock: Clock;
  readonly events: EventQueue;
  readonly limits: Readonly<Limits>;
  readonly presentation: Presentation<Content>;
  readonly local: World;
  readonly hosts: HostTable<Content>;
  readonly outbox: Outbox;
  readonly traffic = noTraffic();
  readonly ownCatalog: Catalog | undefined;
  run: RemoteRun | undefined;
  readonly awaitingCatalog = new Set<() => void>();
  disposal: Error | undefined;
  viewDelay: number;
  connectionsMade = 0;
  updatedAt = -Infinity;

  constructor(options: ReplicaOptions<Content>) {
    const settings = checkSettings(options, "Replica", DEFAULTS, OTHER_OPTIONS);
    checkFunction(options.load, "load");
    for (const name of ["unload", "sizeOf"] as const)
      if (options[name] !== undefined) checkFunction(options[name], name);
    if (options.catalog !== undefined && !(options.catalog instanceof Catalog))
      throw badArgument("catalog", "a Catalog", options.catalog);
    this.ownCatalog = options.catalog;
    this.limits = resolveLimits(options.limits);
    this.events = new EventQueue(this.limits, { maxAge: settings.markerMaxAge, dropped: tellOfMissedClaim });
    this.clock = new Clock(options.nowSeconds, this.events.report);
    this.viewDelay = checkViewDelay(settings.viewDelay);
    this.presentation = new Presentation(this, options, settings);
    this.local = new World(this, settings.replayWait + 1);
    this.hosts = new HostTable(this);
    this.outbox = new Outbox(this, settings.requestTimeout);
  }

  hasFrames(now: number): boolean {
    return now < this.updatedAt + FRAMES_MISSING;
  }

  welcomed(run: RemoteRun): void {
    this.run = run;
    this.outbox.welcomed(run);
    this.endWaits();
  }

  endWaits(): void {
    const waiting = [...this.awaitingCatalog];
    this.awaitingCatalog.clear();
    for (const resume of waiting) resume();
  }

  resolveLocal(name: string, version?: string): Pin | undefined {
    const { ownCatalog, run } = this;
    const pin = ownCatalog?.find(name, version) ?? run?.catalog.find(name, version);
    if (pin || (!run && (!ownCatalog || this.connectionsMade > 0))) return pin;
    return (run?.catalog ?? ownCatalog)?.resolve(name, version);
  }
}

/** A hit that a stall has put beyond claiming must not vanish in silence. */
function tellOfMissedClaim(event: object): void {
  const marker = event as MarkerEvent & { playback: ReplicaHandle };
  if (marker.kind === "claim") marker.playback.owner.claimMissed?.(marker.playback, marker);
}
