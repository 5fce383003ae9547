import { INSTANT } from "../base/clock.ts";
import type { PlayOptions } from "../catalog/types.ts";
import type { Adjustment } from "../playback/commands.ts";
import { type Handle, newestOn } from "../playback/handle.ts";
import { type HostClock, hostTime, NEVER_PAUSED, withReason } from "../playback/host-clock.ts";
import type { PlayCall } from "../playback/play-call.ts";
import { checkPlayCall } from "../playback/play-call.ts";
import { NONE, type Records } from "../playback/record.ts";
import type { EndReason } from "../playback/types.ts";
import { LOCAL_TIME, type TimeBase } from "../presenter/slot.ts";
import { Stage } from "../presenter/stage.ts";
import type { Evaluator } from "../presenter/types.ts";
import type { Claim } from "../wire/messages.ts";
import type { Outcome } from "../wire/types.ts";
import { askToAdjust, askToClaim, askToPlay } from "./asking.ts";
import type { RemoteRun } from "./link/remote-run.ts";
import { OwnHost, withoutLocal } from "./local-host.ts";
import { overlay } from "./overlay.ts";
import type { Pending } from "./pending.ts";
import type { ReplicaHandle, ReplicaOwner } from "./replica-handle.ts";
import type { Shared } from "./shared.ts";
import type { ReplicaHost } from "./types.ts";
import { View } from "./view.ts";

/** The latest that the authority has said of a host. */
export interface Told {
  readonly run: RemoteRun;
  readonly number: number;
  readonly clock: HostClock;
  readonly records: Records;
  isOwned: boolean;
}

/** One of the authority's hosts on a replica, whether or not it has been heard of. */
export class NetworkedHost<Content> implements ReplicaHost<Content>, ReplicaOwner {
  readonly id: string;
  readonly context: Shared<Content>;
  readonly stage: Stage<Content>;
  readonly view: View<Content>;
  readonly authoritative = false;
  told: Told | undefined;
  pending: readonly Pending[] = NONE;
  /** Why its last play was refused, until another is asked. */
  lastRefusal = "";
  /** Those of the view, which lag behind `told` until the next `catchUp`. */
  clock = NEVER_PAUSED;
  #run: RemoteRun | undefined;
  #clockSteps = 0;
  #hasNews = false;
  #joinedUpTo: number | undefined;
  #localPlays: OwnHost<Content> | undefined;
  #pauseReasons: readonly string[] = NONE;

  constructor(shared: Shared<Content>, id: string) {
    this.id = id;
    this.context = shared;
    this.stage = new Stage(shared.presenter, id);
    this.view = new View(this, this.stage);
  }

  get inView(): boolean {
    return this.told !== undefined;
  }

  get owned(): boolean {
    return this.told?.isOwned ?? false;
  }

  get makesClaims(): boolean {
    return this.owned;
  }

  get number(): number {
    return this.told?.number ?? 0;
  }

  get timeBase(): TimeBase {
    return this.#run?.clock ?? LOCAL_TIME;
  }

  get isIdle(): boolean {
    return (
      !this.told &&
      this.pending.length === 0 &&
      this.stage.isEmpty &&
      !this.stage.isHeld &&
      this.stage.poseInterval === 0
    );
  }

  play(clip: string, options?: PlayOptions & { local?: boolean }): ReplicaHandle {
    return this.#play("play", clip, options);
  }

  queue(clip: string, options?: PlayOptions & { local?: boolean }): ReplicaHandle {
    return this.#play("queue", clip, options);
  }

  track(name: string): ReplicaHandle | undefined {
    this.catchUp();
    const [shared, local] = [newestOn(this.view.handles, name), this.#localPlays?.track(name)];
    return local && (!shared || local.key > shared.key) ? local : shared;
  }

  playbacks(): ReplicaHandle[] {
    this.catchUp();
    const all = this.view.handles.filter((handle) => !handle.reason);
    for (const local of this.#localPlays?.playbacks() ?? NONE)
      all.splice(all.findLastIndex(({ key }) => key < local.key) + 1, 0, local);
    return all;
  }

  pause(reason?: string): void {
    this.#setHeld(reason, true);
  }

  resume(reason?: string): void {
    this.#setHeld(reason, false);
  }

  attach(evaluator: Evaluator<Content>): void {
    this.stage.attach(evaluator);
    this.context.hosts.activate(this);
  }

  detach(evaluator?: Evaluator<Content>): void {
    this.stage.detach(evaluator);
  }

  setPoseInterval(seconds: number): void {
    this.stage.setPoseInterval(seconds);
    this.context.hosts.activate(this);
  }

  tell(told: Told, isJoin: boolean): void {
    if (this.told && this.told.number !== told.number) this.leave("destroyed");
    if (!this.told) this.context.events.push("hostEntered", { hostId: this.id });
    else if (this.#hasNews) this.view.keepLastWords(this.told);
    if (isJoin) this.#joinedUpTo = told.records.at(-1)?.epoch ?? 0;
    this.told = told;
    this.hasNews();
  }

  leave(reason: "destroyed" | "hidden"): void {
    this.view.endAll(reason, this.catchUp());
    this.#localPlays?.finishAll(reason);
    this.#localPlays = undefined;
    this.stage.clear(false);
    for (const request of this.pending) request.isVoid = true;
    if (this.told) this.context.events.push("hostLeft", { hostId: this.id });
    this.told = undefined;
    this.hasNews();
  }

  hasNews(): void {
    this.#hasNews = true;
    this.context.hosts.withNews.add(this);
    this.context.hosts.activate(this);
  }

  settled(request: Pending): void {
    this.pending = this.pending.filter((other) => other !== request);
    if (request.type !== "claim") this.hasNews();
  }

  reject(handle: ReplicaHandle, reason: EndReason): void {
    handle.finish(reason, this.#timeAt(this.context.clock.now()));
  }

  isDue(now: number): boolean {
    if (this.#hasNews || this.#clockSteps !== (this.#run?.clock.steps ?? 0)) return true;
    return this.view.nextAt < Infinity && this.view.nextAt <= this.#timeAt(now) + INSTANT;
  }

  catchUp(now = this.context.clock.now()): number {
    if (this.#hasNews || this.#clockSteps !== (this.#run?.clock.steps ?? 0)) this.#rebuild(now);
    const at = this.#timeAt(now);
    this.view.runTo(at);
    return at;
  }

  emitterTime(at: number): number {
    const now = this.context.clock.now();
    return now - Math.max(0, this.#timeAt(now) - at);
  }

  adjust(handle: Handle, adjustment: Adjustment): void {
    askToAdjust(this as NetworkedHost<unknown>, handle as ReplicaHandle, adjustment);
  }

  claim(handle: ReplicaHandle, claim: Claim): Promise<Outcome> {
    return askToClaim(this as NetworkedHost<unknown>, handle, claim);
  }

  /** False when it was refused at once. */
  ask(request: Pending): boolean {
    const { disposal, outbox } = this.context;
    const refusal: Outcome | undefined = disposal ? { ok: false, reason: "destroyed" } : outbox.refusal();
    if (refusal) {
      request.settle(refusal);
      return false;
    }
    outbox.add(request);
    this.context.hosts.activate(this);
    this.pending = [...this.pending, request];
    request.timeOn(this.#run);
    return true;
  }

  #timeAt(now: number): number {
    return hostTime(this.clock, now + (this.#run?.clock.offsetAt(now) ?? 0));
  }

  #rebuild(now: number): void {
    const { told } = this;
    const wasAt = this.#timeAt(now);
    this.#hasNews = false;
    this.context.hosts.withNews.delete(this);
    this.#run = told?.run ?? this.context.run;
    this.#clockSteps = this.#run?.clock.steps ?? 0;
    this.clock = told?.clock ?? NEVER_PAUSED;
    const predicted = overlay(told?.records ?? NONE, this.pending, this.#run, this.clock);
    this.view.rebuild({ told, predicted, wasAt, at: this.#timeAt(now), now, joinedUpTo: this.#joinedUpTo });
    this.#joinedUpTo = undefined;
    if (!this.stage.isEmpty) this.stage.invalidate();
  }

  #play(type: PlayCall["type"], clip: string, options: (PlayOptions & { local?: boolean }) | undefined): ReplicaHandle {
    const { limits, hosts, run } = this.context;
    const call = checkPlayCall(type, clip, withoutLocal(options), limits);
    if (options?.local) {
      this.#localPlays ??= new OwnHost(this.context, this.id, this.stage);
      hosts.activate(this);
      return this.#localPlays.run(call);
    }
    if (!this.told && this.#run !== run) this.hasNews();
    return askToPlay(this as NetworkedHost<unknown>, call);
  }

  #setHeld(reason: string | undefined, isOn: boolean): void {
    this.#pauseReasons = withReason(this.#pauseReasons, reason, isOn, this.context.limits);
    this.stage.isHeld = this.#pauseReasons.length > 0;
    this.stage.invalidate();
    this.context.hosts.activate(this);
  }
}
