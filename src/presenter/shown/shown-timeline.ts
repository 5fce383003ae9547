import type { Handle } from "../../playback/handle.ts";
import type { Place, PlaybackRecord } from "../../playback/record.ts";
import { hasEnded } from "../../playback/record.ts";
import { nominalRate, placeAt, positionOf, rateOf, weightAt } from "../../playback/timeline.ts";
import type { PresentedHandle } from "../context.ts";
import type { Moment } from "./easing.ts";
import { Easing, wornOff } from "./easing.ts";
import type { NewsKind } from "./head-start.ts";
import { HeadStart } from "./head-start.ts";
import type { PointEasing } from "./point-easing.ts";
import { easedPoint, easePoint, pointRampOf } from "./point-easing.ts";
import { LateReplay } from "./replay.ts";
import { ShownMarkers } from "./shown-markers.ts";

/** When a host's clock goes back by more than this, the answer that gave a head start no longer means anything. */
const CLOCK_STEP = 0.25;

/** What the other playbacks of its track mean for one playback's shown timeline. */
export interface Siblings {
  /** Whether another is shown although its start is still to come. */
  hasEarlyOn(track: string): boolean;
  /** A later playback that has taken the track. */
  successorOf(handle: Handle): PlaybackRecord | undefined;
}

/**
 * Where one playback is on screen, which may differ from its timeline. It follows the handle's record, a replay or a
 * head start, and eases late news out of the position and the point.
 */
export class ShownTimeline {
  /** The host's time at this frame. */
  at = 0;
  // These six are as of the last `moveTo`.
  readonly place: Place = { cycle: 0, time: 0 };
  /** The record that gave `place`, the clip time that easing added, and how much of that is lost in a real second. */
  placedBy: PlaybackRecord;
  lead = 0;
  leadSlope = 0;
  weight = 0;
  /** A blend space's point, or a control's target. */
  point: readonly number[] | undefined;
  pointEasing: PointEasing | undefined;
  /** It came into view with its host, and so has no weight on screen to fade from. */
  isJoining = false;
  /** A command that it predicted has been refused since the last frame. */
  wasRefused = false;
  /** Since the last frame, the picture has gone over from a prediction to the authority's answer. */
  wasAnswered = false;
  /** The record that the last frame found. */
  lastRecord: PlaybackRecord | undefined;
  readonly markers: ShownMarkers;
  readonly #handle: PresentedHandle;
  /** The host's time and the replica's that gave `place`. */
  #placedAt = 0;
  #placedNow = 0;
  #replay: LateReplay | undefined;
  #headStart: HeadStart | undefined;
  #easing: Easing | undefined;
  /** An answer has come since the last frame. */
  #isAnswered = false;

  constructor(handle: PresentedHandle, markerMaxAge: number, joinedAt: number | undefined) {
    this.#handle = handle;
    this.placedBy = handle.record;
    this.markers = new ShownMarkers(handle, markerMaxAge, joinedAt);
  }

  /** What the screen follows. */
  get record(): PlaybackRecord {
    return this.#replay?.record ?? this.#headStart?.record ?? this.#handle.record;
  }

  get isReplay(): boolean {
    return this.#replay !== undefined;
  }

  /** It follows a record of its own, of whose changes the host does not tell. */
  get isApart(): boolean {
    return this.#replay !== undefined || this.#headStart !== undefined;
  }

  /** An answer has left its fades ahead of the timeline's. */
  get isAhead(): boolean {
    return this.#headStart !== undefined || this.#easing?.isGentle === true;
  }

  /** No straight line leads on from where it is. */
  get needsPlacing(): boolean {
    return this.#replay !== undefined || this.#easing?.isGentle === true || this.at < this.#placedAt;
  }

  /** It is shown although its start is still to come. */
  get isEarly(): boolean {
    return this.#headStart?.isEarly === true && this.#handle.record.phase === "scheduled";
  }

  /** Takes the host's time for a new frame. */
  setTime(at: number): void {
    // A late pause puts the host's clock back, and so does a restore from an older save.
    if (at < this.at) this.#replay?.shift(at - this.at);
    if (at < this.at - CLOCK_STEP) this.#headStart = undefined;
    this.at = at;
  }

  /** Its layers had followed their course up to `at` when news changed the host's clock. */
  hadReached(at: number): void {
    this.#placedAt = Math.max(this.#placedAt, at);
  }

  /** Runs a replay or a head start on, and returns to the handle's record when its time is up. */
  follow(siblings: Siblings, isShown: boolean, now: number): void {
    if (this.#replay) this.#followReplay(this.#replay, siblings, isShown, now);
    if (this.#headStart) this.#followHeadStart(this.#headStart, siblings, now);
  }

  /** Shows it once from its start. `weight` is the last that it aimed at. */
  startReplay(weight: number, siblings: Siblings, now: number): void {
    this.#replay = new LateReplay(this.#handle.record, weight, this.at);
    this.#followReplay(this.#replay, siblings, false, now);
    this.markers.restart(this.record);
  }

  withdrawReplay(fade: number | undefined, at: number): void {
    this.#replay?.withdraw(fade, at);
  }

  /** News has replaced `before` by `after`, under a playback that has been shown. */
  correct(before: Moment, after: Moment, kind: NewsKind, now: number): void {
    if (this.#replay) return;
    this.#isAnswered ||= kind !== "news";
    // Its track must know of the answer even if this playback is over, and is not moved again.
    this.wasAnswered ||= kind !== "news";
    if (this.#headStart) return;
    if (HeadStart.isNeeded(before.record, after.record, kind, before.at)) {
      this.#headStart = new HeadStart(before.record, after.record, after.at);
    } else {
      // What had left the timeline has been running on, by the record that last placed it.
      const returns = before.record.phase === "done" && !hasEnded(before.record) && after.record.phase !== "done";
      this.#ease(returns ? { record: this.placedBy, at: before.at } : before, after, kind !== "news", now);
    }
  }

  /** Moves to the instant `at` of the host's clock, which was `ago` before `now`, and emits the markers on the way. */
  moveTo(record: PlaybackRecord, at: number, now: number, ago = 0): void {
    if (this.#isAnswered) this.#holdGround(record, at, now - ago);
    this.wasAnswered ||= this.#isAnswered;
    this.#isAnswered = false;
    this.placedBy = record;
    const lead = this.#leadAt(record, at, now - ago);
    this.lead = lead;
    this.leadSlope = this.#easing?.slopeUnder(record) ?? 0;
    this.#placedAt = at;
    this.#placedNow = now - ago;
    const rate = nominalRate(record);
    placeAt(record, at, this.place, lead);
    this.weight = this.#weightAt(record, at);
    this.#movePoint(record, at, now);
    this.markers.reach(record, this.place, at + ago, rate === 0 ? 0 : lead / rate, now);
  }

  /** The frame has dealt with what happened since the one before. */
  endFrame(): void {
    this.lastRecord = this.record;
    this.wasRefused = this.wasAnswered = false;
  }

  /** Keeps moving after it has left the timeline, for as long as it takes to leave the screen. It fires nothing. */
  runOn(now: number): void {
    const { record } = this;
    if (hasEnded(record)) this.placedBy = record;
    this.lead = hasEnded(record) ? 0 : wornOff(this.lead, this.leadSlope * (now - this.#placedNow));
    this.#placedAt = Math.max(this.#placedAt, this.at);
    this.#placedNow = now;
    placeAt(this.placedBy, this.#placedAt, this.place, this.lead);
    this.#movePoint(record, this.at, now);
  }

  /** Where it is on screen, as clip time from the start of cycle 0. */
  positionAt(at: number, now: number, record = this.record): number {
    return positionOf(record, placeAt(record, at, undefined, this.#leadAt(record, at, now)));
  }

  #movePoint(record: PlaybackRecord, at: number, now: number): void {
    if (now >= (this.pointEasing?.endsAt ?? Infinity)) this.pointEasing = undefined;
    const ramp = pointRampOf(record);
    this.point = ramp && easedPoint(ramp, at, this.pointEasing, now);
  }

  #ease(before: Moment, after: Moment, isAnswer: boolean, now: number): void {
    this.#easing ??= new Easing();
    this.#easing.update(before.record, before.at, now);
    this.#easing.correct(before, after, isAnswer);
    this.pointEasing = easePoint(this.pointEasing, before, after, now);
  }

  /** An answer that starts a play later must not take its fade-in back either. */
  #weightAt(record: PlaybackRecord, at: number): number {
    const rate = nominalRate(record);
    const easing = this.#easing;
    return weightAt(
      record,
      easing?.isGentle && record.phase === "playing" && rate !== 0 ? at + easing.lead / rate : at,
    );
  }

  /** However many corrections came since the last frame, an answer among them leaves the picture no further back. */
  #holdGround(record: PlaybackRecord, at: number, now: number): void {
    const gap = positionOf(record, this.place) - this.positionAt(at, now, record);
    if (record.leg.index !== this.placedBy.leg.index || !(gap * rateOf(record) > 0)) return;
    this.#easing ??= new Easing();
    this.#easing.update(record, at, now);
    this.#easing.lengthen(gap, record);
  }

  #leadAt(record: PlaybackRecord, at: number, now: number): number {
    this.#easing?.update(record, at, now);
    const lead = this.#easing?.lead ?? 0;
    if (lead === 0) this.#easing = undefined;
    const isAhead = record.backwards ? lead < 0 : lead > 0;
    return record.phase === "done" || (isAhead && hasEnded(record)) ? 0 : lead;
  }

  #followHeadStart(headStart: HeadStart, siblings: Siblings, now: number): void {
    const { at } = this;
    const { record, owner, track } = this.#handle;
    // On a paused host the authority's record would never catch up.
    const runs = owner.clock.frozenAt === undefined;
    if (headStart.follow(record, at, siblings.hasEarlyOn(track)) && runs) return;
    this.#headStart = undefined;
    this.#isAnswered = true;
    const [before, after] = [headStart.record, record].map((each) => ({ record: each, at }));
    if (headStart.isEarly && runs) this.correct(before, after, "answer", now);
    else this.#ease(before, after, true, now);
  }

  #followReplay(replay: LateReplay, siblings: Siblings, isShown: boolean, now: number): void {
    const { record } = this.#handle;
    const successor = siblings.successorOf(this.#handle);
    if (successor || record.withdrawn) replay.withdraw(successor?.intent.fadeIn, this.at);
    if (replay.follow(record, this.at)) return;
    if (isShown) this.moveTo(replay.record, this.at, now);
    this.#replay = undefined;
    this.markers.restart(record, record.phase === "holding" ? placeAt(record, this.at) : undefined);
  }
}
