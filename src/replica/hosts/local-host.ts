import type { Json } from "../../base/json.ts";
import type { Catalog } from "../../catalog/catalog.ts";
import { isPlaceholder, placeholderPin } from "../../catalog/pin.ts";
import type { PlayOptions } from "../../catalog/types.ts";
import { checkCapacity } from "../../playback/capacity.ts";
import type { Command } from "../../playback/commands.ts";
import { LiveHost } from "../../playback/live-host.ts";
import type { PlayCall } from "../../playback/play-call.ts";
import { alreadyPlaying, checkPlayCall, playCommand } from "../../playback/play-call.ts";
import type { PlaybackRecord, Records } from "../../playback/record.ts";
import { recordOf } from "../../playback/track.ts";
import type { MarkerEvent } from "../../playback/types.ts";
import { HostPresenter } from "../../presenter/host-presenter.ts";
import { LOCAL_TIME } from "../../presenter/reused-layer.ts";
import type { Evaluator } from "../../presenter/types.ts";
import type { Outcome } from "../../wire/types.ts";
import type { ReplicaContext } from "../context.ts";
import { makeClaim } from "../prediction/claim.ts";
import type { LocalHost } from "../types.ts";
import { Backlog } from "./backlog.ts";
import { LocalHandle } from "./local-handle.ts";
import type { ReplicaHandle, ReplicaOwner } from "./replica-handle.ts";
import { checkViewDelay } from "./view-delay.ts";

/** Runs playbacks on this machine alone: a local host, or the local plays of a networked host, on that one's presenter. */
export class LocalLiveHost<Content> extends LiveHost<ReplicaHandle> implements LocalHost<Content>, ReplicaOwner {
  readonly presenter: HostPresenter<Content>;
  readonly timeBase = LOCAL_TIME;
  readonly newsWait = 0;
  readonly data = undefined;
  readonly #replica: ReplicaContext<Content>;
  /** It runs the local plays of a networked host. */
  readonly #isGuest: boolean;
  #backlog: Backlog | undefined;
  #resumeBacklog: (() => void) | undefined;

  constructor(replica: ReplicaContext<Content>, id: string, presenter?: HostPresenter<Content>) {
    super(replica.local, id);
    this.#replica = replica;
    this.#isGuest = presenter !== undefined;
    this.presenter = presenter ?? new HostPresenter(replica.presentation, id);
  }

  static spawn<Content>(replica: ReplicaContext<Content>, id: string): LocalLiveHost<Content> {
    replica.local.checkNewId(id);
    const host = new LocalLiveHost(replica, id);
    replica.local.hosts.set(id, host);
    host.applyPauses(replica.clock.now());
    return host;
  }

  override get authoritative(): boolean {
    return !this.#isGuest;
  }

  override get makesClaims(): boolean {
    return !this.#isGuest;
  }

  get catalog(): Catalog | undefined {
    return this.#replica.ownCatalog ?? this.#replica.run?.catalog;
  }

  get inView(): boolean {
    return !this.isDestroyed;
  }

  get owned(): boolean {
    return true;
  }

  play(clip: string, options?: PlayOptions & { local?: boolean }): ReplicaHandle {
    return this.run(checkPlayCall("play", clip, withoutLocal(options), this.context.limits));
  }

  queue(clip: string, options?: PlayOptions): ReplicaHandle {
    return this.run(checkPlayCall("queue", clip, withoutLocal(options), this.context.limits));
  }

  attach(evaluator: Evaluator<Content>): void {
    this.checkNotDestroyed();
    this.presenter.attach(evaluator);
  }

  detach(evaluator?: Evaluator<Content>): void {
    this.presenter.detach(evaluator);
  }

  setPoseInterval(seconds: number): void {
    this.presenter.binding.setPoseInterval(seconds);
  }

  /** A local host is always shown in the present. */
  setViewDelay(seconds: number | undefined): void {
    if (seconds !== undefined) checkViewDelay(seconds);
  }

  viewTime(): number | undefined {
    return this.#replica.run?.timeAt(this.context.clock.now());
  }

  clone(id: string): LocalLiveHost<Content> {
    this.checkNotDestroyed();
    const twin = LocalLiveHost.spawn(this.#replica, id);
    const at = this.catchUp();
    twin.copyFrom(this);
    for (const handle of twin.handles) {
      const original = this.handleOf(handle.epoch)?.presenter;
      handle.show(twin.presenter, original?.wasShown ? at : undefined);
      if (original) handle.presenter?.takeAfter(original);
    }
    if (this.#backlog) twin.#startBacklog(this.#backlog.copy());
    return twin;
  }

  override destroy(): void {
    if (this.isDestroyed) return;
    super.destroy();
    if (this.#resumeBacklog) this.#replica.awaitingCatalog.delete(this.#resumeBacklog);
    this.presenter.clear(true);
    this.presenter.invalidate();
  }

  async claim(handle: LocalHandle, marker: string | MarkerEvent, payload: Json | undefined): Promise<Outcome> {
    const claim = makeClaim(handle, marker, payload, 0);
    if ("ok" in claim) return claim;
    if (this.#isGuest) return { ok: false, reason: "denied", detail: "The authority knows nothing of a local play" };
    return handle.judge(claim);
  }

  run(call: PlayCall): ReplicaHandle {
    this.checkNotDestroyed();
    const pin = this.#replica.resolveLocal(call.clip, call.options.version) ?? placeholderPin(call.clip);
    const at = this.catchUp();
    const { run, limits } = this.context;
    const command = playCommand(call, pin, { run, epoch: this.lastEpoch + 1, byClient: false }, limits);
    const playing = alreadyPlaying(this.records, call, command);
    if (playing) return this.handleOf(playing.epoch) as ReplicaHandle;
    checkCapacity(this.records, command, limits);
    if (isPlaceholder(pin) && !this.#backlog) this.#startBacklog(new Backlog(this.records, limits));
    return this.apply(command, at) as ReplicaHandle;
  }

  override apply(command: Command, at: number): ReplicaHandle | undefined {
    this.context.events.checkCapacity();
    this.#backlog?.add(command, at);
    return super.apply(command, at);
  }

  protected createHandle(record: PlaybackRecord): ReplicaHandle {
    return new LocalHandle(this, record);
  }

  protected override commit(records: Records, at: number, by?: Command): void {
    super.commit(records, at, by);
    if (by && "intent" in by) this.handles.at(-1)?.show(this.presenter, undefined);
  }

  protected override changed(_at: number, by?: Command): void {
    // A command reaches the presenter through the playbacks that it changes. A pause of the host changes none.
    if (!by) this.presenter.invalidate();
  }

  #startBacklog(backlog: Backlog): void {
    this.#backlog = backlog;
    this.#resumeBacklog = () => this.#runBacklog(backlog);
    this.#replica.awaitingCatalog.add(this.#resumeBacklog);
  }

  #runBacklog(backlog: Backlog): void {
    this.#backlog = this.#resumeBacklog = undefined;
    const now = this.catchUp();
    const resolve = (name: string, version?: string) =>
      this.#replica.resolveLocal(name, version) ?? placeholderPin(name);
    const records = backlog.run(resolve, this.context.events.report, now);
    const kept = this.handles.filter((handle) => !handle.reason);
    for (const handle of kept) {
      const record = recordOf(records, handle.epoch);
      if (record) handle.replace(record, now);
      if (record) handle.announce(record, now);
      else handle.finish("rejected", now);
      if (handle.reason) this.context.playbacks--;
    }
    this.handles = kept.filter(({ reason }) => reason !== "rejected");
    this.records = this.handles.map(({ record }) => record);
    this.logTravel(this.records, now);
    this.sweepAfter(now);
    this.schedule();
  }
}

export function withoutLocal(options: (PlayOptions & { local?: boolean }) | undefined): PlayOptions | undefined {
  return typeof options?.local === "boolean" ? ({ ...options, local: undefined } as PlayOptions) : options;
}
