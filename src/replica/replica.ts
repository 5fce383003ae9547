import { PlayheadError } from "../base/errors.ts";
import type { Catalog } from "../catalog/catalog.ts";
import type { Channel, Link } from "../wire/types.ts";
import { LocalLiveHost } from "./hosts/local-host.ts";
import { checkViewDelay } from "./hosts/view-delay.ts";
import { Connection } from "./link/connection.ts";
import { preload } from "./preload.ts";
import { ReplicaState } from "./replica-state.ts";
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
  readonly state: ReplicaState<Content>;
  /** @internal */
  connection: Connection<Content> | undefined;
  #isUpdating = false;

  /** Only `load` is needed. A single-player game gives a `catalog` too. */
  constructor(options: ReplicaOptions<Content>) {
    this.state = new ReplicaState(options);
  }

  /** The authority's once it has come, and until then the one that was given, if any. */
  get catalog(): Catalog | undefined {
    return this.state.run?.catalog ?? this.state.ownCatalog;
  }

  /** Again with a new channel to reconnect. Nothing is sent before the next `update()`. */
  connect(channel: Channel): Link {
    this.#checkNotDisposed();
    const connection = new Connection(this.state, channel);
    this.connection?.line.close("replaced");
    this.connection = connection;
    return connection;
  }

  /** The handle for one of the authority's hosts, whether or not it has been heard of yet. */
  host(id: string): ReplicaHost<Content> {
    return this.state.hosts.obtain(id);
  }

  /** The authority's hosts that are in view, and then the local ones. */
  hosts(): ReplicaHost<Content>[] {
    const { hosts, local } = this.state;
    return [
      ...[...hosts.active.values()].filter((host) => host.inView),
      ...(local.hosts.values() as Iterable<LocalLiveHost<Content>>),
    ];
  }

  /** A host that exists on this machine alone. */
  spawn(id: string): LocalHost<Content> {
    this.#checkNotDisposed();
    return LocalLiveHost.spawn(this.state, id);
  }

  /** Seconds since it was made. */
  now(): number {
    return this.state.clock.now();
  }

  /** The estimate of `authority.now()`. Undefined before the first. */
  authorityNow(): number | undefined {
    const now = this.now();
    return this.state.run?.timeAt(now);
  }

  /** How far in the past hosts that this client does not own are shown. */
  get viewDelay(): number {
    return this.state.viewDelay;
  }

  /** Changes the option `viewDelay`, from 0 to 1 s. The picture is eased to it within 3 s, and never turns back. */
  setViewDelay(seconds: number): void {
    this.state.viewDelay = checkViewDelay(seconds);
    for (const host of this.state.hosts.active.values()) host.feed.aimDelay();
  }

  /** Loads the current versions, once the catalog is known. Rejects at an unknown name or the first failed load. */
  preload(clips: readonly string[]): Promise<void> {
    return preload(this.state, clips);
  }

  /** Freezes the local hosts. */
  pause(reason?: string): void {
    this.state.local.setPaused(reason, true);
  }

  /** Lifts that reason. */
  resume(reason?: string): void {
    this.state.local.setPaused(reason, false);
  }

  /** Once a frame: presents, delivers events, sends packets. */
  update(): void {
    if (this.#isUpdating) return;
    this.#isUpdating = true;
    try {
      const { clock, events, limits, local, hosts, outbox, presentation, run } = this.state;
      const startedAt = clock.now();
      this.state.updatedAt = startedAt;
      outbox.update(startedAt);
      local.runDue(startedAt);
      hosts.frame(startedAt);
      // Before the picture, so that what a listener plays on `ended` is in this very frame.
      const budget = events.deliver(limits.eventsPerUpdate, startedAt);
      const now = clock.now();
      if (run) run.clock.offset = run.clock.offsetAt(now);
      presentation.frame(now);
      events.deliver(budget, now);
      this.connection?.flush(clock.now());
    } finally {
      this.#isUpdating = false;
    }
  }

  /** A copy of its figures as of now. */
  metrics(): ReplicaMetrics {
    const { presentation, traffic, outbox, run, clock } = this.state;
    const { connection } = this;
    return {
      ...structuredClone(presentation.meter.metrics),
      ...traffic,
      staleDrops: presentation.content.staleDrops,
      contentBytes: presentation.content.bytes,
      pendingRequests: outbox.commandCount,
      connection: !connection?.line.isOpen ? "offline" : connection.isReady ? "connected" : "connecting",
      clock: run && { offset: run.clock.offsetAt(clock.now()), roundTrip: run.clock.roundTrip },
    };
  }

  /** Returns the function that unsubscribes. */
  on<K extends keyof ReplicaEvents>(type: K, listener: (event: ReplicaEvents[K]) => void): () => void {
    return this.state.events.on(type, listener);
  }

  /** Ends the link and every playback, aborts loads and unloads all content. Evaluators are let go, not disposed of. */
  dispose(): void {
    const { hosts, local, outbox, presentation } = this.state;
    this.state.disposal ??= new PlayheadError("destroyed", "This replica is disposed of. Make a new one.");
    this.connection?.line.close("disposed");
    for (const host of hosts.active.values()) host.feed.leaveNow("destroyed");
    for (const host of local.hosts.values()) host.destroy();
    outbox.dispose(this.now());
    for (const host of presentation.hosts) host.detach();
    presentation.content.dispose(this.state.disposal);
    this.state.endWaits();
  }

  #checkNotDisposed(): void {
    if (this.state.disposal) throw this.state.disposal;
  }
}
