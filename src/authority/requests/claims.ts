import { judgeClaim } from "../../playback/judge.ts";
import { CLAIM_RANGES, enter } from "../../playback/ledger.ts";
import { markerEvent } from "../../playback/marker-event.ts";
import type { MarkerScanner } from "../../playback/marker-scanner.ts";
import { markersIn } from "../../playback/timeline.ts";
import type { Claim } from "../../wire/messages.ts";
import { checkPayload } from "../../wire/payload.ts";
import type { RoomHandle } from "../hosts/room-handle.ts";
import type { RoomHost } from "../hosts/room-host.ts";
import { LONGEST_CLAIM_DELAY, LONGEST_WAIT } from "../settings.ts";
import type { Claimant, RequestContext, WaitingClaim } from "./context.ts";
import { workToJudge } from "./costs.ts";
import { Refusal, refuse } from "./refusal.ts";

/** An honest claim waits only when its play came late, so few do at once. */
const WAITING_PER_HOST = 32;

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
  const host = handle.owner;
  settleClaimsOn(room, host, receivedAt);
  const hostReceivedAt = host.catchUp(receivedAt);
  const waiting = { asker, number, claim: { ...claim, payload }, handle, placed, receivedAt, hostReceivedAt };
  if (settle(room, waiting, receivedAt)) return;
  const others = room.waitingClaims.get(host) ?? [];
  if (others.length >= WAITING_PER_HOST) {
    throw new Refusal("rate-limited", `${WAITING_PER_HOST} claims on this host are waiting for their markers already`);
  }
  // Its parsed payload stays in memory meanwhile.
  asker.client.budget.charge("work", JSON.stringify(payload ?? "").length);
  room.waitingClaims.set(host, [...others, waiting]);
}

export function settleWaitingClaims(room: RequestContext, now: number): void {
  for (const host of room.waitingClaims.keys()) settleClaimsOn(room, host, now);
}

export function settleClaimsOn(room: RequestContext, host: RoomHost, now: number): void {
  const waiting = room.waitingClaims.get(host)?.filter((claim) => !settle(room, claim, now));
  if (waiting?.length) room.waitingClaims.set(host, waiting);
  else room.waitingClaims.delete(host);
}

/** False while it must go on waiting. */
function settle(room: RequestContext, waiting: WaitingClaim, now: number): boolean {
  const { asker, number, claim, handle, placed } = waiting;
  asker.client.budget.charge("work", workToJudge(handle.past?.length ?? 0));
  try {
    // No later than its wait ends: after a long stall, the present has forgotten that much of the past.
    const at = judge(room, waiting, Math.min(now, waiting.receivedAt + patienceFor(room, handle)));
    if (at === undefined) return false;
    const scanner = handle.scanner as MarkerScanner;
    if (!enter(scanner.ledger, placed.slot, claim.cycle, CLAIM_RANGES)) throw new Refusal("duplicate");
    scanner.firedAt = Math.max(scanner.firedAt, at);
    const event = markerEvent(handle, placed, claim.cycle, handle.owner.worldTimeOf(at), true);
    const seenAt = event.at - Math.min(claim.viewDelay, room.settings.maxViewDelay);
    room.history.claimAccepted(seenAt);
    room.events.push("claim", { ...event, client: asker.client.id, payload: claim.payload, seenAt });
    asker.stream.answer({ number, outcome: { ok: true } });
  } catch (cause) {
    asker.stream.answer({ number, outcome: refuse(room, cause) });
  }
  return true;
}

/** For how long an early claim waits. A play that started late here makes its honest claims early by as much. */
function patienceFor({ settings }: RequestContext, { lateBy }: RoomHandle): number {
  return settings.claimWindow + Math.min(lateBy, LONGEST_WAIT);
}

/** When the claimed occurrence was, on the host's clock. Undefined when it may be still to come. */
function judge(
  room: RequestContext,
  { asker, claim, handle, placed, receivedAt, hostReceivedAt }: WaitingClaim,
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
    from: host.hostTimeOf(receivedAt - Math.min(asker.lineDelay, LONGEST_CLAIM_DELAY) - claimWindow),
    until: Math.min(hostNow, hostReceivedAt + patienceFor(room, handle)),
    now: hostNow,
  });
  if (typeof verdict === "number") return verdict;
  if (verdict.isEarly && now < receivedAt + patienceFor(room, handle)) return undefined;
  throw new Refusal(verdict.reason, verdict.detail);
}
