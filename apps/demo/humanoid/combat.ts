import type { Marker } from "playhead";
import type { Motion } from "./motion.ts";
import { keyed, type Posture } from "./posture.ts";

const stance: Posture = { shift: [0, -0.08, 0], "step.l": [0.05, 0, 0.12], "step.r": [-0.05, 0, -0.12] };

/** The sword held level, from -1 (far out to the right) to 1 (across to the left). */
const slash = (sweep: number): Posture => ({
  ...stance,
  spine: [8, 18 * sweep, 0],
  chest: [0, 26 * sweep, 0],
  head: [-4, -30 * sweep, 0],
  eyes: [1.15, 0.6, 1],
  antenna: [0, 0, -25 * sweep],
  scarf: [35, 0, -30 * sweep],
  "upperarm.r": [-82, 15 - 55 * sweep, 0],
  "forearm.r": [-12, 0, 0],
  "hand.r": [78, 0, 0],
  "upperarm.l": [20 * sweep, 0, 40],
  "forearm.l": [-70, 0, 0],
});

const raised: Posture = {
  ...stance,
  shift: [0, -0.02, -0.05],
  spine: [-12, -12, 0],
  chest: [-8, -12, 0],
  head: [6, 20, 0],
  antenna: [-25, 0, 0],
  "upperarm.r": [-165, 0, 24],
  "forearm.r": [-30, 0, 0],
  "hand.r": [35, 0, 0],
  "upperarm.l": [-55, 0, 30],
};

const smashed: Posture = {
  ...stance,
  shift: [0, -0.17, 0.08],
  spine: [22, 12, 0],
  chest: [12, 14, 0],
  head: [-20, -22, 0],
  eyes: [1.2, 0.4, 1],
  antenna: [40, 0, 0],
  scarf: [70, 0, 0],
  "upperarm.r": [-78, 12, 0],
  "forearm.r": [-5, 0, 0],
  "hand.r": [68, 0, 0],
  "upperarm.l": [45, 0, 35],
};

const hit = (time: number): Marker => ({ name: "hit", time, kind: "claim" });
const chain: Marker = { name: "chain", time: 0.15, duration: 0.42 };

export const attack: Motion = {
  name: "attack",
  duration: 1.1,
  markers: [hit(0.5), { name: "impact", time: 0.55, kind: "gameplay" }],
  posture: keyed([0, {}], [0.32, raised], [0.4, raised], [0.55, smashed], [0.75, smashed], [1.1, {}]),
};

/** Each blow ends in the posture from which the next one starts. */
export const combo: Motion[] = [
  {
    name: "combo-1",
    duration: 0.6,
    markers: [hit(0.3), chain],
    posture: keyed([0, {}], [0.2, slash(-1)], [0.4, slash(1)], [0.6, slash(0.9)]),
  },
  {
    name: "combo-2",
    duration: 0.6,
    markers: [hit(0.25), chain],
    posture: keyed([0, slash(0.9)], [0.14, slash(1.15)], [0.36, slash(-1)], [0.6, slash(-0.9)]),
  },
  {
    name: "combo-3",
    duration: 0.9,
    markers: [hit(0.4)],
    posture: keyed([0, slash(-0.9)], [0.28, raised], [0.44, smashed], [0.6, smashed], [0.9, {}]),
  },
];

const struck: Posture = {
  spine: [-16, 0, 0],
  chest: [-10, 0, 5],
  head: [-18, 0, -8],
  antenna: [40, 0, 0],
  eyes: [1.3, 0.2, 1],
  "upperarm.l": [-30, 0, 45],
  "upperarm.r": [-30, 12, 45],
};

/** Starts and ends standing, so it also works as an additive layer. */
export const flinch: Motion = { name: "flinch", duration: 0.4, posture: keyed([0, {}], [0.1, struck], [0.4, {}]) };

const lying = (bounce: number): Posture => ({
  shift: [0, -0.52 + 0.08 * bounce, -0.25],
  hips: [-86, 0, 0],
  head: [10 + 15 * bounce, 25 - 25 * bounce, 0],
  eyes: [1.3, 0.15, 1],
  antenna: [0, 0, 50 - 70 * bounce],
  scarf: [0, 0, 0],
  "upperarm.l": [10 - 40 * bounce, 0, 70],
  "upperarm.r": [10 - 40 * bounce, 0, 55],
  "hand.r": [75, 0, 0],
  "step.l": [0.12, 0.02 + 0.4 * bounce, 0.3],
  "step.r": [-0.08, 0.02 + 0.3 * bounce, 0.22],
  "foot.l": [-70, 25, 0],
  "foot.r": [-60, 25, 0],
});

export const die: Motion = {
  name: "die",
  duration: 1.5,
  markers: [{ name: "thud", time: 0.85 }],
  posture: keyed(
    [0, {}],
    [0.15, struck],
    [0.5, { ...struck, shift: [0, -0.14, -0.06], spine: [14, 0, 8], head: [16, 0, 14] }],
    [0.85, lying(0)],
    [1.02, lying(1)],
    [1.3, lying(0)],
  ),
};
