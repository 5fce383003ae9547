import { clamp } from "../../base/numbers.ts";
import { isActive } from "../../playback/record.ts";
import type { Layer } from "../../playback/types.ts";
import type { FrozenCopy, Member } from "./member.ts";
import { weightIn } from "./member.ts";
import { cutsIn, isPlainCrossfade, newestOf, steepestRamp, timelineSum, unshownWeight, wasCut } from "./track-facts.ts";

/** A late fade meets the timeline within its own length, or this. */
const LONGEST_CATCH_UP = 0.25;
/** A weight that nobody would see. Dropping fainter layers bounds their number. */
const FAINTEST = 1e-3;
/** How much faster than its ramps a weight may move, since a frame's time and the host's differ a little. */
const SLOPE_SLACK = 1.1;

/** What a frame's weights depend on besides the playbacks. */
export interface WeighingFrame {
  /** The last frame's layers. */
  readonly shown: readonly Layer<unknown>[];
  /** Since the last frame. Infinity when that is not on screen any more, so that no jump from it could be seen. */
  readonly seconds: number;
  readonly lateFadeIn: number;
  readonly now: number;
}

/** A playback's moving layers, or a frozen copy of them. */
interface Source {
  readonly member: Member;
  readonly copy: FrozenCopy | undefined;
  /** On screen. */
  weight: number;
  /** What it would have with nothing to smooth: in this frame, and in the one before. */
  goal: number;
  lastGoal: number;
  /** On screen when the catch-up began. */
  from: number;
}

/**
 * The weights that one track shows. Each frame has goals: the timeline's weights, with what is on screen standing in
 * for playbacks that cannot be shown. If a goal moves faster than the track's own ramps, and no command asked for a cut,
 * a catch-up takes the weights from the screen to the goals along a line. Mixing two sets of weights keeps their sum.
 * Since it looks only at the result, it hides late news, a refusal and a late download alike.
 */
export class TrackMix {
  /** Only a catch-up is under way, and the layers follow it by themselves until the next change. */
  isOnCourse = false;
  readonly #owner: Member["handle"]["owner"];
  readonly #track: string;
  #sources: Source[] = [];
  /** The catch-up. */
  #since = 0;
  #over = 0;
  /** The newest playback waits for content, and frozen copies stand in for the whole track. */
  #isFrozen = false;
  /** An answer has moved a fade later than it was shown, and the weights wait for the timeline's. */
  #isWaiting = false;

  constructor({ handle }: Member) {
    this.#owner = handle.owner;
    this.#track = handle.track;
  }

  /** A local play on a networked host shares the name of a track, but takes no part in its crossfades. */
  covers({ handle }: Member): boolean {
    return handle.owner === this.#owner && handle.track === this.#track;
  }

  /** Sets the weights of the track's playbacks. False when they are the timeline's, and it is no longer needed. */
  update(track: readonly Member[], frame: WeighingFrame): boolean {
    const newest = newestOf(track);
    const wasFrozen = this.#isFrozen;
    if (this.isOnCourse) this.#resume(frame);
    this.#takeMembers(track, frame.shown);
    this.#isFrozen = newest?.status === "loading" && (wasFrozen || this.#freeze(track, frame.shown));
    if (this.#isFrozen) return true;

    const endsWait =
      track.some(({ status, hasWaited, wasShown }) => status === "showing" && hasWaited && !wasShown) ||
      (wasFrozen && newest?.status !== "showing");
    const isRefusal = track.some(({ timeline }) => timeline.wasRefused);
    const lastSum = this.#sum(({ weight }) => weight);
    for (const source of this.#sources) {
      source.lastGoal = source.goal;
      source.goal = !source.copy && source.member.status === "showing" ? source.member.enterFrame(frame.now) : 0;
    }
    const cuts = !endsWait && newest !== undefined && newest.status !== "loading" && cutsIn(newest);
    for (const source of this.#sources) {
      if (cuts || (!isRefusal && wasCut(source.member))) source.weight = source.lastGoal = source.from = source.goal;
    }
    // On a paused host, a weight that is ahead of the timeline's would stay so.
    const runs = this.#owner.clock.frozenAt === undefined;
    const isAlone = this.#sources.every(({ member, weight }) => member === newest || weight === 0);
    const staysAhead = !runs && isAlone && timelineSum(track) < 1 - FAINTEST;
    const isWhole = Math.abs(lastSum - 1) < FAINTEST && isPlainCrossfade(track, newest) && !staysAhead;
    const hasStandIns = (!cuts || isWhole) && this.#fillIn(track, newest, isWhole);
    const mayWait = runs && (this.#isWaiting || track.some(({ timeline }) => timeline.wasAnswered));
    this.#isWaiting = mayWait && !cuts && !isRefusal && !endsWait && this.#keepFadesGoing(newest, isWhole);
    if (cuts) this.#over = 0;
    else if (endsWait || isRefusal) this.#startCatchUp(frame.now, frame.lateFadeIn);
    else this.#catchUpWithJumps(track, frame);
    const isCatchingUp = this.#mix(frame.now);
    if (hasStandIns || this.#isWaiting || track.some(({ timeline }) => timeline.isAhead)) return true;
    if (isCatchingUp && !this.#sources.some(({ copy }) => copy)) this.#leaveToLayers();
    return isCatchingUp;
  }

  #leaveToLayers(): void {
    this.isOnCourse = true;
    for (const { member, from } of this.#sources) member.catchUp = { from, since: this.#since, over: this.#over };
  }

  /** Reads from the layers how far they have taken the catch-up. */
  #resume({ shown, now, seconds }: WeighingFrame): void {
    const progress = this.#progressAt(now - seconds);
    this.isOnCourse = false;
    for (const source of this.#sources) {
      source.weight = weightIn(shown, source.member);
      if (progress > FAINTEST) source.goal = Math.max(0, source.from + (source.weight - source.from) / progress);
    }
  }

  #progressAt(now: number): number {
    return this.#over > 0 ? clamp((now - this.#since) / this.#over, 0, 1) : 1;
  }

  #takeMembers(track: readonly Member[], shown: readonly Layer<unknown>[]): void {
    const sources = this.#sources.filter(({ member }) => track.includes(member));
    for (const member of track) {
      if (!sources.some((source) => source.member === member)) sources.push(sourceOf(member, weightIn(shown, member)));
    }
    this.#sources = sources;
  }

  /** Replaces all that is on screen by frozen copies. False when there is nothing. */
  #freeze(track: readonly Member[], shown: readonly Layer<unknown>[]): boolean {
    const copies = track.map((member) => frozenCopyOf(member, shown));
    if (!copies.some(Boolean)) return false;
    this.#over = 0;
    this.#sources = track.flatMap((member, i) => {
      const copy = copies[i];
      member.frozen = copy;
      return copy ? [sourceOf(member, copy.weight, copy), sourceOf(member, 0)] : sourceOf(member, 0);
    });
    return true;
  }

  /** Lets the outgoing sources make up what the track's goals lack or have too much. True if they had to. */
  #fillIn(track: readonly Member[], newest: Member | undefined, isWhole: boolean): boolean {
    const unshown = track.reduce((sum, member) => sum + unshownWeight(member), 0);
    const lack = isWhole ? 1 - this.#sum(({ goal }) => goal) : unshown;
    if (Math.abs(lack) < 1e-6) return false;
    const isOutgoing = ({ member, copy }: Source) => copy !== undefined || member !== newest;
    // Only what is on screen may stand in, since a playback that has left the picture must not come back.
    const claimOf = (source: Source) => (!isOutgoing(source) ? 0 : lack < 0 ? source.goal : source.weight);
    const claims = this.#sum(claimOf);
    const shares = this.#sources.map((source) =>
      claims > 0 ? claimOf(source) / claims : Number(isWhole && !isOutgoing(source)),
    );
    this.#sources.forEach((source, i) => {
      source.goal = Math.max(0, source.goal + lack * shares[i]);
    });
    return claims > 0 || isWhole;
  }

  /** Keeps a fade-out from rising again, and a fade-in from falling back. True if either would have. */
  #keepFadesGoing(newest: Member | undefined, isWhole: boolean): boolean {
    let heldBack = 0;
    let incoming: Source | undefined;
    for (const source of this.#sources) {
      const { member, copy, goal, lastGoal } = source;
      if (!copy && member === newest && isActive(member.record)) incoming = source;
      else if (member.wasShown && !isActive(member.record) && goal > lastGoal) {
        heldBack += goal - lastGoal;
        source.goal = lastGoal;
      }
    }
    if (incoming?.member.status === "showing") {
      const { from, to } = incoming.member.record.weight;
      const gain = isWhole ? heldBack : to > from ? Math.max(0, Math.min(to, incoming.lastGoal) - incoming.goal) : 0;
      incoming.goal += gain;
      heldBack += gain;
    }
    return heldBack > 1e-6;
  }

  #catchUpWithJumps(track: readonly Member[], { seconds, lateFadeIn, now }: WeighingFrame): void {
    if (seconds === Infinity) return;
    const allowed = steepestRamp(track, seconds) * seconds * SLOPE_SLACK + FAINTEST;
    let fade: number | undefined;
    for (const { goal, lastGoal, member } of this.#sources) {
      if (Math.abs(goal - lastGoal) > allowed) fade = Math.min(fade ?? Infinity, member.record.weight.over || Infinity);
    }
    // From the last frame on, so that news on every frame cannot hold the weights still.
    if (fade !== undefined)
      this.#startCatchUp(now - seconds, fade === Infinity ? lateFadeIn : Math.min(fade, LONGEST_CATCH_UP));
  }

  #startCatchUp(since: number, over: number): void {
    this.#since = since;
    this.#over = over;
    for (const source of this.#sources) source.from = source.weight;
  }

  /** Hands each source's weight to its playback. True while the catch-up lasts. */
  #mix(now: number): boolean {
    const progress = this.#progressAt(now);
    for (const source of this.#sources) {
      const { member, copy, from, goal } = source;
      const weight = from * (1 - progress) + goal * progress;
      const isLeaving = copy !== undefined || member.status !== "showing";
      source.weight = isLeaving && weight < FAINTEST ? 0 : weight;
      // What has left the picture stays out of it.
      if (isLeaving && source.weight === 0) source.from = 0;
      if (!copy) member.weight = source.weight;
      else if (source.weight > 0) copy.weight = source.weight;
      else member.frozen = undefined;
    }
    this.#sources = this.#sources.filter(({ copy, weight }) => !copy || weight > 0);
    return progress < 1;
  }

  #sum(measure: (source: Source) => number): number {
    let sum = 0;
    for (const source of this.#sources) sum += measure(source);
    return sum;
  }
}

function sourceOf(member: Member, weight: number, copy?: FrozenCopy): Source {
  return { member, copy, weight, goal: weight, lastGoal: weight, from: 0 };
}

function frozenCopyOf(member: Member, shown: readonly Layer<unknown>[]): FrozenCopy | undefined {
  const own = shown.filter((layer) => layer.playback === member.handle);
  const visible = own.filter(({ weight }) => weight >= FAINTEST);
  // A replay goes on after the wait, and a done playback that has once left the picture must not come back.
  const kept = visible.length === 0 && member.timeline.isReplay ? own.slice(-1) : visible;
  const weight = weightIn(kept, member);
  const layers = kept.map((layer) => {
    const { content, cycle = 0, time, target } = layer;
    return { part: member.partOf(content), cycle, time, share: weight > 0 ? layer.weight / weight : 1, target };
  });
  return kept.length > 0 ? { layers: layers.filter(({ part }) => part >= 0), weight } : undefined;
}
