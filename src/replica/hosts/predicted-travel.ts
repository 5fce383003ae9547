import type { Motion } from "../../playback/motion.ts";
import { chain, motionBetween, NO_MOTION } from "../../playback/motion.ts";
import type { Records } from "../../playback/record.ts";
import { travelUntil, UNTRAVELLED } from "../../playback/travel.ts";
import type { HostState } from "../prediction/overlay.ts";

/** How far a networked host is believed to have travelled, and how much of that the game has taken. */
export class PredictedTravel {
  /** As of the last change of the host's records. */
  #odometer = UNTRAVELLED;
  /** The total at the last `take`, and what was left untaken when the host last left the view. */
  #taken = NO_MOTION;
  #untaken = NO_MOTION;

  /** `records` held until `at`. */
  runTo(records: Records, at: number): void {
    this.#odometer = travelUntil(this.#odometer, records, at);
  }

  /** News has replaced what was believed. */
  correct({ odometer, records }: HostState, at: number): void {
    this.#odometer = travelUntil(odometer, records, at);
  }

  /** The host has come into view. What it had travelled in its `past` is not for the game to take. */
  enter(past: HostState | undefined, at: number): void {
    this.#untaken = NO_MOTION;
    if (past) this.#taken = travelUntil(past.odometer, past.records, at).total;
  }

  /** The travel since the last call. `records` are undefined while the host is not in view, and what is predicted waits. */
  take(records: Records | undefined, at: number): Motion {
    const { total } = records ? travelUntil(this.#odometer, records, at) : UNTRAVELLED;
    const motion = chain(this.#untaken, motionBetween(this.#taken, total));
    this.#taken = total;
    this.#untaken = NO_MOTION;
    return motion;
  }

  /** The host has left the view, with `rest` still to be taken. */
  leave(rest: Motion): void {
    this.#untaken = rest;
    this.#taken = NO_MOTION;
    this.#odometer = UNTRAVELLED;
  }
}
