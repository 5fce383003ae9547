import { clamp } from "../base/numbers.ts";
import type { PlacedMarker } from "../catalog/pin.ts";
import { CLAIM_RANGES, enter } from "../playback/ledger.ts";
import { markerEvent } from "../playback/marker-event.ts";
import { hasEnded, isLive, type PlaybackRecord } from "../playback/record.ts";
import { positionAt, rateOf } from "../playback/timeline.ts";
import type { Watch } from "../playback/watch.ts";
import type { Claim } from "../wire/messages.ts";
import { checkPayload } from "../wire/payload.ts";
import { Refusal, refuse } from "./refusal.ts";
import type { Asker } from "./requests.ts";
import type { Room } from "./room.ts";
import type { RoomHandle } from "./room-handle.ts";

export type Claimant = Pick<Asker, "client" | "stream">;

export interface WaitingClaim {
  readonly asker: Claimant;
  readonly number: number;
  readonly claim: Claim;
  readonly handle: RoomHandle;
  readonly placed: PlacedMarker;
  /** On the authority's clock, and on the host's. */
  readonly receivedAt: number;
  readonly hostReceivedAt: number;
}

/** Of clip time. */
const ROUNDING = 1e-7;

/** Throws the refusal of a claim that names nothing. Any other is answered now, or when its marker is crossed. */
export function receiveClaim(
  room: Room,
  asker: Claimant,
  number: number,
  claim: Claim,
  handle: RoomHandle | undefined,
): void {
  if (!handle) throw new Refusal("stale", "The playback is gone");
  const placed = handle.record.intent.pin.markers.at(claim.ordinal);
  if (placed?.marker.kind !== "claim")
    throw new Refusal("unknown-marker", "It is no claim marker of the pinned version");
  const payload = checkPayload(claim.payload, room.limits);
  const receivedAt = room.clock.now();
  // Those that came before it go first, so that of two claims on one marker the later is the duplicate.
  settleWaitingClaims(room, receivedAt);
  const hostReceivedAt = handle.owner.catchUp(receivedAt);
  const waiting = { asker, number, claim: { ...claim, payload }, handle, placed, receivedAt, hostReceivedAt };
  if (!settle(room, waiting, receivedAt)) room.waitingClaims.push(waiting);
}

export function settleWaitingClaims(room: Room, now: number): void {
  if (room.waitingClaims.length > 0)
    room.waitingClaims = room.waitingClaims.filter((claim) => !settle(room, claim, now));
}

/** False while it must go on waiting. */
function settle(room: Room, waiting: WaitingClaim, now: number): boolean {
  const { asker, number, claim, handle, placed } = waiting;
  try {
    const at = judge(room, waiting, now);
    if (at === undefined) return false;
    if (!enter((handle.watch as Watch).ledger, placed.ordinal, claim.cycle, CLAIM_RANGES))
      throw new Refusal("duplicate");
    const event = markerEvent(handle, placed, claim.cycle, handle.owner.emitterTime(at), true);
    room.events.push("claim", { ...event, client: asker.client.id, payload: claim.payload });
    asker.stream.answer({ number, outcome: { ok: true } });
  } catch (cause) {
    asker.stream.answer({ number, outcome: refuse(room, cause) });
  }
  return true;
}

/** When the claimed occurrence was, on the host's clock. Undefined when it may be still to come. */
function judge(
  room: Room,
  { claim, handle, placed, receivedAt, hostReceivedAt }: WaitingClaim,
  now: number,
): number | undefined {
  const { claimWindow, claimTolerance } = room.settings;
  if (handle.owner.isDestroyed) throw new Refusal("destroyed");
  const hostNow = handle.owner.catchUp(now);
  const { record, cutAt } = handle;
  const cycleStart = claim.cycle * record.intent.pin.duration;
  const span = { from: cycleStart + placed.time, until: cycleStart + placed.until };
  const claimed = cycleStart + claim.time;
  const shortBy = (position: number) => (record.backwards ? position - span.until : span.from - position);
  const pastBy = record.backwards ? span.from - claimed : claimed - span.until;
  const during = { from: hostReceivedAt - claimWindow, until: Math.min(hostNow, hostReceivedAt + claimWindow) };
  const at = visitedAt(handle, placed, span, during, clamp(claimed, span.from, span.until));

  if (at === undefined && cutAt !== undefined && shortBy(positionAt(record, cutAt)) > -ROUNDING) {
    throw new Refusal("stale", `The playback was ${record.cause} before the marker`);
  }
  const tolerance = claimTolerance * (record.blend?.pace ?? 1) + ROUNDING;
  if (shortBy(claimed) > tolerance) throw new Refusal("outside-window", "The claimed position is short of the marker");
  if (placed.isWindow && pastBy > tolerance)
    throw new Refusal("outside-window", "The claimed position is past the window");
  if (at !== undefined) return at;
  const isToCome = isLive(record) && shortBy(positionAt(record, hostNow)) > -ROUNDING;
  if (isToCome && now < receivedAt + claimWindow) return undefined;
  throw new Refusal("outside-window", `The authority did not cross the marker within ${claimWindow} s of the claim`);
}

interface Interval {
  readonly from: number;
  readonly until: number;
}

/** The instant within `during` at which the playback was inside `span`, and nearest to `wanted`. */
function visitedAt(
  handle: RoomHandle,
  placed: PlacedMarker,
  span: Interval,
  during: Interval,
  wanted: number,
): number | undefined {
  const history = handle.history();
  let best: { at: number; distance: number } | undefined;
  history.forEach((record, i) => {
    if (!counts(record, placed)) return;
    const rate = rateOf(record);
    // One that stands on a marker crossed it when it got there. One that stands in a window is still inside.
    const isOnlyArrival = rate === 0 && (!placed.isWindow || hasEnded(record));
    const from = Math.max(during.from, isOnlyArrival ? record.anchor : record.changedAt);
    const until = Math.min(during.until, isOnlyArrival ? record.anchor : (history[i + 1]?.changedAt ?? Infinity));
    if (from > until) return;
    const start = positionAt(record, from);
    const at = rate === 0 ? until : clamp(from + (wanted - start) / rate, from, until);
    const position = start + (at - from) * rate;
    const distance = Math.abs(position - wanted);
    const isInside = position >= span.from - ROUNDING && position <= span.until + ROUNDING;
    if (isInside && distance < (best?.distance ?? Infinity)) best = { at, distance };
  });
  return best?.at;
}

function counts(record: PlaybackRecord, placed: PlacedMarker): boolean {
  return (record.phase === "playing" || hasEnded(record)) && (record.blend?.part ?? 0) === placed.part;
}
