// What the pages and the server must agree on. Lengths are in metres, times in seconds.
import type { LateBind } from "playhead";
import type { Fighter, Place } from "./messages.ts";

export const CROSSFADE = 0.25;

/** How long "Drop the connection" keeps a client away. */
export const OUTAGE_SECONDS = 3;

export const POLICIES = ["phaseAligned", "replayOnce", "expireIfMissed"] as const satisfies LateBind[];
export const MAX_DOWNLOAD_DELAY = 4;

export const COMBO = ["combo-1", "combo-2", "combo-3"];
export const FULL_HEALTH = 100;
export const RING_RADIUS = 5;
export const REACH = 2;
export const MAX_VIEW_DELAY = 1;

export const distance = (a: Place, b: Place): number => Math.hypot(a.x - b.x, a.z - b.z);
export const headingTo = (from: Place, to: Place): number => Math.atan2(to.x - from.x, to.z - from.z);

export function nearestOpponent(place: Place, others: Fighter[]): Fighter | undefined {
  return others.filter(({ health }) => health > 0).sort((a, b) => distance(place, a) - distance(place, b))[0];
}

/** The same angle within ±π. */
export const wrapAngle = (angle: number): number => Math.atan2(Math.sin(angle), Math.cos(angle));

export function keepInRing(place: Place): void {
  const shrink = Math.min(1, RING_RADIUS / Math.hypot(place.x, place.z));
  place.x *= shrink;
  place.z *= shrink;
}

/** A velocity in the world as a point of the "move" blend space: [to the left, forward], to a centimetre a second. */
export function blendPoint(heading: number, x: number, z: number): number[] {
  const [sin, cos] = [Math.sin(heading), Math.cos(heading)];
  return [x * cos - z * sin, x * sin + z * cos].map((speed) => Math.round(speed * 100) / 100);
}
