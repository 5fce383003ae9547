import { type Command, touchedBy, traitsOf } from "../../playback/commands.ts";
import { judgeClaim } from "../../playback/judge.ts";
import { CLAIM_RANGES, enter } from "../../playback/ledger.ts";
import { markerEvent } from "../../playback/marker-event.ts";
import type { MarkerScanner } from "../../playback/marker-scanner.ts";
import { markersIn, rateOf } from "../../playback/timeline.ts";
import type { Claim } from "../../wire/messages.ts";
import { checkPayload } from "../../wire/payload.ts";
import type { RoomHandle } from "../hosts/room-handle.ts";
import type { RoomHost } from "../hosts/room-host.ts";
import type { Claimant, RequestContext, WaitingClaim } from "./context.ts";
import { Refusal, refuse } from "./refusal.ts";
import type { RequestStream } from "./request-stream.ts";

/** Throws the refusal of a claim that names nothing. Any other is answered now, or when its marker is crossed. */
export function receiveClaim(
  room: RequestContext,
  asker: Claimant,
  number: number,
  claim: Claim,
  handle: RoomHandle | undefined,
): void {
  if (!handle) throw new Refusal("stale", "The playback is gone");
  const placed = markersIn(handle.record, claim.cycle).markers.at(claim.ordinal);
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

export function settleWaitingClaims(room: RequestContext, now: number): void {
  if (room.waitingClaims.length === 0) return;
  room.waitingClaims = room.waitingClaims.filter((claim) => {
    const isSettled = settle(room, claim, now);
    if (isSettled) room.answeredClaimants.add(claim.asker.client);
    return !isSettled;
  });
}

/** Runs the commands that were held for claims, whoever's request settled those. */
export function runHeldCommands({ answeredClaimants }: RequestContext): void {
  for (const client of answeredClaimants) {
    answeredClaimants.delete(client);
    client.peer?.runRequests();
  }
}

/**
 * A play that a lost packet made late reaches its marker after the claim, and after what the player did next. That must
 * wait, or it would cut the playback short of a marker which the player saw it pass.
 */
export function wouldSpoilClaim(
  room: RequestContext,
  stream: RequestStream,
  host: RoomHost,
  command: Command,
): boolean {
  if (!traitsOf(command).mayPreventMarker || host.clock.frozenAt !== undefined) return false;
  return room.waitingClaims.some(({ asker, claim, placed, handle: { record } }) => {
    const wasSeen = record.backwards ? claim.time <= placed.until : claim.time >= placed.time;
    const isOnItsWay = asker.stream === stream && wasSeen && rateOf(record) !== 0;
    return isOnItsWay && touchedBy(host.records, command).includes(record);
  });
}

/** False while it must go on waiting. */
function settle(room: RequestContext, waiting: WaitingClaim, now: number): boolean {
  const { asker, number, claim, handle, placed } = waiting;
  try {
    // No later than its wait ends: after a long stall, the present has forgotten that much of the past.
    const at = judge(room, waiting, Math.min(now, waiting.receivedAt + room.settings.claimWindow));
    if (at === undefined) return false;
    const scanner = handle.scanner as MarkerScanner;
    if (!enter(scanner.ledger, placed.slot, claim.cycle, CLAIM_RANGES)) throw new Refusal("duplicate");
    scanner.firedAt = Math.max(scanner.firedAt, at);
    const event = markerEvent(handle, placed, claim.cycle, handle.owner.worldTimeOf(at), true);
    room.events.push("claim", { ...event, client: asker.client.id, payload: claim.payload });
    asker.stream.answer({ number, outcome: { ok: true } });
  } catch (cause) {
    asker.stream.answer({ number, outcome: refuse(room, cause) });
  }
  return true;
}

/** When the claimed occurrence was, on the host's clock. Undefined when it may be still to come. */
function judge(
  room: RequestContext,
  { claim, handle, placed, receivedAt, hostReceivedAt }: WaitingClaim,
  now: number,
): number | undefined {
  const { claimWindow, claimTolerance: tolerance } = room.settings;
  const host = handle.owner;
  if (host.isDestroyed) throw new Refusal("destroyed");
  const hostNow = host.catchUp(now);
  const verdict = judgeClaim({
    placed,
    cycle: claim.cycle,
    time: claim.time,
    tolerance,
    history: handle.history(),
    cutAt: handle.cutAt,
    from: host.hostTimeOf(receivedAt - claimWindow),
    until: Math.min(hostNow, hostReceivedAt + claimWindow),
    now: hostNow,
  });
  if (typeof verdict === "number") return verdict;
  if (verdict.isEarly && now < receivedAt + claimWindow) return undefined;
  throw new Refusal(verdict.reason, verdict.detail);
}
