import type { PlacedMarker } from "../catalog/pin.ts";
import type { MarkerEvent, Playback } from "./types.ts";

/** `late` is filled in on delivery. */
export function markerEvent(
  playback: Playback & { readonly predicted?: boolean },
  { marker, ordinal }: PlacedMarker,
  cycle: number,
  at: number,
  authoritative: boolean,
): MarkerEvent {
  const id = () => `${playback.id}/${cycle}/${ordinal}`;
  const { name, kind = "cosmetic", data } = marker;
  const event = { playback, id: id(), name, kind, authoritative, cycle, data, at, late: 0 };
  // The playback's id is about to change, and an event that the game keeps should change with it.
  return playback.predicted ? Object.defineProperty(event, "id", { get: id }) : event;
}

export function ordinalOf(event: MarkerEvent): number {
  return Number(event.id.slice(event.id.lastIndexOf("/") + 1));
}
