import type { Point } from "playhead";
import type { FighterDriver } from "./fighter-graph.ts";
import type { Place, Setup } from "./messages.ts";
import { headingTo } from "./rules.ts";

/** In head heights. All fighters are equally tall, so a level, distant point needs no model's scale. */
const GAZE_DISTANCE = 5;
/** In radians. A smaller turn is not worth a packet. */
const GAZE_STEP = 0.02;

/** The target at which a fighter's head follows an opponent. Undefined while it rolls, dances or lies, or has no head. */
export function gazeAt(
  driver: FighterDriver,
  place: Place,
  opponent: Place | undefined,
  { headHeight, turn }: Pick<Setup, "headHeight" | "turn">,
): Point | undefined {
  const isBusy = driver.state("action") === "roll" || driver.state("emote") || driver.state("fate");
  if (!opponent || isBusy || headHeight === undefined) return undefined;
  const angle = Math.round((headingTo(place, opponent) - place.heading - turn) / GAZE_STEP) * GAZE_STEP;
  const distance = GAZE_DISTANCE * Math.abs(headHeight);
  return [distance * Math.sin(angle), headHeight, distance * Math.cos(angle)];
}
