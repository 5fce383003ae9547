import { PlayheadError, printable, quote } from "../base/errors.ts";
import { isPlaceholder } from "../catalog/pin.ts";
import type { Adjustment, Command, PlayCommand } from "../playback/commands.ts";
import type { PlayCall } from "../playback/play-call.ts";
import type { Records } from "../playback/record.ts";
import type { Claim, Identity, Request, RequestBody } from "../wire/messages.ts";
import type { Outcome } from "../wire/types.ts";
import type { RemoteRun } from "./link/remote-run.ts";
import type { NetworkedHost } from "./networked-host.ts";
import type { ReplicaHandle } from "./replica-handle.ts";

interface PendingPlay {
  readonly call: PlayCall;
  readonly command: PlayCommand;
}

/** A command or a claim that waits for the authority's answer. */
export class Pending {
  number = 0;
  sentAt: number | undefined;
  /** Its host has left the view, so there is nothing to predict it on. */
  isVoid = false;
  action: PendingPlay | Adjustment | Claim;
  /** On the replica's clock. */
  givenAt: number;
  readonly host: NetworkedHost<unknown>;
  readonly handle: ReplicaHandle;
  /** The generation that it was given to, which a restore keeps. 0 if none had been heard of. */
  readonly #hostNumber: number;
  readonly #resolve: ((outcome: Outcome) => void) | undefined;
  #stamp: { run: RemoteRun; steps: number; givenAt: number; at: number } | undefined;

  constructor(
    host: NetworkedHost<unknown>,
    handle: ReplicaHandle,
    action: Pending["action"],
    givenAt: number,
    resolve?: (outcome: Outcome) => void,
  ) {
    this.host = host;
    this.handle = handle;
    this.action = action;
    this.givenAt = givenAt;
    this.#hostNumber = host.number;
    this.#resolve = resolve;
  }

  get type(): RequestBody["type"] {
    return "call" in this.action ? this.action.call.type : this.action.type;
  }

  /** When it was given, on that authority's clock. Worked out once, so that prediction and request agree exactly. */
  timeOn(run: RemoteRun | undefined): number {
    if (!run) return this.givenAt;
    const { givenAt } = this;
    const { steps } = run.clock;
    const known = this.#stamp;
    if (known?.run === run && known.steps === steps && known.givenAt === givenAt) return known.at;
    this.#stamp = { run, steps, givenAt, at: givenAt + run.clock.offsetAt(givenAt) };
    return this.#stamp.at;
  }

  /** What to reduce over the authority's state, if anything. */
  command(records: Records): Command | undefined {
    const { action, handle } = this;
    if (this.isVoid) return undefined;
    if ("call" in action) return action.command;
    // After a restart, another playback may have its epoch.
    const run = handle.identity?.run ?? handle.record.intent.run;
    const isThere = records.some(({ epoch, intent }) => epoch === handle.epoch && intent.run === run);
    return action.type === "claim" || !isThere ? undefined : { ...action, epoch: handle.epoch };
  }

  request(run: RemoteRun): Request & { body: RequestBody } {
    const { action, handle, number } = this;
    const head = { number, hostId: this.host.id, hostNumber: this.#hostNumber, at: this.timeOn(run) };
    if (!("call" in action))
      return { ...head, body: { ...action, playback: handle.identity ?? { request: handle.request ?? 0 } } };
    const { type, clip, options } = action.call;
    const { pin } = action.command.intent;
    // Whether to restart was decided here, on what the player saw.
    const version = isPlaceholder(pin) ? options.version : pin.info.version;
    return { ...head, body: { type, clip, options: { ...options, version, restart: undefined } } };
  }

  settle(outcome: Outcome, identity?: Identity): void {
    const { action, handle, host } = this;
    host.settled(this);
    if ("call" in action) {
      handle.predicted = false;
      handle.identity = identity;
      host.lastRefusal = outcome.ok ? "" : `the play of ${quote(handle.clip.name)} was refused (${describe(outcome)})`;
    }
    if (outcome.ok) {
      handle.isAnswered ||= this.type !== "claim";
    } else if ("call" in action) {
      host.reject(handle, outcome.reason === "destroyed" ? "destroyed" : "rejected");
    } else if (action.type !== "claim" && !this.isVoid && handle.reason !== "rejected") {
      const what = `${action.type} on ${quote(handle.clip.name)} of host ${quote(host.id)}`;
      host.context.events.report(new PlayheadError(outcome.reason, `${what} was undone (${describe(outcome)})`));
    }
    this.#resolve?.(outcome);
  }
}

function describe({ reason, detail }: Outcome & { ok: false }): string {
  return detail ? `${reason}: ${printable(detail)}` : reason;
}
