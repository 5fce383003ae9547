import { utf8Length } from "../base/checks.ts";
import { INSTANT } from "../base/clock.ts";
import { overLimit } from "../base/limits.ts";
import { placeholderPin } from "../catalog/pin.ts";
import type { PlayOptions } from "../catalog/types.ts";
import {
  type Adjustment,
  alreadyPlaying,
  type Command,
  checkPlayCall,
  checkRoomFor,
  type PlayCall,
  playCommand,
} from "../playback/commands.ts";
import { type Handle, newestOn } from "../playback/handle.ts";
import { type HostClock, hostTime, NEVER_PAUSED, withReason } from "../playback/host-clock.ts";
import { NONE, type Records } from "../playback/record.ts";
import { reduce } from "../playback/reduce.ts";
import type { EndReason } from "../playback/types.ts";
import { LOCAL_TIME, type TimeBase } from "../presenter/slot.ts";
import { Stage } from "../presenter/stage.ts";
import type { Evaluator } from "../presenter/types.ts";
import type { Claim } from "../wire/messages.ts";
import type { Outcome } from "../wire/types.ts";
import { OwnHost, withoutLocal } from "./local-host.ts";
import { overlay, predict } from "./overlay.ts";
import { Pending } from "./pending.ts";
import type { RemoteRun } from "./remote-run.ts";
import { ReplicaHandle, type ReplicaOwner } from "./replica-handle.ts";
import type { Shared } from "./shared.ts";
import type { ReplicaHost } from "./types.ts";
import { keptOut, View } from "./view.ts";

/** The latest that the authority has said of a host. */
export interface Told {
  readonly run: RemoteRun;
  readonly number: number;
  readonly clock: HostClock;
  readonly records: Records;
  isOwned: boolean;
}

/** Above any epoch of an authority's, so that predictions sort last. */
let lastProvisionalEpoch = 2 ** 48;
/** What a request takes of a packet besides its options, with names of the longest kind. */
const REQUEST_OVERHEAD = 1536;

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
  #isJoin = false;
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
    this.#isJoin ||= isJoin;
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

  adjust(handle: Handle, given: Adjustment): void {
    const { outbox, clock, limits, events } = this.context;
    const own = handle as ReplicaHandle;
    const now = clock.now();
    const at = this.catchUp(now);
    const action = "reason" in given ? { ...given, byClient: true } : given;
    const command = { ...action, epoch: own.epoch };
    if (!this.view.handles.includes(own) || own.reason === "rejected") return;
    // A command that changes nothing here is still asked when the authority may see it otherwise, and must answer it.
    const isIdle = reduce(this.view.records, command, at) === this.view.records;
    if (
      isIdle &&
      (own.reason || action.type === "setBlend" || action.type === "setWeight" || action.type === "setSpeed") &&
      !this.#mayDiffer(own)
    )
      return;
    checkRoomFor(this.view.records, command, limits);
    events.checkRoom();
    const unsent = action.type === "setBlend" ? outbox.unsentBlend(own) : undefined;
    if (unsent) Object.assign(unsent, { action, givenAt: now });
    if (unsent || this.#ask(new Pending(this as NetworkedHost<unknown>, own, action, now))) this.#predict(command, at);
  }

  claim(handle: ReplicaHandle, claim: Claim): Promise<Outcome> {
    return new Promise((resolve) =>
      this.#ask(new Pending(this as NetworkedHost<unknown>, handle, claim, this.context.clock.now(), resolve)),
    );
  }

  #mayDiffer(handle: ReplicaHandle): boolean {
    return !handle.reason && (handle.record.phase === "done" || handle.record.intent.pin.index < 0);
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
    this.view.rebuild({ told, predicted, wasAt, at: this.#timeAt(now), now, isJoin: this.#isJoin });
    this.#isJoin = false;
    if (!this.stage.isEmpty) this.stage.invalidate();
  }

  #play(type: PlayCall["type"], clip: string, options: (PlayOptions & { local?: boolean }) | undefined): ReplicaHandle {
    const { limits, hosts, events, clock, local, run } = this.context;
    const call = checkPlayCall(type, clip, withoutLocal(options), limits);
    if (options?.local) {
      this.#localPlays ??= new OwnHost(this.context, this.id, this.stage);
      hosts.activate(this);
      return this.#localPlays.run(call);
    }
    const pin = run?.catalog.resolve(call.clip, call.options.version) ?? placeholderPin(call.clip);
    if (!this.told && this.#run !== run) this.hasNews();
    const now = clock.now();
    const at = this.catchUp(now);
    const command = playCommand(call, pin, { run: local.run, epoch: ++lastProvisionalEpoch, byClient: true }, limits);
    const playing =
      alreadyPlaying(this.view.records, call, command) ??
      (call.options.restart === false ? this.#keptOutPlay(command) : undefined);
    const known = playing && this.view.handles.find(({ record }) => record.epoch === playing.epoch);
    if (known && !known.reason) return known;
    checkRoomFor(this.view.records, command, limits);
    events.checkRoom();
    if (call.options.mask && utf8Length(JSON.stringify(call.options)) + REQUEST_OVERHEAD > limits.clientPacketBytes) {
      throw overLimit("The size in bytes of a play with this mask", limits, "clientPacketBytes");
    }
    const handle = new ReplicaHandle(this, keptOut(reduce(NONE, command, at)[0]));
    handle.predicted = true;
    handle.request = this.context.outbox.lastNumber + 1;
    handle.confirmed = new Promise((resolve) =>
      this.#ask(new Pending(this as NetworkedHost<unknown>, handle, { call, command }, now, resolve)),
    );
    if (handle.reason) return handle;
    this.#predict(command, at);
    handle.record = this.view.records.find(({ epoch }) => epoch === command.epoch) ?? handle.record;
    this.view.addPrediction(handle, at);
    return handle;
  }

  /** The same play, asked already against a lock. Without this, playing on every frame would ask on every frame. */
  #keptOutPlay({ intent }: Command & { type: "play" | "queue" }): Records[number] | undefined {
    const isSame = ({ predicted, record }: ReplicaHandle) =>
      predicted &&
      record.phase === "scheduled" &&
      record.intent.track === intent.track &&
      record.intent.pin === intent.pin;
    return this.view.handles.find(isSame)?.record;
  }

  /** False when it was refused at once. */
  #ask(request: Pending): boolean {
    const refusal = this.context.outbox.refusal();
    if (refusal) {
      request.settle(refusal);
      return false;
    }
    this.context.outbox.add(request);
    this.context.hosts.activate(this);
    this.pending = [...this.pending, request];
    request.timeOn(this.#run);
    return true;
  }

  #predict(command: Command, at: number): void {
    this.view.moveTo(predict(this.view.records, command, at), at);
  }

  #setHeld(reason: string | undefined, isOn: boolean): void {
    this.#pauseReasons = withReason(this.#pauseReasons, reason, isOn, this.context.limits);
    this.stage.isHeld = this.#pauseReasons.length > 0;
    this.stage.invalidate();
    this.context.hosts.activate(this);
  }
}
