import type { Body } from "./body.ts";
import { distance, percentile } from "./math.ts";
import { LEG, SIDES } from "./roles.ts";
import { restOf } from "./stance.ts";

/** In leg lengths: how high an ordinary ankle is, and how far from the ground a foot that is near it may be. */
const USUAL_ANKLE = 0.1;
const NEAR_GROUND = 0.3;

export function legLength(body: Body): number {
  let sum = 0;
  for (const side of SIDES) {
    const [thigh, knee, ankle] = LEG.map((part) => restOf(body, side + part));
    sum += distance(thigh, knee) + distance(knee, ankle);
  }
  return sum / 2;
}

/** The height at rest of each of these parts of a foot. Of the lower foot, since a file may stand mid-stride. */
export function restHeights(body: Body, soles: readonly string[]): number[] {
  return soles.map((sole) => Math.min(...SIDES.map((side) => restOf(body, side + sole)[1])));
}

/**
 * The heights of these parts of a foot, the ankle first, when the source stands in its clip. Motion capture often
 * rests with its hips at the origin, or mid-stride, and then only the clip shows them.
 *
 * @param heightsOf The height of a part of the lower foot at each key.
 */
export function standingHeights(body: Body, soles: readonly string[], heightsOf: (sole: string) => number[]): number[] {
  const leg = legLength(body);
  const atRest = restHeights(body, soles);
  const [ankle] = atRest;
  const stands = !body.isMidStride && ankle > -USUAL_ANKLE * leg && ankle < 2 * NEAR_GROUND * leg;
  if (stands) return atRest;
  const inClip = soles.map((sole) => percentile(heightsOf(sole), 0.1));
  if (Math.abs(inClip[0]) < NEAR_GROUND * leg) return inClip;
  // The ground is not at 0, as for a model that is centred on its origin.
  if (Math.abs(inClip[0] - ankle) < leg / 2) return atRest;
  // The clip never touches the ground, as in a swim or a climb.
  return atRest.map((height) => height - ankle + USUAL_ANKLE * leg);
}
