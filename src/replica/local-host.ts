import { PlayheadError } from "../base/errors.ts";
import { overLimit } from "../base/limits.ts";
import { isPlaceholder, placeholderPin } from "../catalog/pin.ts";
import type { PlayOptions } from "../catalog/types.ts";
import { advance } from "../playback/advance.ts";
import { checkCapacity } from "../playback/capacity.ts";
import type { Command } from "../playback/commands.ts";
import { traitsOf } from "../playback/commands.ts";
import { LiveHost } from "../playback/live-host.ts";
import type { PlayCall } from "../playback/play-call.ts";
import { alreadyPlaying, checkPlayCall, playCommand } from "../playback/play-call.ts";
import type { PlaybackRecord, Records } from "../playback/record.ts";
import { reduce } from "../playback/reduce.ts";
import { recordOf } from "../playback/track.ts";
import { LOCAL_TIME } from "../presenter/slot.ts";
import { Stage } from "../presenter/stage.ts";
import type { Evaluator } from "../presenter/types.ts";
import type { Claim } from "../wire/messages.ts";
import type { Outcome } from "../wire/types.ts";
import { LocalHandle } from "./local-handle.ts";
import type { ReplicaHandle, ReplicaOwner } from "./replica-handle.ts";
import type { Shared } from "./shared.ts";
import type { LocalHost } from "./types.ts";

/** Commands since the first play that had to wait for the catalog, to be run again once that has come. */
interface Backlog {
  readonly records: Records;
  readonly commands: { command: Command; at: number; call?: PlayCall }[];
  readonly run: () => void;
}

/** Runs playbacks on this machine alone: a local host, or the local plays of a networked host, on that one's stage. */
export class OwnHost<Content> extends LiveHost<ReplicaHandle> implements LocalHost<Content>, ReplicaOwner {
  readonly stage: Stage<Content>;
  readonly timeBase = LOCAL_TIME;
  readonly #shared: Shared<Content>;
  readonly #isGuest: boolean;
  #backlog: Backlog | undefined;

  constructor(shared: Shared<Content>, id: string, stage?: Stage<Content>) {
    super(shared.local, id);
    this.#shared = shared;
    this.#isGuest = stage !== undefined;
    this.stage = stage ?? new Stage(shared.presenter, id);
  }

  static spawn<Content>(shared: Shared<Content>, id: string): OwnHost<Content> {
    shared.local.checkNewId(id);
    const host = new OwnHost(shared, id);
    shared.local.hosts.set(id, host);
    host.applyPauses(shared.clock.now());
    return host;
  }

  override get authoritative(): boolean {
    return !this.#isGuest;
  }

  override get makesClaims(): boolean {
    return !this.#isGuest;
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
    this.stage.attach(evaluator);
  }

  detach(evaluator?: Evaluator<Content>): void {
    this.stage.detach(evaluator);
  }

  setPoseInterval(seconds: number): void {
    this.stage.setPoseInterval(seconds);
  }

  clone(id: string): OwnHost<Content> {
    this.checkNotDestroyed();
    const twin = OwnHost.spawn(this.#shared, id);
    const at = this.catchUp();
    twin.copyFrom(this);
    for (const handle of twin.handles) {
      const original = this.handleOf(handle.epoch)?.showing;
      handle.show(twin.stage, original?.wasShown ? at : undefined);
      if (original) handle.showing?.takeAfter(original);
    }
    if (this.#backlog) twin.#startBacklog({ records: this.#backlog.records, commands: [...this.#backlog.commands] });
    return twin;
  }

  override destroy(): void {
    if (this.isDestroyed) return;
    super.destroy();
    if (this.#backlog) this.#shared.awaitingCatalog.delete(this.#backlog.run);
    this.stage.clear(true);
    this.stage.invalidate();
  }

  async claim(handle: LocalHandle, claim: Claim): Promise<Outcome> {
    if (this.#isGuest) return { ok: false, reason: "denied", detail: "The authority knows nothing of a local play" };
    return handle.judge(claim);
  }

  run(call: PlayCall): ReplicaHandle {
    this.checkNotDestroyed();
    const pin = this.#shared.resolveLocal(call.clip, call.options.version) ?? placeholderPin(call.clip);
    const at = this.catchUp();
    const { run, limits } = this.context;
    const command = playCommand(call, pin, { run, epoch: this.lastEpoch + 1, byClient: false }, limits);
    const playing = alreadyPlaying(this.records, call, command);
    if (playing) return this.handleOf(playing.epoch) as ReplicaHandle;
    checkCapacity(this.records, command, limits);
    if (isPlaceholder(pin) && !this.#backlog) this.#startBacklog({ records: this.records, commands: [] });
    const handle = this.apply(command, at, call) as ReplicaHandle;
    this.#shared.presenter.content.startLoads();
    return handle;
  }

  override apply(command: Command, at: number, call?: PlayCall): ReplicaHandle | undefined {
    const { limits } = this.context;
    const commands = this.#backlog?.commands;
    if (commands && commands.length >= limits.requestsOutOfOrder / 2 && traitsOf(command).merges) {
      const last = commands.findLastIndex(
        ({ command: { type, epoch } }) => type === command.type && epoch === command.epoch,
      );
      if (last >= 0) commands.splice(last, 1);
    }
    if (commands && commands.length >= limits.requestsOutOfOrder) {
      throw overLimit("The count of commands that wait for the authority's catalog", limits, "requestsOutOfOrder");
    }
    const handle = super.apply(command, at);
    commands?.push({ command, at, call });
    return handle;
  }

  protected createHandle(record: PlaybackRecord): ReplicaHandle {
    return new LocalHandle(this, record);
  }

  protected override commit(records: Records, at: number, by?: Command): void {
    super.commit(records, at, by);
    if (by && "intent" in by) this.handles.at(-1)?.show(this.stage, undefined);
  }

  protected override changed(): void {
    this.stage.invalidate();
  }

  #startBacklog(backlog: Omit<Backlog, "run">): void {
    this.#backlog = { ...backlog, run: () => this.#runBacklog() };
    this.#shared.awaitingCatalog.add(this.#backlog.run);
  }

  #runBacklog(): void {
    const { records: first, commands } = this.#backlog as Backlog;
    this.#backlog = undefined;
    const now = this.catchUp();
    let records = first;
    for (const { command, at, call } of commands) {
      const resolved =
        call && "intent" in command && isPlaceholder(command.intent.pin) ? this.#resolve(call, command.epoch) : command;
      if (resolved) records = reduce(advance(records, at), resolved, at);
    }
    records = advance(records, now);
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
    this.sweepAfter(now);
    this.schedule();
  }

  #resolve(call: PlayCall, epoch: number): Command | undefined {
    const { run, limits, events } = this.context;
    try {
      const pin = this.#shared.resolveLocal(call.clip, call.options.version);
      return pin && playCommand(call, pin, { run, epoch, byClient: false }, limits);
    } catch (cause) {
      if (!(cause instanceof PlayheadError)) throw cause;
      events.report(cause);
      return undefined;
    }
  }
}

export function withoutLocal(options: (PlayOptions & { local?: boolean }) | undefined): PlayOptions | undefined {
  return typeof options?.local === "boolean" ? ({ ...options, local: undefined } as PlayOptions) : options;
}
