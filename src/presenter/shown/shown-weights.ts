import { NONE } from "../../playback/record.ts";
import { weightAt } from "../../playback/timeline.ts";
import type { Layer } from "../../playback/types.ts";
import { CatchUp, cutIn, LONGEST_CATCH_UP, unshownWeight, wasCut } from "./catch-up.ts";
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
  #isBalancing = false;

  get isActive(): boolean {
    return this.#catchUps.length > 0 || this.#lastFrame !== undefined || this.#isBalancing;
  }

  clear(): void {
    this.#catchUps = NONE;
    this.#lastFrame = undefined;
  }

  /** Each member comes with its timeline's weight, or 0 if it is not showing, and leaves with the one to show. */
  apply(members: readonly Member[], frame: WeighingFrame): void {
    const { shown, now, frozenTracks } = frame;
    const isTakenOver = (member: Member) => member.status === "showing" || frozenTracks?.has(member.handle.track);
    const lastFrame = this.#lastFrame ?? LastFrame.after(members, shown, now);
    this.#lastFrame = lastFrame && ![...lastFrame.weights.keys()].some(isTakenOver) ? lastFrame : undefined;
    if (!frame.isContinuous) this.#catchUps = NONE;
    this.#isBalancing = members.length > 1 && members.some(({ timeline }) => timeline.isAhead);
    if (this.#catchUps.length > 0 || this.#isBalancing || members.some(needsCatchUp)) this.#weighTracks(members, frame);
    if (!this.#lastFrame?.apply(members, now)) this.#lastFrame = undefined;
    for (const { timeline } of members) timeline.endFrame();
  }

  #weighTracks(members: readonly Member[], frame: WeighingFrame): void {
    const running: CatchUp[] = [];
    let left = members.filter((member) => !this.#lastFrame?.weights.has(member));
    while (left.length > 0) {
      const [{ handle }] = left;
      const track = left.filter(
        (member) => member.handle.owner === handle.owner && member.handle.track === handle.track,
      );
      left = left.filter((member) => !track.includes(member));
      if (frame.frozenTracks?.has(handle.track)) continue;
      if (this.#isBalancing) balance(track);
      const catchUp = frame.isContinuous ? this.#catchUpOf(track, frame) : undefined;
      if (catchUp?.apply(track, frame.now)) running.push(catchUp);
    }
    this.#catchUps = running;
  }

  /** The one that is under way, or a new one from what is on screen, or none. */
  #catchUpOf(track: readonly Member[], { shown, lateFadeIn, now }: WeighingFrame): CatchUp | undefined {
    const isRefusal = track.some(({ timeline }) => timeline.wasRefused);
    if (track.some((member) => cutIn(member) && (!isRefusal || member.status === "showing"))) return undefined;
    const cut = track.filter((member) => wasCut(member) && !isRefusal);
    const late = track.filter((member) => member.timeline.hasJumped && !cut.includes(member));
    const unshown = track.filter((member) => unshownWeight(member) > 0);
    const start = (over: number) =>
      new CatchUp(track[0], new Map(track.map((member) => [member, weightIn(shown, member)])), now, over);
    let catchUp = this.#catchUps.find((each) => each.covers(track[0]));
    if (isRefusal || late.length > 0) {
      const shortestFade = Math.min(...late.map(({ record }) => record.weight.over || Infinity));
      catchUp = start(isRefusal || shortestFade === Infinity ? lateFadeIn : shortestFade);
    } else if (!catchUp && unshown.length > 0) {
      // Two plays in one frame leave no jump to hide: what is on screen only has to stay.
      catchUp = start(unshown.some(({ timeline }) => timeline.lastRecord?.phase === "stopping") ? LONGEST_CATCH_UP : 0);
    }
    for (const member of cut) catchUp?.exempt(member);
    return catchUp;
  }
}

/**
 * After an answer, some playbacks of a track run ahead of the timeline and others may not. If the timeline's weights
 * sum to 1, those that are fading out take up the difference, so that the newest is never held back.
 */
function balance(track: readonly Member[]): void {
  const sumOf = (weigh: (member: Member) => number) => track.reduce((sum, member) => sum + weigh(member), 0);
  if (Math.abs(sumOf(({ handle, timeline }) => weightAt(handle.record, timeline.at)) - 1) > 1e-3) return;
  const newest = track.findLast(({ weight }) => weight > 0);
  const outgoing = sumOf((member) => (member === newest ? 0 : member.weight));
  if (!newest || outgoing === 0) return;
  const scale = Math.max(0, 1 - newest.weight - sumOf(unshownWeight)) / outgoing;
  for (const member of track) if (member !== newest) member.weight *= scale;
}

function needsCatchUp(member: Member): boolean {
  return member.timeline.hasJumped || member.timeline.wasRefused || unshownWeight(member) > 0;
}
