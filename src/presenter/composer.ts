import { assert } from "../base/assert.ts";
import type { Point } from "../catalog/types.ts";
import { partWeights, shownTime, timeInPart } from "../playback/timeline.ts";
import { planCourse } from "./plan-course.ts";
import type { PlaybackPresenter } from "./playback-presenter.ts";
import type { Course } from "./reused-layer.ts";
import { LOCAL_TIME, MARGIN, ReusedLayer } from "./reused-layer.ts";
import type { FrozenCopy } from "./shown/member.ts";

const STANDING: Course = {
  base: LOCAL_TIME,
  span: Infinity,
  rate: 0,
  weight: 0,
  weightRate: 0,
  bend: undefined,
  loop: undefined,
};
/** Shared, since one layer is planned at a time. */
const course: Course = { ...STANDING };
const scratchShares: number[] = [];
const lastWeights: number[] = [];

/** Writes one host's layers for a frame, into the objects that the last frame used. */
export class Composer<Content> {
  /** Grown by `concat`, which leaves no spare capacity as `push` does. */
  layers: ReusedLayer<Content>[] = [];
  #count = 0;

  /** Moves each layer along its course. False when one of them does not reach that far: the weights then stay as they were. */
  follow(now: number): boolean {
    const { layers } = this;
    for (let i = 0; i < layers.length; i++) {
      lastWeights[i] = layers[i].weight;
      if (layers[i].follow(now)) continue;
      for (; i >= 0; i--) layers[i].weight = lastWeights[i];
      return false;
    }
    return true;
  }

  addFrozen(playback: PlaybackPresenter<Content>, { layers, weight }: FrozenCopy, now: number): void {
    for (const { part, cycle, time, share, target } of layers) {
      const layer = this.#add(playback, part, cycle, time, weight * share);
      layer.target = target;
      layer.setCourse(now, STANDING, part, 0, 0, 0);
    }
  }

  /** A layer for each of its clips that has weight, where its timeline has put it. */
  addMoving(playback: PlaybackPresenter<Content>, now: number): void {
    const { timeline, record, weight } = playback;
    const { place, point } = timeline;
    const { pin } = record.intent;
    const time = shownTime(record, place);
    planCourse(playback, now, course);
    if (!record.blend) {
      const layer = this.#add(playback, 0, place.cycle, time, weight);
      layer.target = point as Point | undefined;
      layer.setCourse(now, course, 0, 1, 1, pin.duration);
      return;
    }
    const shares = partWeights(record, point, scratchShares);
    for (let part = 0; part < pin.parts.length; part++) {
      if (shares[part] <= 0) continue;
      const { duration } = pin.parts[part];
      const layer = this.#add(playback, part, place.cycle, timeInPart(pin, part, time), weight * shares[part]);
      if (pin.shifts[part] > 0 && course.rate !== 0) {
        // A clip that `sync` has shifted comes to its own end in the middle of the cycle.
        const toEdge = ((course.rate > 0 ? 1 : 0) - layer.time / duration) / course.rate;
        course.span = Math.min(course.span, toEdge - MARGIN);
      }
      course.bend?.addPart(part);
      layer.setCourse(now, course, part, duration, shares[part], duration);
    }
  }

  finish(): void {
    while (this.layers.length > this.#count) this.layers.pop();
    this.#count = 0;
  }

  #add(
    playback: PlaybackPresenter<Content>,
    part: number,
    cycle: number,
    time: number,
    weight: number,
  ): ReusedLayer<Content> {
    if (this.#count === this.layers.length) this.layers = this.layers.concat(new ReusedLayer<Content>());
    const layer = this.layers[this.#count++];
    const { track, priority, mask, additive } = playback.record.intent;
    const resident = playback.lease?.entries[part].resident;
    assert(resident, "a playback in the picture has its content");
    layer.content = resident.content;
    layer.track = track;
    layer.time = time;
    layer.weight = weight;
    layer.priority = priority;
    layer.mask = mask;
    layer.additive = additive;
    layer.playback = playback.handle;
    layer.cycle = cycle;
    layer.target = undefined;
    return layer;
  }
}
