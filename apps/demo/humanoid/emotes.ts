import { cos, type Motion, sin } from "./motion.ts";
import { keyed, type Posture } from "./posture.ts";

const waving = (swing: number): Posture => ({
  shift: [-0.03, -0.03, 0],
  spine: [0, 0, 6 + 2 * swing],
  head: [-4, 6, 9 + 3 * swing],
  eyes: [1.2, 0.55, 1],
  antenna: [0, 0, -16 * swing],
  "upperarm.l": [-12, 0, 108 + 10 * swing],
  "forearm.l": [0, 0, 22 + 30 * swing],
  "hand.l": [0, 0, 20 * swing],
});

export const wave: Motion = {
  name: "wave",
  duration: 1.8,
  posture: keyed(
    [0, {}],
    [0.3, waving(1)],
    [0.53, waving(-1)],
    [0.76, waving(1)],
    [0.99, waving(-1)],
    [1.22, waving(1)],
    [1.45, waving(-1)],
    [1.8, {}],
  ),
};

const pointing = (side: 1 | -1): Posture => {
  const [up, down] = side === 1 ? (["l", "r"] as const) : (["r", "l"] as const);
  return {
    shift: [0.11 * side, -0.04, 0],
    hips: [0, 0, 9 * side],
    spine: [-4, 0, -4 * side],
    head: [-12, 22 * side, 6 * side],
    antenna: [0, 0, -28 * side],
    scarf: [20, 0, 30 * side],
    eyes: [1.2, 0.55, 1],
    [`upperarm.${up}`]: [-10, 0, 128],
    [`forearm.${up}`]: [0, 0, 6],
    [`upperarm.${down}`]: [10, 0, 55],
    [`forearm.${down}`]: [-20, 0, -85],
    "hand.r": [side === 1 ? 20 : 80, 0, 0],
    [`step.${up}`]: [0.09 * side, 0, 0],
    [`step.${down}`]: [-0.13 * side, 0.06, 0.04],
    [`foot.${down}`]: [25, 30, 0],
  };
};

const squat: Posture = {
  shift: [0, -0.2, -0.04],
  spine: [16, 0, 0],
  antenna: [25, 0, 0],
  "upperarm.l": [-25, 0, 25],
  "upperarm.r": [-25, 20, 25],
  "forearm.l": [-90, 0, 0],
  "forearm.r": [-60, 0, 0],
  "step.l": [0.09, 0, 0],
  "step.r": [-0.09, 0, 0],
};

const star: Posture = {
  shift: [0, 0.2, 0],
  head: [-14, 0, 0],
  antenna: [-25, 0, 0],
  scarf: [60, 0, 0],
  eyes: [1.2, 1.2, 1],
  "upperarm.l": [0, 0, 125],
  "upperarm.r": [0, 0, 125],
  "forearm.l": [0, 0, 8],
  "forearm.r": [0, 0, 8],
  "hand.r": [70, 0, 0],
  "step.l": [0.28, 0.3, 0],
  "step.r": [-0.28, 0.3, 0],
  "foot.l": [20, 10, 25],
  "foot.r": [20, 10, 25],
};

/** Left, right, jump: no two beats look alike, so a screen that is out of phase stands out. */
export const dance: Motion = {
  name: "dance",
  duration: 2.4,
  posture: keyed(
    [0, squat],
    [0.3, pointing(1)],
    [0.5, pointing(1)],
    [0.8, squat],
    [1.1, pointing(-1)],
    [1.3, pointing(-1)],
    [1.6, squat],
    [1.95, star],
    [2.05, star],
    [2.4, squat],
  ),
};

export const kickDance: Motion = {
  name: "dance-kick",
  duration: 1.2,
  posture(time) {
    const t = time / 1.2;
    const kick = (amount: number, x: number) => [x, 0.36 * amount, 0.42 * amount] as const;
    const [left, right] = [Math.max(0, sin(t)), Math.max(0, -sin(t))];
    return {
      shift: [0, -0.12 - 0.07 * cos(2 * t), 0],
      spine: [-8, 14 * sin(t), 0],
      antenna: [20 * sin(2 * t), 0, 0],
      "upperarm.l": [0, 0, 85 + 12 * sin(t)],
      "upperarm.r": [0, 0, 85 - 12 * sin(t)],
      "step.l": kick(left, 0.04 + 0.15 * left),
      "step.r": kick(right, -0.04 - 0.15 * right),
      "foot.l": [-60 * left, 10, 0],
      "foot.r": [-60 * right, 10, 0],
    };
  },
};
