import { NONE } from "../../playback/record.ts";
import type { Layer } from "../../playback/types.ts";
import { CatchUp, cutIn, unshownWeight, wasCut } from "./catch-up.ts";
import { LastFrame } from "./last-frame.ts";
import type { Member } from "./member.ts";
import { weightIn } from "./member.ts";

/** What a frame's weights depend on besides the playbacks. */
export interface WeighingFrame {
  /** The last frame's layers. */
  readonly shown: readonly Layer<unknown>[];
  /** Whether the last frame was on screen a moment ago, so that a jump from it would be seen. */
  readonly isContinuous: boolean;
  /** The tracks whose frozen layers stand in, and which so need nothing from here. */
  readonly frozenTracks: { has(track: string): boolean } | undefined;
  readonly lateFadeIn: number;
  readonly now: number;
}

/** Where one host's weights on screen differ from its timeline's: after late news, and between two clips. */
export class ShownWeights {
  #catchUps: readonly CatchUp[] = NONE;
  #lastFrame: LastFrame | undefined;
  /** Playbacks that had a predicted command refused since the last frame. */
  #refused: readonly Member[] = NONE;

  get isActive(): boolean {
    return this.#catchUps.length > 0 || this.#lastFrame !== undefined;
  }

  refused(member: Member): void {
    if (!this.#refused.includes(member)) this.#refused = [...this.#refused, member];
  }

  clear(): void {
    this.#catchUps = this.#refused = NONE;
    this.#lastFrame = undefined;
  }

  /** Each member comes with its timeline's weight, or 0 if it is not showing, and leaves with the one to show. */
  apply(members: readonly Member[], frame: WeighingFrame): void {
    const { shown, now, frozenTracks } = frame;
    const isTakenOver = (member: Member) => member.status === "showing" || frozenTracks?.has(member.handle.track);
    const lastFrame = this.#lastFrame ?? LastFrame.after(members, shown, now);
    this.#lastFrame = lastFrame && ![...lastFrame.weights.keys()].some(isTakenOver) ? lastFrame : undefined;
    if (!frame.isContinuous) this.#catchUps = NONE;
    else if (this.#catchUps.length + this.#refused.length > 0 || members.some(needsCatchUp))
      this.#catchUp(members, frame);
    if (!this.#lastFrame?.apply(members, now)) this.#lastFrame = undefined;
    this.#refused = NONE;
    for (const { timeline } of members) {
      timeline.lastRecord = timeline.record;
      timeline.hasJumped = false;
    }
  }

  #catchUp(members: readonly Member[], frame: WeighingFrame): void {
    const running: CatchUp[] = [];
    let left = members.filter((member) => !this.#lastFrame?.weights.has(member));
    while (left.length > 0) {
      const [{ handle }] = left;
      const track = left.filter(
        (member) => member.handle.owner === handle.owner && member.handle.track === handle.track,
      );
      left = left.filter((member) => !track.includes(member));
      const catchUp = frame.frozenTracks?.has(handle.track) ? undefined : this.#catchUpOf(track, frame);
      if (catchUp?.apply(track, frame.now)) running.push(catchUp);
    }
    this.#catchUps = running;
  }

  /** The one that is under way, or a new one from what is on screen, or none. */
  #catchUpOf(track: readonly Member[], { shown, lateFadeIn, now }: WeighingFrame): CatchUp | undefined {
    const isRefusal = track.some((member) => this.#refused.includes(member));
    if (track.some((member) => cutIn(member) && (!isRefusal || member.status === "showing"))) return undefined;
    const cut = track.filter((member) => wasCut(member) && !isRefusal);
    const late = track.filter((member) => member.timeline.hasJumped && !cut.includes(member));
    const fades = late.map(({ record }) => record.weight.over || Infinity);
    let catchUp = this.#catchUps.find((each) => each.covers(track[0]));
    if (isRefusal || late.length > 0 || (!catchUp && track.some((member) => unshownWeight(member) > 0))) {
      const shortest = late.length > 0 ? Math.min(...fades) : 0;
      const over = isRefusal || shortest === Infinity ? lateFadeIn : shortest;
      catchUp = new CatchUp(track[0], new Map(track.map((member) => [member, weightIn(shown, member)])), now, over);
    }
    for (const member of cut) catchUp?.exempt(member);
    return catchUp;
  }
}

function needsCatchUp(member: Member): boolean {
  return member.timeline.hasJumped || unshownWeight(member) > 0;
}
