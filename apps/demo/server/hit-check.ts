import type { ClipInfo, Layer } from "playhead";
import type { Place } from "../messages.ts";
import { distance, headingTo, REACH, wrapAngle } from "../rules.ts";
import type { Head } from "./head.ts";
import type { Member } from "./member.ts";

/** In radians to either side: how far a blow sweeps, and how far a fighter sees. */
const SWEEP = Math.PI / 2;
const SIGHT = Math.PI / 3;

export interface Blow {
  /** Where the attacker stood when it struck. */
  from: Place;
  /** The instant at which victims are taken, on the authority's clock. */
  seenAt: number;
  goesAllAround: boolean;
}

/** "unseen" is a hit from where the victim was not looking. */
export type Verdict = "out of reach" | "dodged" | "hit" | "unseen";

/** Judges a blow by the victim's place and pose as the attacker saw them. */
export function checkHit({ from, seenAt, goesAllAround }: Blow, victim: Member, head: Head | undefined): Verdict {
  const place = victim.trail.sample(seenAt);
  const isAhead = Math.abs(wrapAngle(headingTo(from, place) - from.heading)) < SWEEP;
  if (distance(from, place) > REACH || !(isAhead || goesAllAround)) return "out of reach";
  const layers = victim.host.layersAt(seenAt);
  if (layers.some(isEvading)) return "dodged";
  if (!head) return "hit";
  const offGaze = wrapAngle(headingTo(place, from) - place.heading - head.turnIn(layers));
  return Math.abs(offGaze) > SIGHT ? "unseen" : "hit";
}

function isEvading({ content, time }: Layer<ClipInfo>): boolean {
  const window = content.markers?.find(({ name }) => name === "evade");
  return window !== undefined && time >= window.time && time < window.time + (window.duration ?? 0);
}
