import { clamp } from "../base/numbers.ts";
import type { PlacedMarker } from "../catalog/pin.ts";
import { hasEnded, isLive, type PlaybackRecord } from "./record.ts";
import { markersIn, positionAt, rateOf } from "./timeline.ts";

/** An authority's defaults, and all that a local host has. */
export const CLAIM_DEFAULTS = { claimTolerance: 0.05, claimWindow: 0.5 };

/** Of clip time. */
const ROUNDING = 1e-7;

/** A claim, and what is known of its playback. Instants are on the host's clock. */
interface Case {
  readonly placed: PlacedMarker;
  readonly cycle: number;
  /** The claimed position in that cycle. */
  readonly time: number;
  readonly tolerance: number;
  /** The playback's records, oldest first and up to the present one. */
  readonly history: readonly PlaybackRecord[];
  /** When it was stopped or superseded. */
  readonly cutAt: number | undefined;
  /** The crossing must lie between these two. */
  readonly from: number;
  readonly until: number;
  readonly now: number;
}

interface Rejection {
  readonly reason: "stale" | "outside-window";
  readonly detail: string;
  /** The marker is still ahead, so the same claim may be good in a moment. */
  readonly isEarly?: boolean;
}

/** When the claimed occurrence was, or why the claim does not count. */
export function judgeClaim(claim: Case): number | Rejection {
  const { history, cutAt } = claim;
  const record = history[history.length - 1];
  const span = spanOf(claim, twinIn(record, claim) ?? claim.placed);
  const at = visitedAt(claim);
  if (cutAt !== undefined) {
    const cut = positionAt(record, cutAt);
    const beyond = (span.nearest - cut) * (record.backwards ? -1 : 1);
    const neverCame = at === undefined && shortBy(record, span, cut) > -ROUNDING;
    // In a window, what lies beyond the cut never came either.
    if (neverCame || (at === cutAt && beyond > toleranceOf(claim, record))) {
      return { reason: "stale", detail: `The playback was ${record.cause} before the marker` };
    }
  }
  if (at !== undefined) return at;
  const detail = misplacement(claim, record);
  if (detail) return { reason: "outside-window", detail };
  const isEarly = isLive(record) && shortBy(record, span, positionAt(record, claim.now)) > -ROUNDING;
  return { reason: "outside-window", detail: "The marker was not crossed within the claim window", isEarly };
}

interface Span {
  readonly from: number;
  readonly until: number;
  readonly claimed: number;
  /** The position inside it that is nearest to the claimed one. */
  readonly nearest: number;
}

function spanOf({ history, cycle, time }: Case, placed: PlacedMarker): Span {
  const start = cycle * history[0].intent.pin.duration;
  const [from, until, claimed] = [start + placed.time, start + placed.until, start + time];
  return { from, until, claimed, nearest: clamp(claimed, from, until) };
}

function shortBy(record: PlaybackRecord, span: Span, position: number): number {
  return record.backwards ? position - span.until : span.from - position;
}

function toleranceOf({ tolerance }: Case, record: PlaybackRecord): number {
  return tolerance * (record.blend?.pace ?? 1) + ROUNDING;
}

/** What is wrong with the claimed position, for a playback that runs in this record's direction. */
function misplacement(claim: Case, record: PlaybackRecord): string | undefined {
  const span = spanOf(claim, claim.placed);
  const tolerance = toleranceOf(claim, record);
  if (shortBy(record, span, span.claimed) > tolerance) return "The claimed position is short of the marker";
  const isPast = claim.placed.isWindow && Math.abs(span.claimed - span.nearest) > tolerance;
  return isPast ? "The claimed position is past the window" : undefined;
}

/** Owner and authority may differ for a moment on which clip of a blend space is the heaviest. */
function twinIn(record: PlaybackRecord, { placed, cycle }: Case): PlacedMarker | undefined {
  const part = record.blend?.part ?? 0;
  return markersIn(record, cycle).markers.find((each) => each.slot === placed.slot && each.part === part);
}

/** The instant at which the playback was on the marker, and nearest to the claimed position. */
function visitedAt(claim: Case): number | undefined {
  const { history } = claim;
  let best: { at: number; distance: number } | undefined;
  history.forEach((record, i) => {
    const placed = twinIn(record, claim);
    if (!placed || !(record.phase === "playing" || hasEnded(record)) || misplacement(claim, record)) return;
    const span = spanOf(claim, placed);
    const rate = rateOf(record);
    // One that stands on a marker crossed it when it got there. One that stands in a window is still inside.
    const isOnlyArrival = rate === 0 && (!placed.isWindow || hasEnded(record));
    const from = Math.max(claim.from, isOnlyArrival ? record.anchor : record.changedAt);
    const until = Math.min(claim.until, isOnlyArrival ? record.anchor : (history[i + 1]?.changedAt ?? Infinity));
    if (from > until) return;
    const start = positionAt(record, from);
    const at = rate === 0 ? until : clamp(from + (span.nearest - start) / rate, from, until);
    const position = start + (at - from) * rate;
    const distance = Math.abs(position - span.nearest);
    const isInside = position >= span.from - ROUNDING && position <= span.until + ROUNDING;
    if (isInside && distance < (best?.distance ?? Infinity)) best = { at, distance };
  });
  return best?.at;
}
