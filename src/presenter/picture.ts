import type { Edge } from "../catalog/pin.ts";
import { Cursor } from "../playback/cursor.ts";
import type { Handle, HandleOwner } from "../playback/handle.ts";
import { markerEvent } from "../playback/marker-event.ts";
import { hasEnded, isEndless, NONE, type Place, type PlaybackRecord } from "../playback/record.ts";
import {
  edgesOf,
  instantOf,
  nominalRate,
  placeAt,
  pointAt,
  positionOf,
  rateOf,
  weightAt,
} from "../playback/timeline.ts";
import { Easing, type Moment } from "./easing.ts";
import { type Course, type Loop, MARGIN } from "./slot.ts";

const MISSED_RECORDS = 16;

const everyEdge = () => true;

/** Where one playback is shown, which may differ from its timeline, and the markers that the picture has passed. */
export class Picture implements Loop {
  readonly place: Place = { cycle: 0, time: 0 };
  weight = 0;
  point: readonly number[] | undefined;
  /** False when its last frame was not shown, and so neither are the cycle boundaries since. */
  hasPose = false;
  /** An answer has come since its last frame. */
  isAnswered = false;
  #cursor: Cursor;
  readonly #handle: Handle;
  readonly #markerMaxAge: number;
  #easing: Easing | undefined;
  /** That of `place`. */
  #leg = 0;
  /** Records that it had while out of the picture, each up to its instant. Their markers may still come, late. */
  #missed: readonly Moment[] = NONE;

  /** With `joinedAt`, markers from before then are left out. */
  constructor(handle: Handle, markerMaxAge: number, joinedAt?: number) {
    const { record } = handle;
    this.#handle = handle;
    this.#markerMaxAge = markerMaxAge;
    this.#cursor = new Cursor(
      record,
      joinedAt === undefined || record.phase === "scheduled" ? undefined : placeAt(record, joinedAt),
    );
  }

  correct(before: Moment, after: Moment, isAnswer: boolean, now: number): void {
    if (before.record.blend?.part !== after.record.blend?.part && !this.#cursor.isPast(after.record, this.place)) {
      this.#cursor.skipTo(placeAt(before.record, before.at));
    }
    this.#easing ??= new Easing();
    this.#easing.correct(before, after, isAnswer, now);
  }

  /** The markers start over, on another timeline. */
  restart(record: PlaybackRecord, from?: Place): void {
    this.#cursor = new Cursor(record, from);
    this.#missed = NONE;
  }

  /** The record is about to be replaced, while the playback is not shown. */
  miss(moment: Moment): void {
    if (moment.record.phase !== "playing" || edgesOf(moment.record, 0).length === 0) return;
    const [oldest] = this.#missed;
    if (this.#missed.length === MISSED_RECORDS)
      this.#scan(oldest.record, placeAt(oldest.record, oldest.at), Infinity, 0);
    this.#missed = [...this.#missed.slice(1 - MISSED_RECORDS), moment];
  }

  /** Moves to the instant `at` of the host's clock, which was `ago` before `now`, and emits the markers on the way. */
  moveTo(record: PlaybackRecord, at: number, now: number, ago = 0): void {
    if (this.isAnswered) this.#holdGround(record, at, now - ago);
    this.isAnswered = false;
    this.#leg = record.leg.index;
    const lead = this.#leadAt(record, at, now - ago);
    const easing = this.#easing;
    const rate = nominalRate(record);
    const cycleBefore = this.place.cycle;
    placeAt(record, at, this.place, lead);
    // An answer that starts a play later must not take its fade-in back either.
    this.weight = weightAt(
      record,
      easing?.isGentle && record.phase === "playing" && rate !== 0 ? at + lead / rate : at,
    );
    this.point = easing ? easing.point({ record, at }, now) : record.blend && pointAt(record.blend, at);
    if (record.phase === "playing" || hasEnded(record)) {
      for (const past of this.#missed) this.#scan(past.record, placeAt(past.record, past.at), at + ago, now);
      this.#scan(record, this.place, at + ago + (rate === 0 ? 0 : lead / rate), now);
    } else if (this.hasPose && (this.place.cycle - cycleBefore) * rate > 0) {
      // It fires no markers while it fades out, but it does go round.
      const { events } = this.#handle.owner.context;
      if (events.wants("loopPresented"))
        events.push("loopPresented", { playback: this.#handle, cycle: this.place.cycle });
    }
    this.#missed = NONE;
    this.hasPose = true;
  }

  positionAt(record: PlaybackRecord, at: number, now: number): number {
    return positionOf(record, placeAt(record, at, undefined, this.#leadAt(record, at, now)));
  }

  /** Fills in how it goes on from where `moveTo` left it. */
  plan(record: PlaybackRecord, at: number, course: Course): void {
    const { weight, blend } = record;
    const runs = this.#handle.owner.clock.frozenAt === undefined;
    const rate = runs ? rateOf(record) : 0;
    const rampLeft = runs && weight.over > 0 ? weight.at + weight.over - at : 0;
    course.rate = rate;
    course.weightRate = rampLeft > 0 ? (weight.to - weight.from) / weight.over : 0;
    course.span = rampLeft > 0 ? rampLeft - MARGIN : Infinity;
    const isPlainLoop = isEndless(record) && rampLeft <= 0 && edgesOf(record, 0).length === 0;
    course.loop = rate !== 0 && isPlainLoop ? this : undefined;
    if (rate !== 0) {
      const next = record.phase === "playing" ? this.#cursor.nextPlace(record, everyEdge) : undefined;
      const edge = next?.cycle === this.place.cycle ? next.time : rate > 0 ? record.intent.pin.duration : 0;
      course.span = Math.min(course.span, (edge - this.place.time) / rate - MARGIN);
    }
    const blendMoves = blend !== undefined && blend.over > 0 && at < blend.at + blend.over;
    if (this.#easing || (runs && (blendMoves || at < record.anchor || rampLeft > weight.over + MARGIN)))
      course.span = 0;
  }

  enter(cycle: number): boolean {
    if (this.#handle.owner.context.events.wants("loopPresented")) return false;
    this.place.cycle = this.#cursor.cycle = cycle;
    this.#cursor.time = this.#handle.record.backwards ? this.#handle.record.intent.pin.duration : 0;
    return true;
  }

  /** However many corrections came since the last frame, an answer among them leaves the picture no further back. */
  #holdGround(record: PlaybackRecord, at: number, now: number): void {
    const gap = positionOf(record, this.place) - this.positionAt(record, at, now);
    if (record.leg.index !== this.#leg || !(gap * rateOf(record) > 0)) return;
    this.#easing ??= new Easing();
    this.#easing.update(record, at, now);
    this.#easing.lengthen(gap, record);
  }

  #leadAt(record: PlaybackRecord, at: number, now: number): number {
    this.#easing?.update(record, at, now);
    if (this.#easing?.isOver) this.#easing = undefined;
    const lead = this.#easing?.lead ?? 0;
    const isAhead = record.backwards ? lead < 0 : lead > 0;
    return record.phase === "done" || (isAhead && hasEnded(record)) ? 0 : lead;
  }

  /** `shownAt` is the instant of the timeline that is shown at `now`. */
  #scan(record: PlaybackRecord, place: Place, shownAt: number, now: number): void {
    const cursor = this.#cursor;
    const { owner } = this.#handle;
    const { events } = owner.context;
    cursor.follow(record);
    cursor.returnFromAfar(record, place);
    cursor.skipOlder(record, place, this.#markerMaxAge);
    cursor.moveTo(record, place, (cycle: number, edge?: Edge) => {
      if (!events.wants(edge ? "marker" : "loopPresented") || edge?.isFarEnd) return;
      const time = edge?.time ?? (record.backwards ? record.intent.pin.duration : 0);
      const age = Math.max(0, shownAt - instantOf(record, cycle, time));
      if (age > this.#markerMaxAge) return;
      if (!edge) {
        if (this.hasPose) events.push("loopPresented", { playback: this.#handle, cycle });
      } else if (!comesFromTimeline(edge, owner)) {
        events.push("marker", markerEvent(this.#handle, edge.placed, cycle, now - age, false));
      }
    });
  }
}

function comesFromTimeline({ placed: { marker } }: Edge, owner: HandleOwner): boolean {
  return marker.kind === "gameplay" ? owner.authoritative : marker.kind === "claim" && owner.makesClaims;
}
