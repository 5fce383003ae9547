import type { Edge } from "../../catalog/pin.ts";
import { Cursor } from "../../playback/cursor.ts";
import type { Handle } from "../../playback/handle.ts";
import { markerEvent } from "../../playback/marker-event.ts";
import type { Place, PlaybackRecord } from "../../playback/record.ts";
import { hasEnded, hasSameMarkers, NONE, onlySteers } from "../../playback/record.ts";
import { instantOf, nominalRate, placeAt } from "../../playback/timeline.ts";
import type { Loop } from "../reused-layer.ts";
import type { Moment } from "./easing.ts";

const MISSED_RECORDS = 16;

const everyEdge = () => true;

/** Emits the markers and cycle boundaries that one playback passes on screen. They are facts about the picture. */
export class ShownMarkers implements Loop {
  /** False when its last frame was not shown, and so neither are the cycle boundaries since. */
  hasPose = false;
  readonly #handle: Handle;
  readonly #maxAge: number;
  #cursor: Cursor;
  /** The cycle of its last frame. */
  #cycle = 0;
  /** Up to this time of the cursor's cycle there is nothing to find, under this record and those that only steer it. */
  #clearUntil = 0;
  #clearFor: PlaybackRecord | undefined;
  /** Records that it had while out of the picture, each up to its instant. Their markers may still come, late. */
  #missed: readonly Moment[] = NONE;

  /** With `joinedAt`, markers from before then are left out. */
  constructor(handle: Handle, maxAge: number, joinedAt: number | undefined) {
    const { record } = handle;
    const isJoin = joinedAt !== undefined && record.phase !== "scheduled";
    this.#handle = handle;
    this.#maxAge = maxAge;
    this.#cursor = new Cursor(record, isJoin ? placeAt(record, joinedAt) : undefined);
  }

  /** The markers start over, on another timeline. */
  restart(record: PlaybackRecord, from?: Place): void {
    this.#cursor = new Cursor(record, from);
    this.#clearFor = undefined;
    this.#missed = NONE;
  }

  /** The record is about to be replaced, while the playback is not shown. */
  miss(moment: Moment): void {
    if (moment.record.phase !== "playing" || moment.record.intent.pin.markers.length === 0) return;
    const [oldest] = this.#missed;
    if (this.#missed.length === MISSED_RECORDS)
      this.#scan(oldest.record, placeAt(oldest.record, oldest.at), Infinity, 0);
    this.#missed = [...this.#missed.slice(1 - MISSED_RECORDS), moment];
  }

  /** The screen has reached `place`, which the timeline passes `ahead` seconds after `at`. `at` is shown at `now`. */
  reach(record: PlaybackRecord, place: Place, at: number, ahead: number, now: number): void {
    const { events } = this.#handle.owner.context;
    if (this.#isClear(record, place)) {
      this.#cursor.skipTo(place);
      this.#clearFor = record;
    } else if (record.phase === "playing" || hasEnded(record)) {
      for (const past of this.#missed) this.#scan(past.record, placeAt(past.record, past.at), at, now);
      this.#scan(record, place, at + ahead, now);
      this.#clearFor = this.#cursor.isPast(record, place) ? undefined : record;
      this.#clearUntil = this.#findEdge(record, place);
    } else if (this.hasPose && (place.cycle - this.#cycle) * nominalRate(record) > 0 && events.wants("loopPresented")) {
      // It fires no markers while it fades out, but it does go round.
      events.push("loopPresented", { playback: this.#handle, cycle: place.cycle });
    }
    this.#cycle = place.cycle;
    this.#missed = NONE;
    this.hasPose = true;
  }

  /** The time of the next marker in the cycle that it has reached, or else of that cycle's end. */
  nextEdge(record: PlaybackRecord, place: Place): number {
    return this.#clearFor === record ? this.#clearUntil : this.#findEdge(record, place);
  }

  enter(cycle: number): boolean {
    const { record, owner } = this.#handle;
    if (owner.context.events.wants("loopPresented")) return false;
    this.#cycle = cycle;
    this.#cursor.skipTo({ cycle, time: record.backwards ? record.intent.pin.duration : 0 });
    return true;
  }

  #findEdge(record: PlaybackRecord, place: Place): number {
    const next = record.phase === "playing" ? this.#cursor.nextPlace(record, everyEdge) : undefined;
    return next?.cycle === place.cycle ? next.time : record.backwards ? 0 : record.intent.pin.duration;
  }

  /** Most frames pass nothing, and need no scan. */
  #isClear(record: PlaybackRecord, { cycle, time }: Place): boolean {
    const cursor = this.#cursor;
    const clearFor = this.#clearFor;
    if (!clearFor || cycle !== cursor.cycle || this.#missed.length > 0) return false;
    if (!onlySteers(clearFor, record) || !hasSameMarkers(clearFor, record)) return false;
    return record.backwards
      ? time <= cursor.time && time > this.#clearUntil
      : time >= cursor.time && time < this.#clearUntil;
  }

  /** `shownAt` is the instant of the timeline that is shown at `now`. */
  #scan(record: PlaybackRecord, place: Place, shownAt: number, now: number): void {
    const cursor = this.#cursor;
    const { owner } = this.#handle;
    const { events } = owner.context;
    cursor.follow(record);
    cursor.returnFromAfar(record, place);
    cursor.skipOlder(record, place, this.#maxAge);
    cursor.moveTo(record, place, (cycle: number, edge?: Edge) => {
      if (!events.wants(edge ? "marker" : "loopPresented") || edge?.isFarEnd) return;
      const time = edge?.time ?? (record.backwards ? record.intent.pin.duration : 0);
      const age = Math.max(0, shownAt - instantOf(record, cycle, time));
      if (age > this.#maxAge) return;
      if (!edge) {
        if (this.hasPose) events.push("loopPresented", { playback: this.#handle, cycle });
      } else if (!comesFromTimeline(edge, cycle, this.#handle)) {
        events.push("marker", markerEvent(this.#handle, edge.placed, cycle, now - age, false));
      }
    });
  }
}

function comesFromTimeline({ placed }: Edge, cycle: number, { owner, scanner }: Handle): boolean {
  if (placed.marker.kind === "gameplay") return owner.authoritative;
  return placed.marker.kind === "claim" && (owner.makesClaims || scanner?.offer(placed, cycle) === false);
}
