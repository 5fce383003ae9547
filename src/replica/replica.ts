import { PlayheadError } from "../base/errors.ts";
import type { Catalog } from "../catalog/catalog.ts";
import type { Channel, Link } from "../wire/types.ts";
import { Connection } from "./link/connection.ts";
import { OwnHost } from "./local-host.ts";
import { preload } from "./preload.ts";
import { Shared } from "./shared.ts";
import type { LocalHost, ReplicaEvents, ReplicaHost, ReplicaMetrics, ReplicaOptions } from "./types.ts";

/**
 * The client's side, and the whole of a single-player game.
 *
 * @example
 * const replica = new Replica({ load: model.load });
 * replica.host("knight").attach(threeEvaluator(gltf.scene));
 * renderer.setAnimationLoop(() => replica.update());
 */
export class Replica<Content> {
  /** @internal */
  readonly shared: Shared<Content>;
  /** @internal */
  connection: Connection<Content> | undefined;
  #isUpdating = false;

  constructor(options: ReplicaOptions<Content>) {
    this.shared = new Shared(options);
  }

  /** The authority's once it has come, and until then the one that was given, if any. */
  get catalog(): Catalog | undefined {
    return this.shared.run?.catalog ?? this.shared.ownCatalog;
  }

  /** Again with a new channel to reconnect. Nothing is sent before the next `update()`. */
  connect(channel: Channel): Link {
    this.#checkNotDisposed();
    const connection = new Connection(this.shared, channel);
    this.connection?.line.close("replaced");
    this.connection = connection;
    return connection;
  }

  /** The handle for one of the authority's hosts, whether or not it has been heard of yet. */
  host(id: string): ReplicaHost<Content> {
    return this.shared.hosts.obtain(id);
  }

  /** The authority's hosts that are in view, and then the local ones. */
  hosts(): ReplicaHost<Content>[] {
    const { hosts, local } = this.shared;
    return [
      ...[...hosts.active.values()].filter((host) => host.inView),
      ...(local.hosts.values() as Iterable<OwnHost<Content>>),
    ];
  }

  /** A host that exists on this machine alone. */
  spawn(id: string): LocalHost<Content> {
    this.#checkNotDisposed();
    return OwnHost.spawn(this.shared, id);
  }

  /** Seconds since it was made. */
  now(): number {
    return this.shared.clock.now();
  }

  /** Loads the current versions, once the catalog is known. Rejects at an unknown name or the first failed load. */
  preload(clips: readonly string[]): Promise<void> {
    return preload(this.shared, clips);
  }

  /** Freezes the local hosts. */
  pause(reason?: string): void {
    this.shared.local.setPaused(reason, true);
  }

  resume(reason?: string): void {
    this.shared.local.setPaused(reason, false);
  }

  /** Once a frame: presents, delivers events, sends packets. */
  update(): void {
    if (this.#isUpdating) return;
    this.#isUpdating = true;
    try {
      const { clock, events, limits, local, hosts, outbox, presenter, run } = this.shared;
      const startedAt = clock.now();
      this.shared.updatedAt = startedAt;
      outbox.expire(startedAt);
      local.runDue(startedAt);
      hosts.frame(startedAt);
      // Before the picture, so that what a listener plays on `ended` is in this very frame.
      const budget = events.deliver(limits.eventsPerUpdate, startedAt);
      const now = clock.now();
      if (run) run.clock.offset = run.clock.offsetAt(now);
      presenter.frame(now);
      events.deliver(budget, now);
      this.connection?.flush(clock.now());
    } finally {
      this.#isUpdating = false;
    }
  }

  metrics(): ReplicaMetrics {
    const { presenter, traffic, outbox, run, clock } = this.shared;
    const { connection } = this;
    return {
      ...structuredClone(presenter.metrics),
      ...traffic,
      staleDrops: presenter.content.staleDrops,
      contentBytes: presenter.content.bytes,
      pendingRequests: outbox.pending.filter(({ type }) => type !== "claim").length,
      connection: !connection?.line.isOpen ? "offline" : connection.isReady ? "connected" : "connecting",
      clock: run && { offset: run.clock.offsetAt(clock.now()), roundTrip: run.clock.roundTrip },
    };
  }

  /** Returns the function that unsubscribes. */
  on<K extends keyof ReplicaEvents>(type: K, listener: (event: ReplicaEvents[K]) => void): () => void {
    return this.shared.events.on(type, listener);
  }

  /** Ends the link and every playback, aborts loads and unloads all content. Evaluators are let go, not disposed of. */
  dispose(): void {
    const { hosts, local, outbox, presenter } = this.shared;
    this.shared.disposal ??= new PlayheadError("destroyed", "This replica is disposed of. Make a new one.");
    this.connection?.line.close("disposed");
    for (const host of hosts.active.values()) host.leave("destroyed");
    for (const host of local.hosts.values()) host.destroy();
    outbox.expire(Infinity);
    for (const stage of presenter.stages) stage.detach();
    presenter.content.dispose(this.shared.disposal);
    this.shared.endWaits();
  }

  #checkNotDisposed(): void {
    if (this.shared.disposal) throw this.shared.disposal;
  }
}
