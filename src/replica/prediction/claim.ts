import { describeCause, quote } from "../../base/errors.ts";
import type { Json } from "../../base/json.ts";
import { clamp } from "../../base/numbers.ts";
import type { PlacedMarker } from "../../catalog/pin.ts";
import { ordinalOf } from "../../playback/marker-event.ts";
import { markersIn, nearestCycle, nominalRate, positionAt } from "../../playback/timeline.ts";
import type { MarkerEvent } from "../../playback/types.ts";
import type { Claim } from "../../wire/messages.ts";
import { checkPayload } from "../../wire/payload.ts";
import type { Outcome } from "../../wire/types.ts";
import type { ReplicaHandle } from "../hosts/replica-handle.ts";

/** The claim, at the position that the player sees; or the refusal of one that is not worth sending. */
export function makeClaim(
  handle: ReplicaHandle,
  marker: string | MarkerEvent,
  given: Json | undefined,
  viewDelay: number,
): Claim | (Outcome & { ok: false }) {
  const { owner, presenter } = handle;
  const now = owner.context.clock.now();
  const at = owner.catchUp(now);
  const { record } = handle;
  const { pin } = record.intent;
  const position = presenter?.status === "showing" ? presenter.timeline.positionAt(at, now) : positionAt(record, at);
  const isEvent = typeof marker === "object" && marker?.playback === handle && Number.isInteger(marker.cycle);
  const found = isEvent
    ? { placed: markersIn(record, marker.cycle).markers[ordinalOf(marker)], cycle: marker.cycle }
    : nearest(handle, marker, position);
  if (!found?.placed) {
    const detail = `Clip ${quote(pin.info.name)} has no marker ${quote(describeCause(typeof marker === "object" ? marker?.name : marker))}`;
    return { ok: false, reason: "unknown-marker", detail };
  }
  try {
    const payload = checkPayload(given, owner.context.limits);
    const { placed } = found;
    // An event is claimed where it was crossed, whatever seek has come since. A window is claimed where it is now,
    // unless its event came only after it had closed, as in a long frame.
    const isAsCrossed =
      isEvent && (!placed.isWindow || marker.late * Math.abs(nominalRate(record)) > placed.until - placed.time);
    const [from, until] = isAsCrossed ? [placed.time, placed.until] : [-1e8, 1e8];
    const time = clamp(position - found.cycle * pin.duration, from, until);
    return { type: "claim", ordinal: found.placed.ordinal, cycle: found.cycle, time, payload, viewDelay };
  } catch (cause) {
    return { ok: false, reason: "denied", detail: describeCause(cause) };
  }
}

function nearest(
  { record }: ReplicaHandle,
  name: unknown,
  position: number,
): { placed: PlacedMarker; cycle: number } | undefined {
  const { pin } = record.intent;
  const named = pin.markers.filter(({ marker, part }) => marker.name === name && part === (record.blend?.part ?? 0));
  const claimable = named.filter(({ marker }) => marker.kind === "claim");
  const occurrences = (claimable.length > 0 ? claimable : named).flatMap(({ ordinal }) => {
    const current = pin.duration > 0 ? Math.floor(position / pin.duration) : 0;
    return [current - 1, current, current + 1].map((wanted) => {
      const cycle = pin.duration > 0 ? nearestCycle(record, wanted) + 0 : 0;
      const placed = markersIn(record, cycle).markers[ordinal];
      const time = position - cycle * pin.duration;
      return { placed, cycle, distance: Math.abs(time - clamp(time, placed.time, placed.until)) };
    });
  });
  return occurrences.sort((a, b) => a.distance - b.distance)[0];
}
