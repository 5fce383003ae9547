import { addSample } from "../base/summary.ts";
import { isPlaceholder } from "../catalog/pin.ts";
import type { Handle } from "../playback/handle.ts";
import { hasEnded, isLive, type PlaybackRecord, wasCutShort } from "../playback/record.ts";
import { placeAt, positionAt } from "../playback/timeline.ts";
import { type ContentEntry, pinKey } from "./content.ts";
import type { Moment } from "./easing.ts";
import type { FrozenLayer } from "./freeze.ts";
import { HeadStart, type NewsKind } from "./head-start.ts";
import { Holding } from "./holding.ts";
import { isMissed, mayReplay } from "./late-bind.ts";
import { Picture } from "./picture.ts";
import { Replay } from "./replay.ts";
import type { TimeBase } from "./slot.ts";
import type { Stage } from "./stage.ts";
import type { Ticket } from "./ticket.ts";

/** Why a playback is, or is not, in the picture. Only "over" is final. */
export type Status =
  "scheduled" | "unattached" | "loading" | "unfit" | "showing" | "unseen" | "expired" | "faded" | "over";

export type PresentedHandle = Handle & { readonly predicted: boolean; readonly owner: { readonly timeBase: TimeBase } };

const CLOCK_STEP = 0.25;

/** Decides whether and from where one playback is shown. It reads the playback, and never writes to it. */
export class Showing<Content> {
  readonly handle: PresentedHandle;
  readonly learnedAt: number;
  status: Status = "scheduled";
  /** The host's time at the last `decide`. */
  at = 0;
  wasShown = false;
  /** When its late fade-in began. */
  lateSince: number | undefined;
  holding: Holding<Content> | undefined;
  ticket: Ticket | undefined;
  readonly picture: Picture;
  replay: Replay | undefined;
  /** What it last showed, while a newer playback on its track waits. */
  frozen: FrozenLayer[] | undefined;
  readonly #stage: Stage<Content>;
  /** It was under way when this replica came, so it is never replayed. */
  readonly #joined: boolean;
  #knownLive = false;
  /** It has not been missed: it is the clone of one that was shown, or only a paused picture kept it out. */
  #isInTime = false;
  #aimedWeight: number;
  #waited = false;
  #isExpired = false;
  #isWithdrawn = false;
  #isPending = false;
  #hadEvaluator = false;
  #headStart: HeadStart | undefined;

  constructor(stage: Stage<Content>, handle: PresentedHandle, joinedAt: number | undefined) {
    const { context, settings } = stage.presenter;
    this.#stage = stage;
    this.handle = handle;
    this.learnedAt = context.clock.now();
    this.#joined = joinedAt !== undefined;
    this.#aimedWeight = handle.record.intent.weight.to;
    this.picture = new Picture(handle, settings.markerMaxAge, joinedAt);
  }

  /** What the picture follows. */
  get record(): PlaybackRecord {
    return this.replay?.record ?? this.#headStart?.record ?? this.handle.record;
  }

  /** It is shown although its start is still to come. */
  get isEarly(): boolean {
    return this.#headStart?.isEarly === true && this.handle.record.phase === "scheduled";
  }

  /** Time alone may change its status, with no news from its host. */
  get needsEachFrame(): boolean {
    const isWaiting = this.status === "loading" || (this.status === "unfit" && !this.wasShown);
    return isWaiting || this.replay !== undefined || this.#headStart !== undefined;
  }

  /** The record, the handle's end or the evaluator has changed. */
  changed(): void {
    if (this.status === "over") return;
    const { record, reason } = this.handle;
    this.#stage.invalidate();
    this.#knownLive ||= isLive(record);
    if (isLive(record)) this.#aimedWeight = record.weight.to;
    if (reason && reason !== "ended" && !this.wasShown) {
      this.#stage.remove(this);
      return;
    }
    if (this.#staysUnseen(record)) this.#release();
    else if (!this.holding && !this.#isExpired && !isPlaceholder(record.intent.pin)) this.#startHolding();
    this.#renewTicket();
    if (this.#stage.evaluator && !this.#hadEvaluator) this.#sample("pendingDwell");
    this.#hadEvaluator ||= this.#stage.evaluator !== undefined;
    this.#countPending();
  }

  takeAfter(original: Showing<Content>): void {
    this.#knownLive ||= original.#knownLive && !original.wasShown;
    this.#isInTime = original.wasShown;
    this.changed();
  }

  commit(entry: ContentEntry<Content>): void {
    this.holding?.commit(entry);
    if (this.holding?.missing.length === 0) this.#sample("contentGap");
    this.changed();
  }

  /** Emits the markers up to `at`, before a change would lose them or an event overtake them. */
  scanTo(at: number): void {
    const { record, owner } = this.handle;
    if (this.replay || this.#headStart || this.frozen || !(record.phase === "playing" || hasEnded(record))) return;
    if (this.status !== "showing" || !this.#stage.isLive) {
      this.picture.miss({ record, at });
      return;
    }
    const then = owner.emitterTime(at);
    const now = owner.context.clock.now();
    this.picture.moveTo(record, at, now, Math.max(0, now - then));
  }

  correct(before: Moment, after: Moment, kind: NewsKind, now: number): void {
    const changedAt = Math.min(before.at, after.record.anchor);
    if (!this.wasShown && changedAt > before.record.anchor) this.picture.miss({ record: before.record, at: changedAt });
    if (!this.wasShown || this.replay) return;
    this.picture.isAnswered ||= kind !== "news";
    if (this.#headStart) return;
    if (HeadStart.isNeeded(before.record, after.record, kind, before.at))
      this.#headStart = new HeadStart(before.record, after.record, after.at);
    else this.picture.correct(before, after, kind !== "news", now);
  }

  /** A stop, or a newer play, which the record may be too old to tell of. */
  withdraw(fade: number | undefined, at: number): void {
    this.#isWithdrawn = true;
    this.replay?.withdraw(fade, at);
    this.#stage.invalidate();
  }

  decide(now: number): void {
    const at = this.handle.owner.catchUp(now);
    // A late pause puts the host's clock back, and so does a restore from an older save.
    if (at < this.at) this.replay?.shift(at - this.at);
    if (at < this.at - CLOCK_STEP) this.#headStart = undefined;
    this.at = at;
    if (this.status === "over") return;
    const status = this.#statusNow(now);
    // The evaluator's check may have ended it.
    if (!this.#stage.showings.includes(this)) return;
    const isOut = status === "faded" || status === "expired" || status === "unseen";
    this.status = isOut && this.handle.reason ? "over" : status;
    if (status !== "showing") this.picture.hasPose = false;
    if (status === "loading") this.#waited = true;
    if (status === "showing" && this.#waited && !this.wasShown) this.lateSince = now;
    this.#countPending();
  }

  /** A frame of a paused picture. True while it may still be replayed. */
  hold(now: number): boolean {
    this.picture.hasPose = false;
    if (this.wasShown || this.#isExpired) return false;
    const at = this.handle.owner.catchUp(now);
    if (this.#isMissed(at)) return this.#mayReplay(at);
    if (this.handle.record.phase !== "scheduled") this.#isInTime ||= this.#readiness() === "showing";
    return false;
  }

  /** It is in this frame's layers. */
  presented(): void {
    if (this.wasShown) return;
    const { context, metrics } = this.#stage.presenter;
    this.wasShown = true;
    context.events.push("firstPosePresented", { playback: this.handle });
    addSample(metrics.bindError, Math.abs(positionAt(this.record, this.at) - positionAt(this.handle.record, this.at)));
  }

  /** Rule of the last resort, checked apart from all the above: may a live layer of it be handed over at all? */
  isResurrection(): boolean {
    const { record, reason } = this.handle;
    return !this.replay && (reason !== undefined || (!this.wasShown && this.#knownLive && wasCutShort(record)));
  }

  dispose(): void {
    this.status = "over";
    this.#release();
    this.#countPending();
    if (this.wasShown) this.#stage.presenter.context.events.push("presentationEnded", { playback: this.handle });
  }

  #statusNow(now: number): Status {
    const { reason } = this.handle;
    if (reason === "destroyed" || reason === "hidden" || reason === "rejected") return "over";
    if (this.replay) this.#followReplay(this.replay);
    if (this.#isExpired) return "expired";
    if (this.#headStart) this.#followHeadStart(this.#headStart, now);
    if (this.record.phase === "scheduled") return "scheduled";
    if (!this.wasShown) return this.#firstStatus(now);
    return this.record.phase === "done" ? "faded" : this.#readiness();
  }

  #firstStatus(now: number): Status {
    const { record } = this.handle;
    const { at } = this;
    const { metrics } = this.#stage.presenter;
    const { lateBind } = record.intent;
    if (this.#staysUnseen(record)) return "unseen";
    const readiness = this.#readiness();
    const wasMissed = this.#isMissed(at);
    const replays = wasMissed && this.#mayReplay(at);
    const expires = wasMissed && lateBind === "expireIfMissed";
    const isTooLate = record.phase === "done" && !replays;
    if (wasMissed && (expires || readiness === "showing" || (isTooLate && this.handle.reason))) {
      if (!isTooLate || expires || this.handle.reason) metrics.lateBind[lateBind]++;
    }
    if (expires) {
      this.#isExpired = true;
      this.#release();
      return "expired";
    }
    // Over between two frames, or on its way here, with nothing lacking: its markers are only late.
    if (isTooLate && record.cause === "ended" && readiness === "showing" && !this.#waited)
      this.picture.moveTo(record, at, now);
    if (isTooLate) return "faded";
    if (replays && readiness === "showing") {
      this.replay = new Replay(record, this.#aimedWeight, at);
      this.#followReplay(this.replay);
      this.picture.restart(this.record);
    }
    return readiness;
  }

  #isMissed(at: number): boolean {
    return !this.#isInTime && isMissed(this.handle.record, at);
  }

  #mayReplay(at: number): boolean {
    const { replayWait } = this.#stage.presenter.settings;
    return !this.#joined && !this.#isWithdrawn && mayReplay(this.handle.record, at, replayWait);
  }

  #staysUnseen(record: PlaybackRecord): boolean {
    return !this.wasShown && (record.withdrawn || (this.#knownLive && wasCutShort(record)));
  }

  #followHeadStart(headStart: HeadStart, now: number): void {
    const { at, handle } = this;
    const { record } = handle;
    const isOvertaken = this.#stage.showings.some((other) => other.isEarly && other.handle.track === handle.track);
    // On a paused host the authority's record would never catch up.
    if (headStart.follow(record, at, isOvertaken) && handle.owner.clock.frozenAt === undefined) return;
    this.#headStart = undefined;
    this.picture.isAnswered = true;
    const [before, after] = [headStart.record, record].map((each) => ({ record: each, at }));
    if (headStart.isEarly && handle.owner.clock.frozenAt === undefined) this.correct(before, after, "answer", now);
    else this.picture.correct(before, after, true, now);
  }

  #followReplay(replay: Replay): void {
    const { record } = this.handle;
    const successor = this.#stage.successorOf(this);
    if (successor || record.withdrawn) replay.withdraw(successor?.record.intent.fadeIn, this.at);
    if (replay.follow(record, this.at)) {
      this.#isExpired = replay.record.phase === "done" && this.wasShown;
      return;
    }
    if (this.status === "showing")
      this.picture.moveTo(replay.record, this.at, this.#stage.presenter.context.clock.now());
    this.replay = undefined;
    this.picture.restart(record, record.phase === "holding" ? placeAt(record, this.at) : undefined);
  }

  #readiness(): Status {
    if (!this.#stage.evaluator) return "unattached";
    if (!this.holding || this.holding.missing.length > 0) return "loading";
    return this.#stage.checkFit(this) ? "showing" : "unfit";
  }

  #startHolding(): void {
    this.holding = new Holding(this.#stage.presenter.content, this.handle.record.intent.pin);
    if (this.holding.missing.length === 0) this.#sample("contentGap");
  }

  #renewTicket(): void {
    if (!this.holding?.missing.length) {
      this.ticket = undefined;
      return;
    }
    const stage = this.#stage;
    const { intent, epoch } = this.handle.record;
    const { evaluatorGeneration } = stage;
    const ticket = {
      world: intent.run,
      hostGeneration: this.handle.owner.number,
      epoch,
      pin: pinKey(intent.pin),
      evaluatorGeneration,
    };
    const revokes = this.ticket?.evaluatorGeneration !== evaluatorGeneration;
    this.ticket = ticket;
    this.holding.wait({ loaded: (entry) => stage.redeem(ticket, entry) }, revokes);
  }

  #release(): void {
    this.holding?.release();
    this.holding = undefined;
    this.ticket = undefined;
  }

  #sample(figure: "pendingDwell" | "contentGap"): void {
    const { metrics, context } = this.#stage.presenter;
    addSample(metrics[figure], context.clock.now() - this.learnedAt);
  }

  #countPending(): void {
    const { status, holding } = this;
    const isWanted = status === "scheduled" || status === "unattached" || status === "loading" || status === "showing";
    const isPending = isWanted && (!this.#stage.evaluator || !holding || holding.missing.length > 0);
    const { metrics } = this.#stage.presenter;
    metrics.pending += Number(isPending) - Number(this.#isPending);
    metrics.peakPending = Math.max(metrics.peakPending, metrics.pending);
    this.#isPending = isPending;
  }
}
