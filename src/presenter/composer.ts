import { clamp } from "../base/numbers.ts";
import { partWeights, targetAt } from "../playback/timeline.ts";
import type { Shares } from "./freeze.ts";
import type { Showing } from "./showing.ts";
import { type Course, LOCAL_TIME, Slot } from "./slot.ts";

const STANDING: Course = { base: LOCAL_TIME, span: Infinity, rate: 0, weightRate: 0, loop: undefined };
/** Shared, since one layer is planned at a time. */
const course: Course = { ...STANDING };

/** Writes one host's layers for a frame, into the slots that the last frame used. */
export class Composer<Content> {
  /** Grown by `concat`, which leaves no spare room as `push` does. */
  slots: Slot<Content>[] = [];
  #count = 0;

  addFrozen(showing: Showing<Content>, shares: Shares, now: number): void {
    for (const { part, cycle, time, weight } of showing.frozen ?? []) {
      this.#add(showing, part, cycle, time, weight * shares.frozen).setCourse(now, STANDING, 0, 0, 0);
    }
  }

  /** `share` is how much of it a thawing track lets through. */
  addLive(showing: Showing<Content>, share: number, lateFadeIn: number, now: number): void {
    const { picture, record, at, lateSince } = showing;
    const lateShare = lateSince === undefined || lateFadeIn === 0 ? 1 : clamp((now - lateSince) / lateFadeIn, 0, 1);
    picture.moveTo(record, at, now);
    picture.plan(record, at, course);
    course.base = showing.handle.owner.timeBase;
    // A prediction's picture must know where it stood when the answer comes.
    if (lateShare < 1 || showing.replay || showing.handle.predicted) course.span = 0;
    const { cycle, time } = picture.place;
    const weight = picture.weight * Math.min(share, lateShare);
    const { pin } = record.intent;
    if (!picture.point) {
      this.#add(showing, 0, cycle, time, weight).setCourse(now, course, 1, 1, pin.duration);
      return;
    }
    partWeights(pin, picture.point).forEach((partShare, part) => {
      const { duration } = pin.parts[part];
      if (partShare <= 0) return;
      const slot = this.#add(showing, part, cycle, time * duration, weight * partShare);
      slot.setCourse(now, course, duration, partShare, duration);
    });
  }

  finish(): void {
    if (this.slots.length !== this.#count) this.slots.length = this.#count;
    this.#count = 0;
  }

  #add(showing: Showing<Content>, part: number, cycle: number, time: number, weight: number): Slot<Content> {
    if (this.#count === this.slots.length) this.slots = this.slots.concat(new Slot<Content>());
    const slot = this.slots[this.#count++];
    const { track, priority, additive } = showing.record.intent;
    slot.content = showing.holding?.entries[part].resident?.content as Content;
    slot.track = track;
    slot.time = time;
    slot.weight = weight;
    slot.priority = priority;
    slot.mask = showing.record.intent.mask;
    slot.additive = additive;
    slot.playback = showing.handle;
    slot.cycle = cycle;
    slot.target = targetAt(showing.record, showing.at);
    return slot;
  }
}
