import { NONE } from "../../playback/record.ts";
import { LastFrame } from "./last-frame.ts";
import type { Member } from "./member.ts";
import type { WeighingFrame } from "./track-mix.ts";
import { TrackMix } from "./track-mix.ts";

/** Where one host's weights on screen differ from its timeline's: on each track, and between two clips. */
export class ShownWeights {
  /** Those of the tracks that differ. */
  #mixes: readonly TrackMix[] = NONE;
  #lastFrame: LastFrame | undefined;

  /** Some weight is not the timeline's. */
  get isActive(): boolean {
    return this.#mixes.length > 0 || this.#lastFrame !== undefined;
  }

  /** Some weight follows no course, so each frame must be weighed. */
  get needsEachFrame(): boolean {
    return this.#lastFrame !== undefined || this.#mixes.some((mix) => !mix.isOnCourse);
  }

  clear(members: readonly Member[]): void {
    this.#mixes = NONE;
    this.#lastFrame = undefined;
    for (const member of members) member.frozen = member.catchUp = undefined;
  }

  /** Puts the playbacks that are showing into the frame, and gives every playback its weight. */
  weigh(members: readonly Member[], frame: WeighingFrame): void {
    const ended = this.#lastFrame ?? LastFrame.after(members, frame);
    const lastFrame = ended?.isUndone ? undefined : ended;
    let mixes: readonly TrackMix[] = NONE;
    let left = lastFrame ? members.filter((member) => !lastFrame.weights.has(member)) : members;
    for (const member of members) {
      member.weight = 0;
      member.catchUp = undefined;
    }
    while (left.length > 0) {
      const [first] = left;
      const mix = this.#mixes.find((each) => each.covers(first)) ?? new TrackMix(first);
      const track = left.filter((member) => mix.covers(member));
      left = track.length === left.length ? NONE : left.filter((member) => !mix.covers(member));
      if (mix.update(track, frame)) mixes = [...mixes, mix];
    }
    this.#mixes = mixes;
    this.#lastFrame = lastFrame?.apply(members, frame.now) ? lastFrame : undefined;
    for (const { timeline } of members) timeline.endFrame();
  }
}
