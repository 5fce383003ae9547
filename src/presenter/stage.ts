import { badArgument } from "../base/checks.ts";
import { quote } from "../base/errors.ts";
import type { Layering } from "../catalog/types.ts";
import { isActive } from "../playback/record.ts";
import { Composer } from "./composer.ts";
import type { ContentEntry } from "./content.ts";
import { Fits } from "./fit.ts";
import { Freezes } from "./freeze.ts";
import type { Presenter } from "./presenter.ts";
import { type PresentedHandle, Showing } from "./showing.ts";
import type { Slot } from "./slot.ts";
import { sameTicket, type Ticket } from "./ticket.ts";
import type { Evaluator } from "./types.ts";

/** How often waits that can run out are looked at when there is nothing to show them on. */
const UNATTACHED_INTERVAL = 0.25;
const GOLDEN_RATIO = 0.618034;

let stagesMade = 0;

/** One host's presentation: its evaluator, and the layers that its playbacks give on each frame. */
export class Stage<Content> {
  readonly presenter: Presenter<Content>;
  readonly hostId: string;
  /** Oldest first. Replaced, never changed, since a frame may end a playback while it walks the list. */
  showings: readonly Showing<Content>[] = [];
  evaluator: Evaluator<Content> | undefined;
  evaluatorGeneration = 0;
  poseInterval = 0;
  /** The picture stands still on this machine. */
  isHeld = false;
  /** What `present` last threw, while it goes on throwing. */
  failure: { cause: unknown } | undefined;
  readonly #composer = new Composer<Content>();
  layers = this.#composer.slots;
  #freezes: Freezes<Content> | undefined;
  /** Spreads hosts with one pose interval over its frames. */
  readonly #posePhase = (stagesMade++ * GOLDEN_RATIO) % 1;
  #fits: Fits<Content> | undefined;
  #key: unknown;
  #composeAt = -Infinity;
  #poseAt = -Infinity;
  #isClosed = false;

  constructor(presenter: Presenter<Content>, hostId: string) {
    this.presenter = presenter;
    this.hostId = hostId;
  }

  /** Its picture moves. */
  get isLive(): boolean {
    return this.evaluator !== undefined && !this.isHeld;
  }

  get isEmpty(): boolean {
    return !this.evaluator && this.showings.length === 0;
  }

  attach(evaluator: Evaluator<Content>): void {
    if (typeof evaluator?.present !== "function")
      throw badArgument("An evaluator", "an object with a present function", evaluator);
    const { metrics, context } = this.presenter;
    if (this.#fits && Object.is(evaluator.key, this.#key)) {
      metrics.sameMeshNoops++;
    } else {
      if (this.#fits) metrics.evaluatorRebuilds++;
      if (this.#fits) this.evaluatorGeneration++;
      this.#fits = new Fits(this.hostId, context.events);
      this.#key = evaluator.key;
    }
    this.#setEvaluator(evaluator);
  }

  detach(evaluator?: Evaluator<Content>): void {
    if (!evaluator || evaluator === this.evaluator) this.#setEvaluator(undefined);
  }

  setPoseInterval(seconds: number): void {
    if (typeof seconds !== "number" || !(seconds >= 0)) throw badArgument("A pose interval", "0 or more", seconds);
    if (seconds === this.poseInterval) return;
    if (seconds === Infinity || seconds < this.poseInterval) this.#poseAt = seconds === Infinity ? Infinity : -Infinity;
    this.poseInterval = seconds;
  }

  add(handle: PresentedHandle, joinedAt: number | undefined): Showing<Content> {
    const showing = new Showing(this, handle, joinedAt);
    this.showings = this.showings.concat(showing);
    return showing;
  }

  remove(showing: Showing<Content>): void {
    this.showings = this.showings.filter((other) => other !== showing);
    showing.dispose();
    this.invalidate();
  }

  /** The host is gone, and its picture with it at once. With `isForGood`, the evaluator is let go after one last frame. */
  clear(isForGood: boolean): void {
    this.#freezes?.clear(this.showings);
    for (const showing of this.showings) this.remove(showing);
    this.layers.length = 0;
    this.#isClosed = isForGood;
  }

  invalidate(): void {
    this.#composeAt = -Infinity;
    this.presenter.stages.add(this);
  }

  /** Commits a load's result to the playback that the ticket was issued for, if that still holds it. */
  redeem(ticket: Ticket, entry: ContentEntry<Content>): boolean {
    const showing = this.showings.find((each) => each.ticket && sameTicket(each.ticket, ticket));
    showing?.commit(entry);
    return showing !== undefined;
  }

  /** Why the playback's content does not fit the evaluator, or "". */
  misfitOf({ holding }: Showing<Content>): string {
    let first = "";
    for (const entry of holding?.entries ?? []) {
      const problem = this.evaluator && this.#fits?.problemWith(this.evaluator, entry);
      first ||= problem ?? "";
    }
    return first;
  }

  /** What the evaluator has against the mask, or "". */
  maskProblem(mask: NonNullable<Layering["mask"]>): string {
    return (this.evaluator?.checkMask && this.#fits?.problemWithMask(this.evaluator, mask)) || "";
  }

  /** Also reports a mask that does not fit, which keeps no layer out. */
  checkFit(showing: Showing<Content>): boolean {
    const { mask } = showing.record.intent;
    if (mask) this.maskProblem(mask);
    return this.misfitOf(showing) === "";
  }

  /** A later playback that has taken the track. */
  successorOf(showing: Showing<Content>): Showing<Content> | undefined {
    const { track } = showing.record.intent;
    return this.showings.find(
      ({ handle }) => handle !== showing.handle && handle.track === track && isActive(handle.record),
    );
  }

  frame(now: number): void {
    const { layers } = this;
    let isSteady = now < this.#composeAt;
    if (this.isHeld) this.#hold(now);
    else for (let i = 0; isSteady && i < layers.length; i++) isSteady = layers[i].follow(now);
    if (!isSteady && !this.isHeld) this.#compose(now);
    if (now >= this.#poseAt) this.#present(now);
  }

  #present(now: number): void {
    const { evaluator, poseInterval } = this;
    if (poseInterval > 0)
      this.#poseAt = (Math.floor(now / poseInterval + this.#posePhase) + 1 - this.#posePhase) * poseInterval;
    try {
      evaluator?.present(this.layers);
      this.failure = undefined;
    } catch (cause) {
      if (!this.failure)
        this.presenter.context.events.reportThrow("evaluator-failed", `The evaluator of ${quote(this.hostId)}`, cause);
      this.failure = { cause };
    }
  }

  #compose(now: number): void {
    const { settings, metrics, stages } = this.presenter;
    const composer = this.#composer;
    if (this.#isClosed) {
      this.#present(now);
      this.evaluator = undefined;
    }
    // A command from inside the evaluator's `check` lowers it again.
    this.#composeAt = Infinity;
    for (const showing of this.showings) showing.decide(now);
    if (this.showings.length > 1) this.#sortShowings();
    this.#updateFreezes(now);
    let waits = this.#freezes !== undefined;
    for (const showing of this.showings) {
      const shares = this.#freezes?.byTrack.get(showing.record.intent.track);
      if (shares && showing.frozen && this.misfitOf(showing) === "") composer.addFrozen(showing, shares, now);
      if (showing.status === "showing" && (!shares || shares.thawedAt !== undefined)) {
        if (showing.isResurrection()) metrics.resurrections++;
        showing.presented();
        composer.addLive(showing, shares?.live ?? 1, settings.lateFadeIn, now);
      }
      if (showing.status === "over" && !showing.frozen) this.remove(showing);
      else waits ||= this.evaluator ? showing.needsEachFrame : showing.record.intent.lateBind !== "phaseAligned";
    }
    composer.finish();
    this.layers = composer.slots;
    if (waits) this.#composeAt = Math.min(this.#composeAt, this.evaluator ? now : now + UNATTACHED_INTERVAL);
    if (this.isEmpty) stages.delete(this);
  }

  #updateFreezes(now: number): void {
    const { evaluator, showings } = this;
    if (evaluator && Freezes.isNeeded(showings)) this.#freezes ??= new Freezes();
    if (evaluator) this.#freezes?.update(showings, this.layers, now, this.presenter.settings.lateFadeIn);
    else this.#freezes?.clear(showings);
    if (this.#freezes?.byTrack.size === 0) this.#freezes = undefined;
  }

  /** A prediction that is confirmed may turn out older than a play of the authority's that was heard of first. */
  #sortShowings(): void {
    const order = ({ handle: a }: Showing<Content>, { handle: b }: Showing<Content>) =>
      a.owner === b.owner ? a.record.epoch - b.record.epoch : a.key - b.key;
    const { showings } = this;
    if (showings.some((showing, i) => i > 0 && order(showings[i - 1], showing) > 0))
      this.showings = showings.toSorted(order);
  }

  /** The layers stand, but a new skeleton may not take them all, and what ends out of the picture is let go. */
  #hold(now: number): void {
    for (const showing of this.showings) {
      const isIts = ({ playback }: Slot<Content>) => playback === showing.handle;
      const awaitsReplay = showing.hold(now);
      if (this.layers.some(isIts) && !this.checkFit(showing))
        this.layers = this.layers.filter((layer) => !isIts(layer));
      if (showing.handle.reason && !awaitsReplay && !this.layers.some(isIts)) this.remove(showing);
    }
  }

  #setEvaluator(evaluator: Evaluator<Content> | undefined): void {
    this.evaluator = evaluator;
    this.failure = undefined;
    if (this.poseInterval < Infinity) this.#poseAt = -Infinity;
    for (const showing of this.showings) showing.changed();
    this.invalidate();
  }
}
