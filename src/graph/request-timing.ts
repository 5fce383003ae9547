import { quote } from "../base/errors.ts";
import type { CommandRequest, TimeSpan } from "../index.ts";
import { isOpenToClients } from "./clips.ts";
import type { Condition, Definition, GraphTrack, GraphTransition } from "./definition.ts";
import { leaves } from "./definition.ts";
import { type Stay, type Timeline, timelineOf } from "./timeline.ts";

/** For the error of a client's clock, in seconds. */
const SLACK = 0.1;
/** More of it in and after a blend space that the owner steers, whose moves come here merged, and may come late. */
const STEERING_SLACK = 0.4;
/** A request that took longer than this many seconds to arrive is judged as if it had taken this long. */
const LONGEST_DELAY = 2;

/** Why a request cannot be allowed now. */
interface Objection {
  readonly objection: string;
  /** It is too soon to tell, until this instant. */
  readonly mayComeBy?: number;
  /** The transition leads out of another state, so any other objection says more. */
  readonly isOtherSource?: boolean;
}

/** From when something holds on the authority, or why it does not. */
export type Finding = { readonly from: number } | Objection;

/**
 * Answers, for one request, whether its sender can have seen what a transition needs, and from when the authority's
 * own timeline has it. Instants are on the host's clock.
 */
export class RequestTiming {
  readonly #definition: Definition;
  readonly #request: CommandRequest;
  readonly #now: number;
  /** What was over before this instant does not count. */
  readonly #since: number;
  readonly #timelines = new Map<GraphTrack, Timeline>();

  constructor(definition: Definition, request: CommandRequest) {
    this.#definition = definition;
    this.#request = request;
    this.#now = request.host.now();
    const { overtaken, givenAt } = request;
    this.#since = overtaken ? this.#now : Math.min(this.#now, Math.max(givenAt, this.#now - LONGEST_DELAY)) - SLACK;
  }

  timeline(track: GraphTrack): Timeline {
    const timeline = this.#timelines.get(track) ?? timelineOf(track, this.#request);
    this.#timelines.set(track, timeline);
    return timeline;
  }

  /** Whether something at that instant was recent enough for the sender to have acted on it. */
  isRecent(instant: number): boolean {
    return instant >= this.#since;
  }

  /** The earliest instant at which the transition can be taken out of a state for which `accepts` holds. */
  whenOpen(track: GraphTrack, transition: GraphTransition, accepts: (state: string | null) => boolean): Finding {
    const { during } = transition;
    const isSource = (state: string | null) => leaves(transition, state) && accepts(state);
    const findings = [
      this.#whenIn(track, isSource, during, (state) =>
        during !== undefined && isSource(state)
          ? { objection: `the window ${quote(during)} of ${nameOf(state)} is not open` }
          : { objection: `no transition leads there from ${nameOf(state)}`, isOtherSource: true },
      ),
      ...transition.conditions.map((condition) => this.#whenMet(condition)),
    ];
    const objections = findings.filter((finding) => "objection" in finding);
    const from = Math.max(...findings.map((finding) => ("from" in finding ? finding.from : Infinity)));
    return objections.find(({ mayComeBy }) => mayComeBy === undefined) ?? objections[0] ?? { from };
  }

  /** The latest instant of the track's timeline that the sender can have seen when it gave the command. */
  horizon(track: GraphTrack): number {
    return Math.max(this.#request.givenAt + this.timeline(track).lateBy, this.#since) + SLACK;
  }

  #whenMet({ track, states }: Condition): Finding {
    const objection = (state: string | null) => ({
      objection: `track ${quote(track)} must be ${states.map(placeOf).join(" or ")}, and is ${placeOf(state)}`,
    });
    const other = this.#definition.get(track) as GraphTrack;
    return this.#whenIn(other, (state) => states.includes(state), undefined, objection);
  }

  #whenIn(
    track: GraphTrack,
    fits: (state: string | null) => boolean,
    window: string | undefined,
    objection: (state: string | null) => Objection,
  ): Finding {
    const { stays } = this.timeline(track);
    const horizon = this.horizon(track);
    let mayComeBy: number | undefined;
    let slackAtStart = 0;
    for (const stay of stays) {
      const slackWithin = stay.isSteered ? STEERING_SLACK : slackAtStart;
      // The sender knew of its own last command at once, however late that took effect here.
      const startSeenBy = stay === stays[0] ? Infinity : horizon + slackAtStart;
      const seenBy = window === undefined ? startSeenBy : horizon + slackWithin;
      slackAtStart = slackWithin;
      if (!fits(stay.state) || this.#wasLeftBehind(track, stay)) continue;
      const spans: readonly TimeSpan[] = window === undefined ? [stay] : (stay.play?.windows(window) ?? []);
      const span = spans.find(
        ({ from, until }) => from <= Math.min(seenBy, this.#now) && this.isRecent(until + slackWithin),
      );
      if (span) return { from: span.from };
      if (stay.until === Infinity && seenBy > this.#now) mayComeBy = Math.min(seenBy, horizon + slackWithin);
    }
    const judged = stays.findLast(({ from }) => from <= Math.min(horizon, this.#now)) ?? stays[0];
    const isTooSoon = mayComeBy !== undefined && mayComeBy > this.#now;
    return { ...objection(judged.state), mayComeBy: isTooSoon ? mayComeBy : undefined };
  }

  /** Whether the client has since entered a state, on another track, that it could only enter once this stay was over. */
  #wasLeftBehind(track: GraphTrack, { state, until, play }: Stay): boolean {
    if (until === Infinity || !play) return false;
    return [...this.#definition.values()].some((other) => {
      const [entered] = this.timeline(other).stays;
      const isLater = entered.play?.byClient && entered.play.playback.key > play.playback.key && entered.from >= until;
      if (other === track || !isLater || entered.play.command !== "play") return false;
      const ways = [other.start ?? [], other.transitions]
        .flat()
        .filter((each) => each.to === entered.state && isOpenToClients(other, each, this.#request.host.catalog));
      const excludes = (condition: Condition) => condition.track === track.name && !condition.states.includes(state);
      return ways.length > 0 && ways.every(({ conditions }) => conditions.some(excludes));
    });
  }
}

function nameOf(state: string | null): string {
  return state === null ? "the empty track" : quote(state);
}

function placeOf(state: string | null): string {
  return state === null ? "empty" : `in ${quote(state)}`;
}
