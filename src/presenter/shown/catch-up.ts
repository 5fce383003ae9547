import { clamp } from "../../base/numbers.ts";
import { hasFadedOut, isActive } from "../../playback/record.ts";
import { weightAt } from "../../playback/timeline.ts";
import type { Member } from "./member.ts";

/** A late fade meets the timeline within its own length, or this. */
export const LONGEST_CATCH_UP = 0.25;

/**
 * Takes one track's weights from those that were on screen to the timeline's, along a line. Mixing two sets of weights
 * keeps their sum, and no weight moves faster than its own fade and the line together.
 */
export class CatchUp {
  readonly #owner: Member["handle"]["owner"];
  readonly #track: string;
  readonly #since: number;
  readonly #over: number;
  /** What was on screen when it began. These stay in the picture until it is over, even if they are done. */
  readonly #from: Map<Member, number>;
  /** Those whose weight was cut meanwhile. They show the timeline's. */
  readonly #cut = new Set<Member>();

  constructor({ handle }: Member, onScreen: Map<Member, number>, now: number, over: number) {
    this.#owner = handle.owner;
    this.#track = handle.track;
    this.#from = onScreen;
    this.#since = now;
    this.#over = Math.min(over, LONGEST_CATCH_UP);
  }

  /** A local play on a networked host shares the name of a track, but takes no part in its crossfades. */
  covers({ handle }: Member): boolean {
    return handle.owner === this.#owner && handle.track === this.#track;
  }

  exempt(member: Member): void {
    this.#from.delete(member);
    this.#cut.add(member);
  }

  /** Replaces the timeline's weights of `members`, which are its track's. False once it would change nothing. */
  apply(members: readonly Member[], now: number): boolean {
    const progress = this.#over > 0 ? clamp((now - this.#since) / this.#over, 0, 1) : 1;
    // The incoming playback inherits nothing, or its fade-in would jump.
    const claimOf = (member: Member) => (isActive(member.record) ? 0 : (this.#from.get(member) ?? 0));
    let claims = 0;
    let unshown = 0;
    for (const member of members) {
      claims += claimOf(member);
      unshown += unshownWeight(member);
    }
    for (const member of members) {
      if (this.#cut.has(member)) continue;
      const from = this.#from.get(member) ?? 0;
      const inherited = claims > 0 ? (unshown * claimOf(member)) / claims : 0;
      member.weight = from * (1 - progress) + (member.weight + inherited) * progress;
    }
    return progress < 1 || (unshown > 0 && claims > 0);
  }
}

/** The weight of one that fades out without ever being shown. What was on screen before it takes its place. */
export function unshownWeight({ status, record, timeline }: Member): number {
  const isUnshown = status === "unseen" || (status === "loading" && record.replaced);
  return isUnshown ? weightAt(record, timeline.at) : 0;
}

/** Whether a stop or a setter with no fade, or an end with none, has come since the last frame. */
export function wasCut({ record, timeline: { lastRecord } }: Member): boolean {
  if (!lastRecord || lastRecord.phase === "done") return false;
  const { weight, doneAt } = record;
  if (doneAt === undefined) return isActive(lastRecord) && weight.over === 0 && weight.to !== lastRecord.weight.to;
  return !hasFadedOut(record) && record.cause !== undefined && !record.replaced;
}

/** Whether it has taken its track since the last frame, with no fade. */
export function cutIn({ record, timeline: { lastRecord } }: Member): boolean {
  const hasJustStarted = record.phase !== "scheduled" && (lastRecord?.phase ?? "scheduled") === "scheduled";
  return hasJustStarted && !record.replaced && record.intent.fadeIn === 0;
}
