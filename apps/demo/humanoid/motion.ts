import type { Marker } from "playhead";
import type { Posture } from "./posture.ts";

/** A clip before it is sampled into keys. */
export interface Motion {
  name: string;
  duration: number;
  markers?: Marker[];
  posture(time: number): Posture;
}

/** Sine and cosine of a number of whole turns. */
export const sin = (turns: number): number => Math.sin(2 * Math.PI * turns);
export const cos = (turns: number): number => Math.cos(2 * Math.PI * turns);
