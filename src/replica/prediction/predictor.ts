import { overLimit } from "../../base/limits.ts";
import { utf8Length } from "../../base/names.ts";
import { isPlaceholder, placeholderPin } from "../../catalog/pin.ts";
import { checkCapacity } from "../../playback/capacity.ts";
import { isAuthoritysPause } from "../../playback/client-rules.ts";
import type { Addressed, Adjustment, Command, PlayCommand } from "../../playback/commands.ts";
import { traitsOf } from "../../playback/commands.ts";
import type { PlayCall } from "../../playback/play-call.ts";
import { alreadyPlaying, playCommand } from "../../playback/play-call.ts";
import type { PlaybackRecord, Records } from "../../playback/record.ts";
import { isLive, NONE } from "../../playback/record.ts";
import { reduce } from "../../playback/reduce.ts";
import { unstarted, withLegCountOf } from "../../playback/revisions.ts";
import { recordOf } from "../../playback/track.ts";
import type { Answer, Claim, Identity } from "../../wire/messages.ts";
import type { Outcome } from "../../wire/types.ts";
import type { ReplicaContext } from "../context.ts";
import type { HostSnapshot } from "../hosts/host-snapshot.ts";
import type { PredictedHost } from "../hosts/predicted-host.ts";
import type { ReplicaOwner } from "../hosts/replica-handle.ts";
import { ReplicaHandle } from "../hosts/replica-handle.ts";
import { IdleCalls } from "./idle-calls.ts";
import { MERGE_INTERVAL } from "./outbox.ts";
import { predict } from "./overlay.ts";
import type { Action, Requester } from "./pending-request.ts";
import { PendingRequest } from "./pending-request.ts";
import { Refusals } from "./refusals.ts";

/** What a predictor needs of its networked host. */
export interface PredictingHost<Content> extends ReplicaOwner {
  readonly context: ReplicaContext<Content>;
  readonly predicted: PredictedHost<Content>;
  /** What the prediction is on top of. */
  readonly snapshot: HostSnapshot | undefined;
  /** How far in the past it is shown. */
  viewLag(now: number): number;
  /** Runs `act` when news that was sent at `sentAt` shows, which is at once unless news is being held. */
  whenShown(sentAt: number, act: () => void): void;
  invalidate(): void;
}

/** Above any epoch of an authority's, so that predictions sort last. */
let lastProvisionalEpoch = 2 ** 48;
/** What a request takes of a packet besides its options, with names of the longest kind. */
const REQUEST_OVERHEAD = 1536;

/** The commands on one networked host: each is checked, sent up as a request, and shown at once. */
export class Predictor<Content> implements Requester {
  pending: readonly PendingRequest[] = NONE;
  readonly refusals: Refusals;
  readonly #host: PredictingHost<Content>;

  constructor(host: PredictingHost<Content>) {
    this.#host = host;
    this.refusals = new Refusals(host.context.events);
  }

  get hostId(): string {
    return this.#host.id;
  }

  play(call: PlayCall): ReplicaHandle {
    const host = this.#host;
    const { predicted } = host;
    const { limits, events, clock, local, run } = host.context;
    const pin = run?.catalog.resolve(call.clip, call.options.version) ?? placeholderPin(call.clip);
    const now = clock.now();
    const at = host.catchUp(now);
    const command = playCommand(call, pin, { run: local.run, epoch: ++lastProvisionalEpoch, byClient: true }, limits);
    const known = call.options.restart === false ? this.#askedAlready(call, command) : undefined;
    if (known && !known.reason) return known;
    checkCapacity(predicted.records, command, limits);
    events.checkCapacity();
    if (call.options.mask && utf8Length(JSON.stringify(call.options)) + REQUEST_OVERHEAD > limits.clientPacketBytes) {
      throw overLimit("The size in bytes of a play with this mask", limits, "clientPacketBytes");
    }
    const handle = new ReplicaHandle(host, unstarted(reduce(NONE, command, at)[0]));
    const request = new PendingRequest(this, handle, command, now);
    this.refusals.byTrack.delete(handle.track);
    handle.predicted = true;
    handle.confirmed = this.#ask(request);
    handle.request = request.number;
    if (handle.reason) return handle;
    predicted.moveTo(this.#predict(command, at), at);
    handle.record = recordOf(predicted.records, command.epoch) ?? handle.record;
    predicted.addPrediction(handle, at);
    return handle;
  }

  adjust(handle: ReplicaHandle, given: Addressed<Adjustment>): void {
    const { predicted, context } = this.#host;
    const now = context.clock.now();
    const at = this.#host.catchUp(now);
    const command = "reason" in given ? { ...given, byClient: true } : given;
    if (!predicted.handles.includes(handle) || handle.reason === "rejected") return;
    const isIdle = reduce(predicted.records, command, at) === predicted.records;
    if (isIdle && !this.#mayMatterThere(handle, command)) return;
    handle.idleCalls = isIdle ? (handle.idleCalls ?? new IdleCalls()) : undefined;
    if (handle.idleCalls?.admit(command, now) === false) return;
    checkCapacity(predicted.records, command, context.limits);
    context.events.checkCapacity();
    const request = new PendingRequest(this, handle, command, now);
    let replacesOne = false;
    if (traitsOf(command).merges && !context.disposal) replacesOne = this.#set(request);
    else void this.#ask(request);
    if (!this.pending.includes(request)) return;
    const records = this.#predict(command, at);
    const asMerged = (record: PlaybackRecord) =>
      record.epoch === handle.epoch ? withLegCountOf(record, handle.record) : record;
    predicted.moveTo(replacesOne ? records.map(asMerged) : records, at);
  }

  claim(handle: ReplicaHandle, claim: Claim): Promise<Outcome> {
    return this.#ask(new PendingRequest(this, handle, claim, this.#host.context.clock.now()));
  }

  invalidate(): void {
    this.#host.invalidate();
  }

  answered(request: PendingRequest, { outcome, identity }: Omit<Answer, "number">, sentAt?: number): void {
    const settle = () => this.#settle(request, outcome, identity);
    // A prediction may leave the overlay only together with the snapshot that holds its effect.
    if (outcome.ok && sentAt !== undefined && request.action.type !== "claim") this.#host.whenShown(sentAt, settle);
    else settle();
  }

  /** A request that keeps its place among the others, and leaves at once. */
  #ask(request: PendingRequest): Promise<Outcome> {
    const { disposal, outbox } = this.#host.context;
    const refusal: Outcome | undefined = disposal ? { ok: false, reason: "destroyed" } : outbox.refusal(this);
    const outcome = new Promise<Outcome>((resolve) => (request.resolve = resolve));
    if (refusal) {
      this.#settle(request, refusal);
    } else {
      this.#add(request, this.pending);
      outbox.release(this, request.givenAt);
    }
    return outcome;
  }

  /** A setter. True when it takes the place of an earlier call that has not left yet. */
  #set(request: PendingRequest): boolean {
    const { handle, action, givenAt } = request;
    const type = action.type as Adjustment["type"];
    const others = this.pending.filter(
      (other) => other.number !== 0 || other.handle !== handle || !overwrites(action, other.action),
    );
    const replacesOne = others.length < this.pending.length;
    handle.setterCalledAt ??= {};
    const isLone = !replacesOne && givenAt >= (handle.setterCalledAt[type] ?? -Infinity) + MERGE_INTERVAL;
    handle.setterCalledAt[type] = givenAt;
    handle.hasMergedCalls ||= !isLone;
    this.#add(request, others);
    this.#host.context.outbox.addSetter(this, isLone, givenAt);
    return replacesOne;
  }

  #add(request: PendingRequest, after: readonly PendingRequest[]): void {
    const host = this.#host;
    this.pending = [...after, request];
    request.viewLag = host.viewLag(request.givenAt);
    request.timeOn(host.snapshot?.run ?? host.context.run);
  }

  #predict(command: Command, at: number): Records {
    const { predicted, snapshot, context } = this.#host;
    return predict(predicted.records, command, at, snapshot, snapshot?.run ?? context.run);
  }

  #settle(request: PendingRequest, outcome: Outcome, identity?: Identity): void {
    const { action, handle } = request;
    const host = this.#host;
    const isCommand = action.type !== "claim";
    this.pending = this.pending.filter((other) => other !== request);
    if (isCommand) host.invalidate();
    if ("intent" in action) {
      handle.predicted = false;
      handle.identity = identity;
    }
    if (outcome.ok) {
      handle.isAnswered ||= isCommand;
    } else {
      this.refusals.add(request, outcome);
      if (isCommand) handle.presenter?.refused();
      if ("intent" in action) host.predicted.reject(handle, outcome.reason === "destroyed" ? "destroyed" : "rejected");
    }
    request.resolve?.(outcome);
  }

  /** Also a play that is not predicted, or playing on every frame would ask on every frame. */
  #askedAlready(call: PlayCall, command: PlayCommand): ReplicaHandle | undefined {
    const { records, handles } = this.#host.predicted;
    const playing = alreadyPlaying(records, call, command);
    if (playing) return handles.find(({ record }) => record.epoch === playing.epoch);
    const { track, pin } = command.intent;
    return handles.find(
      ({ predicted, record: { phase, intent } }) =>
        predicted && phase === "scheduled" && intent.track === track && intent.pin === pin,
    );
  }

  /** Whether to send a command that changes nothing here, since the authority's playback may be in another state. */
  #mayMatterThere({ reason, record }: ReplicaHandle, adjustment: Adjustment): boolean {
    if (reason) return false;
    const isKnown =
      isLive(record) && !isPlaceholder(record.intent.pin) && this.#host.predicted.records.includes(record);
    // Trying to lift the authority's pause deserves its refusal.
    return !isKnown || (adjustment.type === "resume" && isAuthoritysPause(record, adjustment.reason));
  }
}

/** A fade starts from the value before it, so it does not stand for a call that set that value at once. */
function overwrites(later: Action, earlier: Action): boolean {
  const fades = (action: Action) => "fade" in action && action.fade !== 0;
  return later.type === earlier.type && (fades(earlier) || !fades(later));
}
