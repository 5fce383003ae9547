import { clamp } from "../../base/numbers.ts";
import type { PlaybackRecord } from "../../playback/record.ts";
import { positionAt, rateOf } from "../../playback/timeline.ts";
import { LONGEST_HEAD_START } from "./head-start.ts";

/** In real seconds. */
const LARGEST_EASED = 0.25;
const LONGEST_EASE = 0.5;
const SHORTEST_EASE = 0.1;
/** Of clip time: what the wire's rounding can give. */
const ROUNDING = 1e-4;

/** A record at one instant of its host's clock. */
export interface Moment {
  readonly record: PlaybackRecord;
  readonly at: number;
}

/** How far the shown position is from the timeline's after late news, on its way to 0. */
export class Easing {
  /** Clip time to add to the logical position. */
  lead = 0;
  /** It began with the answer to an own command, and slows the picture to half speed at most. */
  isGentle = false;
  /** The steepest that it may be. */
  #slope = 0;
  /** The record's count of seeks. One more ends the easing, since a seek jumps. */
  #seeks = 0;
  #updatedAt = 0;
  /** The timeline has not reached the record's anchor yet. */
  #waits = false;

  update(record: PlaybackRecord, at: number, now: number): void {
    // Before its start and after its end the timeline stands, and losing the lead then would be a step back.
    const sinceStart = this.#waits ? at - record.anchor : Infinity;
    const sinceEnd = Math.max(0, at - (record.doneAt ?? at));
    const elapsed = Math.max(0, Math.min(now - this.#updatedAt, sinceStart) - sinceEnd);
    this.#updatedAt = Math.max(this.#updatedAt, now);
    this.#waits = waitsAt(record, at);
    if (record.leg.seeks !== this.#seeks) this.lead = 0;
    if (this.lead !== 0) this.lead = wornOff(this.lead, this.slopeUnder(record) * elapsed);
  }

  /** Clip time that the lead loses in a real second, as of the last update. */
  slopeUnder(record: PlaybackRecord): number {
    if (this.#waits) return 0;
    const rate = rateOf(record);
    const mustNotTurn = this.lead * rate > 0 && Math.abs(record.speed) >= 0.5;
    return mustNotTurn ? Math.min(this.#slope, Math.abs(rate) / (this.isGentle ? 2 : 1)) : this.#slope;
  }

  /** News has replaced `before` by `after`. The picture stays where it is, unless that is too far off. Update first. */
  correct(before: Moment, after: Moment, isAnswer: boolean): void {
    const { record } = after;
    this.#seeks = record.leg.seeks;
    this.#waits = waitsAt(record, after.at);
    if (before.record.leg.seeks !== record.leg.seeks) {
      this.lead = 0;
      return;
    }
    const change = positionAt(before.record, before.at) - positionAt(record, after.at);
    const wasEasing = this.lead !== 0;
    this.lead += change;
    if (change === 0 || (wasEasing && Math.abs(change) < ROUNDING)) return;

    const rate = record.phase === "scheduled" ? record.speed : rateOf(record);
    const isAhead = record.backwards ? this.lead < 0 : this.lead > 0;
    const perSecond = realRate(Math.abs(rateOf(before.record)), Math.abs(rate), record.blend?.pace || 1);
    const isLarge = (distance: number) => Math.abs(distance) > LARGEST_EASED * perSecond + ROUNDING;
    const isOfAnswer = isAnswer || (wasEasing && this.isGentle && !isLarge(change));
    this.isGentle = isAhead && isOfAnswer && mayBeOfDelay(this.lead, before.record);
    if (!this.isGentle && isLarge(this.lead)) this.lead = 0;
    const distance = Math.abs(this.lead);
    this.#slope = distance / clamp((4 * distance) / perSecond, SHORTEST_EASE, LONGEST_EASE);
    if (this.isGentle && rate !== 0) this.#slope = Math.min(this.#slope, Math.abs(rate) / 2);
  }

  /** Adds to the lead, which is then lost at half speed. */
  lengthen(distance: number, record: PlaybackRecord): void {
    if (!mayBeOfDelay(this.lead + distance, record)) return;
    this.lead += distance;
    this.isGentle = true;
    this.#seeks = record.leg.seeks;
    this.#slope = Math.abs(rateOf(record)) / 2;
  }
}

/** `lead`, nearer to 0 by `loss`. */
export function wornOff(lead: number, loss: number): number {
  return Math.sign(lead) * Math.max(0, Math.abs(lead) - loss);
}

/** A longer lead comes of other news that came with the answer, and would take too long to lose. */
function mayBeOfDelay(lead: number, record: PlaybackRecord): boolean {
  return Math.abs(lead) <= LONGEST_HEAD_START * Math.max(1, Math.abs(record.speed)) * (record.blend?.pace || 1);
}

function waitsAt(record: PlaybackRecord, at: number): boolean {
  return record.phase === "scheduled" || at < record.anchor;
}

/**
 * Clip time in a real second, for judging the size of a correction. `unit` is the rate at speed 1.
 * From half speed up it is never so high that a correction which counts as small could turn the picture back.
 */
function realRate(before: number, after: number, unit: number): number {
  return Math.max(after, after >= unit / 2 ? Math.min(unit, before) : before) || unit;
}
