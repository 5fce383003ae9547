import { badArgument, checkFunction } from "../base/checks.ts";
import { Clock } from "../base/clock.ts";
import { EventQueue } from "../base/events.ts";
import { type Limits, resolveLimits } from "../base/limits.ts";
import { checkSettings } from "../base/options.ts";
import { Catalog } from "../catalog/catalog.ts";
import type { Pin } from "../catalog/pin.ts";
import type { Context } from "../playback/handle.ts";
import { World } from "../playback/world.ts";
import { PRESENTER_DEFAULTS, Presenter } from "../presenter/presenter.ts";
import { noTraffic } from "../wire/packet.ts";
import { HostTable } from "./host-table.ts";
import type { RemoteRun } from "./link/remote-run.ts";
import { Outbox } from "./outbox.ts";
import type { ReplicaOptions } from "./types.ts";

const DEFAULTS = { ...PRESENTER_DEFAULTS, requestTimeout: 3 };
const OTHER_OPTIONS = ["catalog", "nowSeconds", "limits", "load", "unload", "sizeOf"];

/** The state behind a `Replica`, which its parts share. */
export class Shared<Content> implements Context {
  readonly clock: Clock;
  readonly events: EventQueue;
  readonly limits: Readonly<Limits>;
  readonly presenter: Presenter<Content>;
  /** Local hosts, and the local plays of networked ones. */
  readonly local: World;
  readonly hosts: HostTable<Content>;
  readonly outbox: Outbox;
  readonly traffic = noTraffic();
  readonly ownCatalog: Catalog | undefined;
  /** The authority that last welcomed it. */
  run: RemoteRun | undefined;
  /** What waits for the first welcome. */
  readonly awaitingCatalog = new Set<() => void>();
  /** Once it is disposed of: what further calls throw. */
  disposal: Error | undefined;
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
    this.events = new EventQueue(this.limits, settings.markerMaxAge);
    this.clock = new Clock(options.nowSeconds, this.events.report);
    this.presenter = new Presenter(this, options, settings);
    this.local = new World(this, settings.replayWait + 1);
    this.hosts = new HostTable(this);
    this.outbox = new Outbox(this, settings.requestTimeout);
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

  /** A clip for this machine alone. Undefined while the authority's catalog may still bring it. */
  resolveLocal(name: string, version?: string): Pin | undefined {
    const { ownCatalog, run } = this;
    const pin = ownCatalog?.find(name, version) ?? run?.catalog.find(name, version);
    if (pin || (!run && (!ownCatalog || this.connectionsMade > 0))) return pin;
    return (run?.catalog ?? ownCatalog)?.resolve(name, version);
  }
}
