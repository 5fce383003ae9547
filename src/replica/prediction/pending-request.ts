import { isPlaceholder } from "../../catalog/pin.ts";
import type { Adjustment, Command, PlayCommand } from "../../playback/commands.ts";
import type { Records } from "../../playback/record.ts";
import { recordOf } from "../../playback/track.ts";
import type { Answer, Claim, Request, RequestBody } from "../../wire/messages.ts";
import type { Outcome } from "../../wire/types.ts";
import type { ReplicaHandle } from "../hosts/replica-handle.ts";
import type { RemoteRun } from "../link/remote-run.ts";

/** The host on which a request was made. */
export interface Requester {
  readonly hostId: string;
  /** Its requests in the order in which they were given, until their answers show. */
  readonly pending: readonly PendingRequest[];
  /** `sentAt` is when the authority answered, if it did. */
  answered(request: PendingRequest, answer: Omit<Answer, "number">, sentAt?: number): void;
  /** Its requests must be predicted afresh. */
  invalidate(): void;
}

export type Action = PlayCommand | Adjustment | Claim;

/** A command or a claim that waits for the authority's answer. */
export class PendingRequest {
  /** 0 while it is a setter that waits to leave, and later calls are still merged into it. */
  number = 0;
  // These three are on the replica's clock.
  givenAt: number;
  numberedAt = Infinity;
  sentAt: number | undefined;
  /** How far in the past its host was shown when it was given. A new owner's view takes a moment to reach the present. */
  viewLag = 0;
  /** Its host has left the view, so there is nothing to predict it on. */
  isVoid = false;
  action: Action;
  readonly requester: Requester;
  readonly handle: ReplicaHandle;
  resolve: ((outcome: Outcome) => void) | undefined;
  /** The generation that it was given to, which a restore keeps. 0 if none had been heard of. */
  readonly #hostNumber: number;
  #stamp: { run: RemoteRun; steps: number; givenAt: number; at: number } | undefined;

  constructor(requester: Requester, handle: ReplicaHandle, action: Action, givenAt: number) {
    this.requester = requester;
    this.handle = handle;
    this.action = action;
    this.givenAt = givenAt;
    this.#hostNumber = handle.owner.number;
  }

  /** When it was given, on that authority's clock. Worked out once, so that prediction and request agree exactly. */
  timeOn(run: RemoteRun | undefined): number {
    if (!run) return this.givenAt;
    const { givenAt } = this;
    const { steps } = run.clock;
    const known = this.#stamp;
    if (known?.run === run && known.steps === steps && known.givenAt === givenAt) return known.at;
    this.#stamp = { run, steps, givenAt, at: run.timeAt(givenAt) };
    return this.#stamp.at;
  }

  /** What to reduce over the authority's state, if anything. */
  command(records: Records): Command | undefined {
    const { action, handle } = this;
    if (this.isVoid || action.type === "claim") return undefined;
    if ("intent" in action) return action;
    // After a restart, another playback may have its epoch.
    const run = handle.identity?.run ?? handle.record.intent.run;
    return recordOf(records, handle.epoch)?.intent.run === run ? { ...action, epoch: handle.epoch } : undefined;
  }

  /** As it goes up. */
  request(run: RemoteRun): Request & { body: RequestBody } {
    const { action, handle, number } = this;
    const head = { number, hostId: this.requester.hostId, hostNumber: this.#hostNumber, at: this.timeOn(run) };
    if (!("intent" in action)) {
      return { ...head, body: { ...action, playback: handle.identity ?? { request: handle.request ?? 0 } } };
    }
    const { pin } = action.intent;
    const version = isPlaceholder(pin) ? action.given.version : pin.info.version;
    // Whether to restart was decided here, on what the player saw.
    const options = { ...action.given, version, restart: undefined };
    return { ...head, body: { type: action.type, clip: pin.info.name, options } };
  }
}
