import { describeCause, PlayheadError, quote } from "../../../base/errors.ts";
import type { Reporter } from "../../reporter.ts";
import type { SaveSettings } from "./settings.ts";
import { inTime, type Step, type Store } from "./store.ts";

/** So many renewals fit in a lease that one may come late. */
const RENEWALS_PER_LEASE = 3;

/** How much longer than the last save the next one may take. */
const SAVE_TIME_MARGIN = 3;

export interface SaverHooks {
  snapshot(): Uint8Array;
  /** While true it saves only when told to: the next copy would take a half-filled world for a whole one. */
  isUnfinished(): boolean;
  /** Another copy holds the room now. */
  fenced(): void;
  /** Redis came back with less than it had. */
  dataLost(): void;
}

/** Saves at an interval and keeps the lease. Only one step is with Redis at a time, so an outage piles nothing up. */
export class Saver {
  readonly #store: Store;
  readonly #settings: SaveSettings;
  readonly #hooks: SaverHooks;
  readonly #reporter: Reporter;
  readonly #timers: ReturnType<typeof setInterval>[];
  /** Steps that wait for their turn, at most one of each kind. */
  readonly #waiting = new Map<Step, Promise<void>>();
  #last: Promise<unknown> = Promise.resolve();
  #fenced: PlayheadError | undefined;
  #isFailing = false;
  #isSaving = true;
  #final: Uint8Array | undefined;

  constructor(store: Store, settings: SaveSettings, hooks: SaverHooks, reporter: Reporter) {
    this.#store = store;
    this.#settings = settings;
    this.#hooks = hooks;
    this.#reporter = reporter;
    const every = (seconds: number, step: Step) => setInterval(() => this.#askUnbidden(step), seconds * 1000);
    this.#timers = [every(settings.interval, "save"), every(settings.lease / RENEWALS_PER_LEASE, "renew")];
  }

  async save(): Promise<void> {
    if (!this.#isSaving) throw this.#fenced ?? new PlayheadError("closed", "This room has stopped saving.");
    await this.#ask("save");
  }

  forget(): Promise<void> {
    this.#isSaving = false;
    return this.#ask("forget");
  }

  /** Saves the world as it is at this call, and lets the next copy start at once. Never rejects. */
  async close(): Promise<void> {
    for (const timer of this.#timers) clearInterval(timer);
    if (this.#savesUnbidden) {
      this.#reporter.guard("authority.save", () => {
        this.#final = this.#hooks.snapshot();
      });
    }
    this.#isSaving = false;
    await Promise.allSettled([this.#final && this.#ask("save"), this.#ask("release")]);
  }

  get #savesUnbidden(): boolean {
    return this.#isSaving && !this.#hooks.isUnfinished();
  }

  #askUnbidden(step: Step): void {
    if (!this.#waiting.has(step) && (step !== "save" || this.#savesUnbidden)) this.#ask(step).catch(() => {});
  }

  /** Reports the first failure of an outage, and rejects at each. */
  async #ask(step: Step): Promise<void> {
    let turn = this.#waiting.get(step);
    if (!turn) {
      turn = this.#last.then(() => this.#run(step));
      this.#waiting.set(step, turn);
      this.#last = turn.catch(() => {});
    }
    try {
      await inTime(turn, this.#settings.timeout + this.#store.busyFor);
    } catch (cause) {
      if (this.#fenced) throw this.#fenced;
      const message = `${quote(this.#store.key)} is not being saved: ${describeCause(cause)}`;
      const error = new PlayheadError("save-failed", message, { cause });
      if (!this.#isFailing) this.#reporter.report(error);
      this.#isFailing = true;
      throw error;
    }
  }

  async #run(step: Step): Promise<void> {
    this.#waiting.delete(step);
    if (this.#fenced) throw this.#fenced;
    // Taken only now, so that the first save after an outage is of the present.
    const result = await this.#store.step(step, step === "save" ? (this.#final ?? this.#snapshot()) : "");
    if (result === "fenced") throw this.#fence();
    if (result === "done-after-loss") {
      this.#hooks.dataLost();
      if (step === "renew") this.#askUnbidden("save");
    }
    if (step !== "save") return;
    this.#isFailing = false;
    this.#reporter.guard("onSave", this.#settings.onSave);
  }

  /** Timed, since a very large room takes longer over a save than its lease lasts. */
  #snapshot(): Uint8Array {
    const startedAt = performance.now();
    const saved = this.#hooks.snapshot();
    this.#store.busyFor = (SAVE_TIME_MARGIN * (performance.now() - startedAt)) / 1000;
    return saved;
  }

  #fence(): PlayheadError {
    const message = `Another copy of the room has taken over ${quote(this.#store.key)}. This one stops, unsaved.`;
    this.#fenced = new PlayheadError("fenced", message);
    this.#isSaving = false;
    this.#reporter.report(this.#fenced);
    this.#hooks.fenced();
    return this.#fenced;
  }
}
