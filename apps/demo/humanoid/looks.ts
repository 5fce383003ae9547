import { SIDES, sign } from "./rig.ts";
import { blob, limb, type Part } from "./shapes.ts";

const VISOR = "#1c2340";
const GOLD = "#ffc53d";
const RED = "#f2485b";

interface Colors {
  head: string;
  torso: string;
  limbs: string;
  boots: string;
  eyes: string;
  scarf: string;
  blade: string;
}

function body(colors: Colors): Part[] {
  return [
    blob("pelvis", colors.limbs, [0, 0.68, 0], [0.18, 0.1, 0.13], 0.7),
    blob("spine", colors.limbs, [0, 0.8, 0], [0.15, 0.12, 0.12]),
    blob("chest", colors.torso, [0, 0.94, 0], [0.22, 0.185, 0.165], 0.65),
    blob("chest", GOLD, [0, 0.93, 0.155], [0.05, 0.05, 0.025]),
    blob("chest", colors.scarf, [0, 1.125, 0], [0.19, 0.055, 0.18], 0.8),
    blob("scarf", colors.scarf, [0, 0.93, -0.19], [0.1, 0.21, 0.018], 0.5),
    blob("head", colors.head, [0, 1.38, 0], [0.29, 0.23, 0.24], 0.55),
    blob("head", VISOR, [0, 1.37, 0.105], [0.235, 0.15, 0.15], 0.45),
    blob("hand.r", colors.blade, [-0.25, 0.58, 0.35], [0.026, 0.05, 0.24], 0.7),
    blob("hand.r", GOLD, [-0.25, 0.58, 0.11], [0.03, 0.1, 0.025]),
    ...SIDES.flatMap((side) => {
      const x = sign(side);
      return [
        blob("eyes", colors.eyes, [0.095 * x, 1.385, 0.25], [0.036, 0.058, 0.016]),
        blob("head", colors.boots, [0.29 * x, 1.37, 0], [0.04, 0.085, 0.085]),
        blob(`upperarm.${side}`, colors.torso, [0.25 * x, 1.03, 0], [0.08, 0.08, 0.08]),
        limb([`upperarm.${side}`, `forearm.${side}`, `hand.${side}`], colors.limbs, 0.052),
        blob(`hand.${side}`, colors.head, [0.25 * x, 0.585, 0], [0.078, 0.085, 0.082]),
        limb([`thigh.${side}`, `shin.${side}`, `foot.${side}`], colors.limbs, 0.068),
        blob(`foot.${side}`, colors.boots, [0.11 * x, 0.075, 0.04], [0.088, 0.075, 0.145], 0.65),
      ];
    }),
  ];
}

/** Nothing here is orange, which on the Sync page means "wrong". */
function plain(): Part[] {
  const [head, torso, limbs] = ["#fff4e0", "#2ec4b6", "#56639c"];
  return [
    ...body({ head, torso, limbs, boots: torso, eyes: "#8ffcff", scarf: RED, blade: "#dfe8ff" }),
    blob("antenna", limbs, [0, 1.67, 0], [0.014, 0.1, 0.014]),
    blob("antenna", RED, [0, 1.78, 0], [0.05, 0.05, 0.05]),
  ];
}

function armour(): Part[] {
  const [steel, dark, purple] = ["#b9c6dd", "#4b5575", "#8f6bff"];
  return [
    ...body({ head: steel, torso: steel, limbs: dark, boots: purple, eyes: GOLD, scarf: purple, blade: "#f2f7ff" }),
    blob("head", GOLD, [0, 1.52, 0.01], [0.305, 0.03, 0.265], 0.5),
    blob("head", steel, [0, 1.43, 0.255], [0.022, 0.1, 0.02]),
    blob("antenna", RED, [0, 1.7, -0.06], [0.05, 0.14, 0.22]),
    blob("forearm.l", purple, [0.335, 0.7, 0], [0.03, 0.21, 0.18], 0.8),
    blob("forearm.l", GOLD, [0.36, 0.7, 0], [0.03, 0.06, 0.06]),
    ...SIDES.flatMap((side) => [
      blob(`upperarm.${side}`, GOLD, [0.28 * sign(side), 1.05, 0], [0.115, 0.09, 0.12]),
      blob(`shin.${side}`, steel, [0.11 * sign(side), 0.37, 0.03], [0.078, 0.085, 0.07]),
    ]),
  ];
}

/** Two meshes on one rig, so that either plays the other's clips. */
export const LOOKS = { plain, armour };
