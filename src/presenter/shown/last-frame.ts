import { hasFadedOut, isActive } from "../../playback/record.ts";
import type { Member } from "./member.ts";
import { weightIn } from "./member.ts";
import type { WeighingFrame } from "./track-mix.ts";

/** It poses the whole body, so that without any such layer the rest pose would show. */
function isBody({ record: { intent } }: Member): boolean {
  return !intent.mask && !intent.additive && !intent.pin.info.control;
}

/** The last frame of what ended by itself. It stays until the next clip has faded in, or can no longer be on its way. */
export class LastFrame {
  readonly weights: ReadonlyMap<Member, number>;
  /** On the replica's clock. */
  readonly #until: number;
  /** How far the next clip has faded in, from 0 to 1. */
  #covered = 0;

  constructor(weights: ReadonlyMap<Member, number>, until: number) {
    this.weights = weights;
    this.#until = until;
  }

  /** News has said that it did not end after all. */
  get isUndone(): boolean {
    return [...this.weights.keys()].some(({ status }) => status === "showing");
  }

  /** Defined when all of the body that the last frame had has ended since, with no fade. */
  static after(members: readonly Member[], { shown, now, seconds }: WeighingFrame): LastFrame | undefined {
    if (!members.some(hasJustEnded)) return undefined;
    const body = members.filter(isBody);
    // A clip shorter than the line's delay is never seen, so what it superseded has the last frame.
    const isBare = !body.some(({ status }) => status === "showing" || status === "loading");
    const missed = body.filter((member) => isBare && hasJustEnded(member) && !member.wasShown);
    const precedesMissed = ({ record, handle }: Member) =>
      record.replaced && missed.some((other) => other.handle.track === handle.track);
    const onScreen = body.filter((member) => weightIn(shown, member) > 0);
    const staying = onScreen.filter((member) => (hasJustEnded(member) || precedesMissed(member)) && !member.frozen);
    const crossfades = staying.some(wasGivingWay);
    if (staying.length === 0 || (!crossfades && onScreen.some(({ status }) => status === "showing"))) return undefined;
    const weightOf = (member: Member) =>
      wasGivingWay(member) ? (member.timeline.lastRecord?.weight.from ?? 0) : weightIn(shown, member);
    const weights = new Map(staying.map((member) => [member, weightOf(member)]));
    // The wait begins when the picture ends, or with no frames meanwhile, when the playback did.
    const waits = [...staying, ...missed].map(
      ({ handle: { owner }, record }) => (seconds < Infinity ? now : owner.emitterTime(record.anchor)) + owner.newsWait,
    );
    return new LastFrame(weights, Math.max(now, ...waits));
  }

  /** Sets the weights of those that stay, after the others have theirs. False when nothing stays. */
  apply(members: readonly Member[], now: number): boolean {
    const next = members.filter(
      (member) => isBody(member) && (member.status === "showing" || member.status === "loading") && aimOf(member) > 0,
    );
    const newest = next.at(-1);
    if (!newest && (this.#isOverdue(now) || this.#covered > 0)) return false;
    if (newest) {
      const shown = next.reduce((sum, { weight }) => sum + weight, 0);
      this.#covered = Math.max(this.#covered, shown / aimOf(newest));
    }
    if (this.#covered >= 1 - 1e-6) return false;
    for (const [member, weight] of this.weights) {
      // A higher priority covers part of it by its own weight. Fading that part as well would let the rest pose through.
      const isBeneath = newest !== undefined && newest.record.intent.priority > member.record.intent.priority;
      const uncovered = isBeneath ? 1 - this.#covered * Math.min(1, aimOf(newest)) : 1;
      member.weight = (weight * (1 - this.#covered)) / uncovered;
    }
    return true;
  }

  /** An answer may have put the end later than it was shown, and with it the news of the next clip. */
  #isOverdue(now: number): boolean {
    const isAwaited = ({ handle: { owner, record }, timeline }: Member) =>
      owner.clock.frozenAt === undefined && Math.abs(timeline.at - record.anchor) <= owner.newsWait;
    return now > this.#until && ![...this.weights.keys()].some(isAwaited);
  }
}

/** It was shown fading out under a prediction, and news says that it had ended before that began. */
function wasGivingWay({ record, timeline: { lastRecord } }: Member): boolean {
  return record.cause === "ended" && lastRecord?.phase === "stopping" && lastRecord.cause === "superseded";
}

function hasJustEnded(member: Member): boolean {
  const { record } = member;
  const { lastRecord, isJoining } = member.timeline;
  const hasNoFade = record.replaced ? !hasFadedOut(record) : record.intent.fadeOut === 0;
  const isNews = lastRecord ? lastRecord.phase === "playing" || wasGivingWay(member) : !isJoining;
  return record.phase === "done" && record.cause === "ended" && hasNoFade && isNews;
}

/** The weight that it has once it has faded in. */
function aimOf({ record }: Member): number {
  return isActive(record) ? record.weight.to : record.intent.weight.to;
}
