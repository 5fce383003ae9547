import { advance } from "../../playback/advance.ts";
import { isActive, type PlaybackRecord, wasCutShort } from "../../playback/record.ts";
import { nominalRate, positionAt } from "../../playback/timeline.ts";

/** What is moved further than this is no matter of delay, and the picture jumps. */
export const LONGEST_HEAD_START = 3;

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
  readonly #answered: PlaybackRecord;
  readonly #giveUpAt: number;

  constructor(was: PlaybackRecord, is: PlaybackRecord, at: number) {
    this.record = was;
    this.isEarly = is.phase === "scheduled" || was.cause === undefined;
    this.#answered = is;
    this.#giveUpAt = at + LONGEST_HEAD_START;
  }

  static isNeeded(was: PlaybackRecord, is: PlaybackRecord, kind: NewsKind, at: number): boolean {
    if (is.phase === "done" || was.phase === "scheduled") return false;
    if (is.phase === "scheduled") return kind === "deferred";
    if (was.cause === "superseded" && isActive(is)) return true;
    // A fade that a later command restarts begins lower than the one before.
    const isMoved = is.weight.at > was.weight.at + ROUNDING && is.weight.from > was.weight.from - ROUNDING;
    if (isActive(was)) return kind !== "news" && isMoved && isFadingIn(was, is, at);
    const isSameFade = wasCutShort(was) && wasCutShort(is) && was.weight.over === is.weight.over;
    return (isMoved || isActive(is)) && (isSameFade || (kind !== "news" && was.cause === "ended"));
  }

  /** Moves on. False once the authority's record is to be shown. `isOvertaken` says that a successor is early. */
  follow(logical: PlaybackRecord, at: number, isOvertaken: boolean): boolean {
    [this.record] = advance([this.record], at);
    const answered = this.#answered;
    if (logical.phase === "done" || at > this.#giveUpAt || !runsAlike(logical, answered)) return false;
    if (this.isEarly) return logical.phase === "scheduled" || isFadingIn(this.record, logical, at);
    const isRestarted = answered.cause !== undefined && logical.weight.from < answered.weight.from - ROUNDING;
    if (logical.cause) return this.record.phase === "done" || !isRestarted;
    const behind = (positionAt(this.record, at) - positionAt(logical, at)) * nominalRate(logical);
    return isOvertaken || (this.record.cause === "ended" && behind > 0);
  }
}

function runsAlike(a: PlaybackRecord, b: PlaybackRecord): boolean {
  return a.speed === b.speed && a.leg.index === b.leg.index && a.pauses.length + b.pauses.length === 0;
}

/** A fade-in keeps its pace to its end, since the other half of the crossfade does, unless a command comes between. */
function isFadingIn(shown: PlaybackRecord, logical: PlaybackRecord, at: number): boolean {
  const { weight, blend } = shown;
  const aimsAlike = logical.weight.to === weight.to && logical.blend?.to.join() === blend?.to.join();
  const isUnderWay = weight.from === 0 && at < weight.at + weight.over;
  return isActive(logical) && runsAlike(shown, logical) && aimsAlike && isUnderWay;
}
