import { advance } from "../playback/advance.ts";
import { isActive, type PlaybackRecord, wasCutShort } from "../playback/record.ts";
import { nominalRate, positionAt } from "../playback/timeline.ts";

/** What is moved further than this is no matter of delay, and the picture jumps. */
export const LONGEST_HEAD_START = 1.5;

const ROUNDING = 1e-3;

/** What news is to the playback that it changes. "deferred" is an answer that moves its start to a moment from now. */
export type NewsKind = "news" | "answer" | "deferred";

/**
 * The picture had begun, or begun to fade out, when an answer moved that instant later. No easing of a position can
 * hide this, so the picture goes on by the record that it had, until the authority's has caught up.
 */
export class HeadStart {
  /** What is shown. */
  record: PlaybackRecord;
  /** Its start was moved, and not its end. */
  readonly isEarly: boolean;
  readonly #told: PlaybackRecord;
  /** On the replica's clock, which goes on when the host's stands. */
  readonly #giveUpAt: number;

  constructor(was: PlaybackRecord, is: PlaybackRecord, now: number) {
    this.record = was;
    this.isEarly = is.phase === "scheduled" || was.cause === undefined;
    this.#told = is;
    this.#giveUpAt = now + LONGEST_HEAD_START;
  }

  static isNeeded(was: PlaybackRecord, is: PlaybackRecord, kind: NewsKind, at: number): boolean {
    if (is.phase === "scheduled") return kind === "deferred" && was.phase !== "scheduled";
    if (was.cause === "superseded" && isActive(is)) return true;
    const rampsLater = is.weight.at > was.weight.at + ROUNDING;
    if (was.phase === "playing") return kind !== "news" && rampsLater && isFadingIn(was, is, at);
    const fadesLater = is.phase !== "stopping" || rampsLater;
    const isSameFade = wasCutShort(was) && wasCutShort(is) && was.weight.over === is.weight.over;
    return fadesLater && (isSameFade || (kind !== "news" && was.cause === "ended"));
  }

  /** Moves on. False once the authority's record is to be shown. `isOvertaken` says that a successor is early. */
  follow(logical: PlaybackRecord, at: number, now: number, isOvertaken: boolean): boolean {
    [this.record] = advance([this.record], at);
    const isUnchanged = logical.leg.index === this.#told.leg.index && logical.speed === this.#told.speed;
    if (logical.phase === "done" || !isUnchanged) return false;
    const runs = logical.pauses.length === 0 && now < this.#giveUpAt;
    if (this.isEarly) return runs && (logical.phase === "scheduled" || isFadingIn(this.record, logical, at));
    const behind = (positionAt(this.record, at) - positionAt(logical, at)) * nominalRate(logical);
    const isOnItsWay = runs && this.record.cause === "ended" && behind > 0;
    return logical.cause !== undefined || isOvertaken || isOnItsWay;
  }
}

/** A fade-in keeps its pace to its end, since the other half of the crossfade does, unless a command comes between. */
function isFadingIn({ weight, blend, speed, leg }: PlaybackRecord, logical: PlaybackRecord, at: number): boolean {
  const runsAlike = logical.speed === speed && logical.leg.index === leg.index && logical.pauses.length === 0;
  const aimsAlike = logical.weight.to === weight.to && logical.blend?.to.join() === blend?.to.join();
  return logical.phase === "playing" && runsAlike && aimsAlike && weight.from === 0 && at < weight.at + weight.over;
}
