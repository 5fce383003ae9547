import { INSTANT } from "../../base/clock.ts";
import { describeCause } from "../../base/errors.ts";
import type { Json } from "../../base/json.ts";
import type { Catalog } from "../../catalog/catalog.ts";
import type { PlayOptions } from "../../catalog/types.ts";
import type { Addressed, Adjustment } from "../../playback/commands.ts";
import type { Handle } from "../../playback/handle.ts";
import { newestOn } from "../../playback/handle.ts";
import { hostTime, NEVER_PAUSED, withReason } from "../../playback/host-clock.ts";
import type { Motion } from "../../playback/motion.ts";
import type { PlayCall } from "../../playback/play-call.ts";
import { checkPlayCall } from "../../playback/play-call.ts";
import { NONE } from "../../playback/record.ts";
import type { MarkerEvent } from "../../playback/types.ts";
import { HostPresenter } from "../../presenter/host-presenter.ts";
import type { TimeBase } from "../../presenter/reused-layer.ts";
import { LOCAL_TIME } from "../../presenter/reused-layer.ts";
import type { Evaluator } from "../../presenter/types.ts";
import type { Outcome } from "../../wire/types.ts";
import type { ReplicaContext, ScheduledHost } from "../context.ts";
import type { RemoteRun } from "../link/remote-run.ts";
import { makeClaim } from "../prediction/claim.ts";
import { overlay } from "../prediction/overlay.ts";
import type { PredictingHost } from "../prediction/predictor.ts";
import { Predictor } from "../prediction/predictor.ts";
import type { ReplicaHost } from "../types.ts";
import type { FedHost, Leaving } from "./host-feed.ts";
import { HostFeed } from "./host-feed.ts";
import type { HostSnapshot } from "./host-snapshot.ts";
import { LocalLiveHost, withoutLocal } from "./local-host.ts";
import { PredictedHost } from "./predicted-host.ts";
import type { ReplicaHandle } from "./replica-handle.ts";
import { checkViewDelay } from "./view-delay.ts";

/** The least time for which the last frame of a clip waits for news of the next. */
const LEAST_NEWS_WAIT = 0.5;

/**
 * One of the authority's hosts on a replica, whether or not it has been heard of. News comes through `feed`, goes with
 * the unanswered commands of `predictor` on top into `predicted`, and from there to `presenter`.
 */
export class NetworkedHost<Content> implements ReplicaHost<Content>, PredictingHost<Content>, FedHost, ScheduledHost {
  readonly id: string;
  readonly context: ReplicaContext<Content>;
  readonly presenter: HostPresenter<Content>;
  readonly predicted: PredictedHost<Content>;
  readonly authoritative = false;
  readonly feed: HostFeed<Content>;
  /** Made with the first command. */
  predictor: Predictor<Content> | undefined;
  // These three are what `predicted` was built with, and lag behind `snapshot` until the next `catchUp`.
  clock = NEVER_PAUSED;
  #run: RemoteRun | undefined;
  #clockSteps = 0;
  #hasNews = false;
  /** `hostEntered` has been emitted. That waits for a frame, so a hidden tab hears nothing of hosts that came and went. */
  isAnnounced = false;
  #localPlays: LocalLiveHost<Content> | undefined;
  #pauseReasons: readonly string[] = NONE;

  constructor(context: ReplicaContext<Content>, id: string) {
    this.id = id;
    this.context = context;
    this.feed = new HostFeed(this, context);
    this.presenter = new HostPresenter(context.presentation, id);
    this.predicted = new PredictedHost(this, this.presenter);
  }

  get snapshot(): HostSnapshot | undefined {
    return this.feed.snapshot;
  }

  get inView(): boolean {
    return this.snapshot !== undefined;
  }

  get owned(): boolean {
    return this.snapshot?.isOwned ?? false;
  }

  get data(): Json | undefined {
    return this.snapshot?.data;
  }

  get catalog(): Catalog | undefined {
    return this.context.run?.catalog;
  }

  get makesClaims(): boolean {
    return this.snapshot?.isOwned ?? true;
  }

  get number(): number {
    return this.snapshot?.number ?? 0;
  }

  get timeBase(): TimeBase {
    return this.feed.delay ?? this.#run?.clock ?? LOCAL_TIME;
  }

  get newsWait(): number {
    return Math.max(LEAST_NEWS_WAIT, 2 * (this.#run?.clock.roundTrip ?? 0));
  }

  get isIdle(): boolean {
    const { presenter } = this;
    const hasSettings = presenter.isPaused || presenter.binding.poseInterval > 0 || this.feed.ownDelay !== undefined;
    return !this.snapshot && !this.predictor?.pending.length && presenter.isEmpty && !hasSettings;
  }

  play(clip: string, options?: PlayOptions & { local?: boolean }): ReplicaHandle {
    return this.#play("play", clip, options);
  }

  queue(clip: string, options?: PlayOptions & { local?: boolean }): ReplicaHandle {
    return this.#play("queue", clip, options);
  }

  track(name: string): ReplicaHandle | undefined {
    this.catchUp();
    const [shared, local] = [newestOn(this.predicted.handles, name), this.#localPlays?.track(name)];
    return local && (!shared || local.key > shared.key) ? local : shared;
  }

  playbacks(): ReplicaHandle[] {
    this.catchUp();
    const all = this.predicted.handles.filter((handle) => !handle.reason);
    for (const local of this.#localPlays?.playbacks() ?? NONE) {
      all.splice(all.findLastIndex(({ key }) => key < local.key) + 1, 0, local);
    }
    return all;
  }

  now(): number {
    return this.catchUp();
  }

  takeRootMotion(): Motion {
    return this.predicted.takeTravel(this.catchUp());
  }

  pause(reason?: string): void {
    this.#setPaused(reason, true);
  }

  resume(reason?: string): void {
    this.#setPaused(reason, false);
  }

  attach(evaluator: Evaluator<Content>): void {
    this.presenter.attach(evaluator);
    this.#activate();
  }

  detach(evaluator?: Evaluator<Content>): void {
    this.presenter.detach(evaluator);
  }

  setPoseInterval(seconds: number): void {
    this.presenter.binding.setPoseInterval(seconds);
    this.#activate();
  }

  setViewDelay(seconds: number | undefined): void {
    this.feed.ownDelay = seconds === undefined ? undefined : checkViewDelay(seconds);
    this.feed.aimDelay();
    this.#activate();
  }

  viewTime(): number | undefined {
    const now = this.context.clock.now();
    const run = this.snapshot?.run ?? this.context.run;
    return run && run.timeAt(now) - (this.snapshot ? this.viewLag(now) : this.feed.wantedDelay);
  }

  viewLag(now: number): number {
    return this.feed.lagAt(now);
  }

  adjust(handle: Handle, command: Addressed<Adjustment>): void {
    this.#predictor().adjust(handle as ReplicaHandle, command);
  }

  async claim(handle: ReplicaHandle, marker: string | MarkerEvent, payload: Json | undefined): Promise<Outcome> {
    const claim = makeClaim(handle, marker, payload, this.context.viewDelay);
    if (!("ok" in claim)) return this.#predictor().claim(handle, claim);
    const outcome = this.inView && !this.owned ? ({ ok: false, reason: "not-owner" } as const) : claim;
    const name = describeCause(typeof marker === "object" ? marker?.name : marker);
    this.#predictor().refusals.addClaim(handle, { name, cycle: handle.cycle }, outcome);
    return outcome;
  }

  claimMissed(handle: ReplicaHandle, { name, cycle, late }: MarkerEvent): void {
    if (!this.owned) return;
    const detail = `The marker was passed ${late.toFixed(1)} s before the next update(), too long ago to claim`;
    this.#predictor().refusals.addClaim(handle, { name, cycle }, { ok: false, reason: "outside-window", detail });
  }

  whenShown(sentAt: number, act: () => void): void {
    this.feed.whenShown(sentAt, act);
  }

  snapshotChanged(before: HostSnapshot | undefined): void {
    const { snapshot, context } = this;
    const ownedChange = Number(this.owned) - Number(before?.isOwned ?? false);
    if (ownedChange !== 0) context.outbox.countOwned(ownedChange);
    if (before && snapshot && this.#hasNews) this.predicted.keepLastWords(before);
    this.invalidate();
    // With no frames, as in a hidden tab, nothing else would let go of it.
    if (!this.isIdle) return;
    context.hosts.withNews.delete(this);
    context.hosts.active.delete(this.id);
  }

  left(reason: Leaving): void {
    const { events, clock } = this.context;
    // The last news of a host that the game knows of still has events to give.
    const at = this.isAnnounced ? this.catchUp() : this.timeAt(clock.now());
    this.predicted.endAll(reason, at);
    this.#localPlays?.finishAll(reason);
    this.#localPlays = undefined;
    this.presenter.clear(false);
    for (const request of this.predictor?.pending ?? NONE) request.isVoid = true;
    if (this.isAnnounced) events.push("hostLeft", { hostId: this.id });
    this.isAnnounced = false;
  }

  invalidate(): void {
    this.#hasNews = true;
    this.context.hosts.withNews.add(this);
    this.#activate();
  }

  isDue(now: number): boolean {
    if (this.#isStale || (this.feed.held && this.feed.held.nextAt <= this.#viewTimeAt(now))) return true;
    return this.predicted.nextAt < Infinity && this.predicted.nextAt <= this.timeAt(now) + INSTANT;
  }

  catchUp(now = this.context.clock.now()): number {
    if (this.feed.held) this.#stepThroughDelayed(now);
    if (this.#isStale) this.#rebuild(now);
    const at = this.timeAt(now);
    this.predicted.runTo(at);
    return at;
  }

  /** The host's time that is shown at `now`. */
  timeAt(now: number): number {
    return hostTime(this.clock, this.#viewTimeAt(now));
  }

  emitterTime(at: number): number {
    const now = this.context.clock.now();
    return now - Math.max(0, this.timeAt(now) - at);
  }

  get #isStale(): boolean {
    return this.#hasNews || this.#clockSteps !== (this.#run?.clock.steps ?? 0);
  }

  #viewTimeAt(now: number): number {
    return (this.#run?.timeAt(now) ?? now) - this.viewLag(now);
  }

  /** Shows each held change at its own instant, so that there is nothing to ease and no marker is gained or lost. */
  #stepThroughDelayed(now: number): void {
    if (this.#isStale && this.snapshot) this.feed.showUntil(this.snapshot.run.timeAt(now) - this.viewLag(now));
    while (this.feed.held && this.feed.held.nextAt <= this.#viewTimeAt(now)) {
      const dueAt = this.feed.held.nextAt;
      const at = hostTime(this.clock, dueAt);
      this.predicted.runTo(at);
      for (const handle of this.predicted.handles) handle.scanTo(at);
      this.feed.showUntil(dueAt);
      if (this.#hasNews) this.#rebuild(now, dueAt);
    }
  }

  /** Builds `predicted` afresh, as of `viewTime`. By default that is the instant shown at `now`. */
  #rebuild(now: number, viewTime?: number): void {
    const { snapshot, context, clock } = this;
    const wasAt = hostTime(this.clock, viewTime ?? this.#viewTimeAt(now));
    const enters = snapshot !== undefined && !this.isAnnounced;
    const joinedUpTo = this.feed.joinedUpTo;
    const isClockStep = this.#clockSteps !== (this.#run?.clock.steps ?? 0);
    if (enters) context.events.push("hostEntered", { hostId: this.id, data: snapshot.data });
    this.isAnnounced ||= enters;
    this.#hasNews = false;
    this.feed.joinedUpTo = undefined;
    context.hosts.withNews.delete(this);
    this.#run = snapshot?.run ?? context.run;
    this.#clockSteps = this.#run?.clock.steps ?? 0;
    this.clock = snapshot?.clock ?? NEVER_PAUSED;
    const at = hostTime(this.clock, viewTime ?? this.#viewTimeAt(now));
    if (at < wasAt) for (const { timeline } of this.presenter.playbacks) timeline.hadReached(wasAt);
    const overlaid = overlay(snapshot, this.predictor?.pending ?? NONE, this.#run);
    this.predicted.rebuild({
      snapshot,
      overlaid,
      wasAt,
      at,
      now,
      isClockStep,
      joinedUpTo,
      enters,
      hasPast: enters && joinedUpTo !== undefined,
    });
    // The playbacks that changed have told the presenter. This is for the time base, which all share.
    if (at === wasAt && this.clock === clock && !isClockStep && !enters) this.presenter.replan();
    else if (!this.presenter.isEmpty) this.presenter.invalidate();
  }

  #play(type: PlayCall["type"], clip: string, options: (PlayOptions & { local?: boolean }) | undefined): ReplicaHandle {
    const call = checkPlayCall(type, clip, withoutLocal(options), this.context.limits);
    if (options?.local) {
      this.#localPlays ??= new LocalLiveHost(this.context, this.id, this.presenter);
      this.#activate();
      return this.#localPlays.run(call);
    }
    if (!this.snapshot && this.#run !== this.context.run) this.invalidate();
    return this.#predictor().play(call);
  }

  #predictor(): Predictor<Content> {
    this.#activate();
    this.predictor ??= new Predictor(this);
    return this.predictor;
  }

  #setPaused(reason: string | undefined, isOn: boolean): void {
    this.#pauseReasons = withReason(this.#pauseReasons, reason, isOn, this.context.limits);
    this.presenter.isPaused = this.#pauseReasons.length > 0;
    this.presenter.invalidate();
    this.#activate();
  }

  #activate(): void {
    this.context.hosts.active.set(this.id, this);
  }
}
