import { addSample } from "../base/summary.ts";
import { isPlaceholder } from "../catalog/pin.ts";
import type { PlaybackRecord } from "../playback/record.ts";
import { hasEnded, hasSameMarkers, isLive, wasCutShort } from "../playback/record.ts";
import { positionAt } from "../playback/timeline.ts";
import type { Bend, CatchUp } from "./bend.ts";
import type { ContentEntry } from "./content/coordinator.ts";
import { pinKey } from "./content/coordinator.ts";
import { ContentLease } from "./content/lease.ts";
import type { Ticket } from "./content/ticket.ts";
import type { PresentedHandle, PresenterContext } from "./context.ts";
import type { EvaluatorBinding } from "./evaluator-binding.ts";
import type { Acquaintance, LateVerdict } from "./late-bind.ts";
import { lateVerdict, staysUnseen } from "./late-bind.ts";
import { WAITS } from "./meter.ts";
import type { Moment } from "./shown/easing.ts";
import type { NewsKind } from "./shown/head-start.ts";
import type { FrozenCopy, Member, Status } from "./shown/member.ts";
import type { Siblings } from "./shown/shown-timeline.ts";
import { ShownTimeline } from "./shown/shown-timeline.ts";

/** What a playback's presenter needs of its host's. */
export interface PresentingHost<Content> extends Siblings {
  readonly context: PresenterContext<Content>;
  readonly binding: EvaluatorBinding<Content>;
  /** The picture stands still on this machine. */
  readonly isPaused: boolean;
  /** The next frame must be worked out in full. */
  invalidate(): void;
  /** No status has changed, but the layers must be placed afresh. */
  replan(): void;
  remove(playback: PlaybackPresenter<Content>): void;
  redeem(ticket: Ticket, entry: ContentEntry<Content>): boolean;
}

/** Decides whether one playback is shown. Its lease has the content, and its `timeline` says where it is shown. */
export class PlaybackPresenter<Content> implements Member {
  readonly handle: PresentedHandle;
  readonly timeline: ShownTimeline;
  /** On the replica's clock. */
  readonly learnedAt: number;
  status: Status = "scheduled";
  wasShown = false;
  hasWaited = false;
  weight = 0;
  frozen: FrozenCopy | undefined;
  catchUp: CatchUp | undefined;
  bend: Bend | undefined;
  /** The last full frame placed it by its timeline. One that is showing is left out while its track is frozen. */
  isInFrame = false;
  lease: ContentLease<Content> | undefined;
  readonly #host: PresentingHost<Content>;
  readonly #known: Acquaintance;
  /** The last weight that it aimed at while live, for a replay. */
  #aimedWeight: number;
  #waits: number = WAITS.forEvaluator | WAITS.forContent;

  /** `joinedAt` is when this replica learned of it, if it was under way before the replica came. */
  constructor(host: PresentingHost<Content>, handle: PresentedHandle, joinedAt: number | undefined) {
    const { clock, settings } = host.context;
    this.#host = host;
    this.handle = handle;
    this.learnedAt = clock.now();
    this.#known = { wasLive: false, isInTime: false, mayReplay: joinedAt === undefined };
    this.#aimedWeight = handle.record.intent.weight.to;
    this.timeline = new ShownTimeline(handle, settings.markerMaxAge, joinedAt);
  }

  /** What the picture follows. */
  get record(): PlaybackRecord {
    return this.timeline.record;
  }

  /** Time alone may change its status, with no news from its host. */
  get needsEachFrame(): boolean {
    return this.status === "loading" || (this.status === "unfit" && !this.wasShown) || this.timeline.isApart;
  }

  /** The record, the handle's end or the evaluator has changed. */
  changed(): void {
    if (this.status === "over") return;
    const { record, reason } = this.handle;
    this.#host.invalidate();
    this.#known.wasLive ||= isLive(record);
    if (isLive(record)) this.#aimedWeight = record.weight.to;
    if (reason && reason !== "ended" && !this.wasShown) {
      this.#host.remove(this);
      return;
    }
    if (!this.wasShown && staysUnseen(record, this.#known)) this.#release();
    else if (this.status !== "expired" && !isPlaceholder(record.intent.pin)) this.#lease();
    this.#meter();
  }

  /** Takes a record that `onlySteers` the last, which changes no status. False when `changed` is needed after all. */
  steer(record: PlaybackRecord): boolean {
    if (this.status !== "showing") return false;
    this.#aimedWeight = record.weight.to;
    this.#host.replan();
    return true;
  }

  /** It is a clone of `original`. */
  takeAfter(original: PlaybackPresenter<Content>): void {
    this.#known.wasLive ||= original.#known.wasLive && !original.wasShown;
    this.#known.isInTime = original.wasShown;
    this.changed();
  }

  /** Emits the markers up to `at`, before a change would lose them or an event overtake them. */
  scanTo(at: number): void {
    const { timeline } = this;
    const { record, owner } = this.handle;
    if (timeline.isApart || !(record.phase === "playing" || hasEnded(record))) return;
    if (this.status !== "showing" || this.frozen || this.#host.isPaused || !this.#host.binding.evaluator) {
      timeline.markers.miss({ record, at });
      return;
    }
    const then = owner.emitterTime(at);
    const now = owner.context.clock.now();
    timeline.moveTo(record, at, now, Math.max(0, now - then));
  }

  /** News is about to replace `before` by `after`. */
  correct(before: Moment, after: Moment, kind: NewsKind, now: number): void {
    const { timeline } = this;
    if (this.wasShown) {
      // The new clip of a blend space must not fire what it passed while another was the heaviest.
      if (!hasSameMarkers(before.record, after.record)) this.scanTo(before.at);
      timeline.correct(before, after, kind, now);
      return;
    }
    const changedAt = Math.min(before.at, after.record.anchor);
    if (changedAt > before.record.anchor) timeline.markers.miss({ record: before.record, at: changedAt });
  }

  /** A predicted command on it was refused. What that showed gives way gradually. */
  refused(): void {
    this.timeline.wasRefused = this.wasShown;
    this.#host.invalidate();
  }

  /** A stop, or a newer play, which the record may be too old to tell of. */
  withdraw(fade: number | undefined, at: number): void {
    this.#known.mayReplay = false;
    this.timeline.withdrawReplay(fade, at);
    this.#host.invalidate();
  }

  /** Sets its status for a frame. */
  decide(now: number): void {
    this.isInFrame = false;
    this.timeline.setTime(this.handle.owner.catchUp(now));
    if (this.#isOver) return;
    const status = this.#statusNow(now);
    // The evaluator's check may have ended it.
    if (this.#isOver) return;
    const isOut = status === "faded" || status === "expired" || status === "unseen";
    this.status = isOut && this.handle.reason ? "over" : status;
    if (status !== "showing") this.timeline.markers.hasPose = false;
    this.hasWaited ||= status === "loading";
    this.#meter();
  }

  /** A frame of a paused picture. True while it may still be replayed. */
  standStill(now: number): boolean {
    this.timeline.markers.hasPose = false;
    if (this.wasShown || this.status === "expired") return false;
    const verdict = this.#verdict(this.handle.owner.catchUp(now));
    if (verdict === "inTime" && this.handle.record.phase !== "scheduled") {
      this.#known.isInTime ||= this.#readiness() === "showing";
    }
    return verdict === "replay";
  }

  enterFrame(now: number): number {
    const { timeline } = this;
    this.#notePresented();
    this.isInFrame = true;
    timeline.moveTo(timeline.record, timeline.at, now);
    return timeline.weight;
  }

  partOf(content: unknown): number {
    return this.lease?.entries.findIndex(({ resident }) => resident?.content === content) ?? -1;
  }

  #notePresented(): void {
    const { events, meter } = this.#host.context;
    const { record, reason } = this.handle;
    const { at, isReplay } = this.timeline;
    // Checked apart from the status on purpose: this count shows when the status is wrong.
    const wasWithheld = !this.wasShown && this.#known.wasLive && wasCutShort(record);
    if (!isReplay && (reason !== undefined || wasWithheld)) meter.metrics.resurrections++;
    if (this.wasShown) return;
    this.wasShown = true;
    events.push("firstPosePresented", { playback: this.handle });
    addSample(meter.metrics.bindError, Math.abs(positionAt(this.record, at) - positionAt(record, at)));
  }

  dispose(): void {
    this.status = "over";
    this.#release();
    this.#meter();
    if (this.wasShown) this.#host.context.events.push("presentationEnded", { playback: this.handle });
  }

  get #isOver(): boolean {
    return this.status === "over";
  }

  #statusNow(now: number): Status {
    const { reason } = this.handle;
    const { timeline } = this;
    if (reason === "destroyed" || reason === "hidden" || reason === "rejected") return "over";
    if (this.status === "expired" && !this.wasShown) return "expired";
    timeline.follow(this.#host, this.status === "showing", now);
    const { phase } = timeline.record;
    if (phase === "scheduled") return "scheduled";
    if (!this.wasShown) return this.#firstStatus(now);
    if (phase === "done") return timeline.isReplay ? "expired" : "faded";
    return this.#readiness();
  }

  #firstStatus(now: number): Status {
    const { timeline } = this;
    const { record, reason } = this.handle;
    const verdict = this.#verdict(timeline.at);
    if (verdict === "unseen") return "unseen";
    const readiness = this.#readiness();
    const isTooLate = record.phase === "done" && verdict !== "replay";
    const isSettled = verdict === "expire" || (isTooLate ? reason !== undefined : readiness === "showing");
    if (verdict !== "inTime" && isSettled) this.#host.context.meter.metrics.lateBind[record.intent.lateBind]++;
    if (verdict === "expire") {
      this.#release();
      return "expired";
    }
    if (isTooLate) {
      // Over between two frames, or on its way here, with nothing lacking: its markers are only late.
      const lackedNothing = readiness === "showing" && !this.hasWaited;
      if (record.cause === "ended" && lackedNothing) timeline.moveTo(record, timeline.at, now);
      return "faded";
    }
    if (verdict === "replay" && readiness === "showing") timeline.startReplay(this.#aimedWeight, this.#host, now);
    return readiness;
  }

  #verdict(at: number): LateVerdict {
    return lateVerdict(this.handle.record, at, this.#known, this.#host.context.settings.replayWait);
  }

  #readiness(): Status {
    const { binding } = this.#host;
    if (!binding.evaluator) return "unattached";
    if (this.lease?.missing.length !== 0) return "loading";
    binding.checkMask(this.handle.record.intent.mask);
    return binding.misfitOf(this.lease) ? "unfit" : "showing";
  }

  /** Takes a lease if it has none, and waits under a ticket that says who it is now. */
  #lease(): void {
    const host = this.#host;
    const { intent, epoch } = this.handle.record;
    this.lease ??= new ContentLease(host.context.content, intent.pin);
    if (this.lease.missing.length === 0) return;
    const ticket = {
      world: intent.run,
      hostGeneration: this.handle.owner.number,
      epoch,
      pin: pinKey(intent.pin),
      evaluatorGeneration: host.binding.generation,
    };
    this.lease.waitWith(ticket, (issued, entry) => host.redeem(issued, entry));
  }

  #release(): void {
    this.lease?.release();
    this.lease = undefined;
  }

  #meter(): void {
    const { status } = this;
    const { binding, context } = this.#host;
    const lacks =
      (binding.evaluator ? 0 : WAITS.forEvaluator) | (this.lease?.missing.length === 0 ? 0 : WAITS.forContent);
    const isWanted = status === "scheduled" || status === "unattached" || status === "loading" || status === "showing";
    const waits = (this.#waits & lacks) | (isWanted && lacks !== 0 ? WAITS.isPending : 0);
    if (waits !== this.#waits) context.meter.waitsChanged(this.#waits, waits, this.learnedAt);
    this.#waits = waits;
  }
}
