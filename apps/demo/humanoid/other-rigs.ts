// Rigs in the manner of four well-known tools. Each differs from the demo's own in all that a clip could trip over.
import type { Vec3 } from "./rig.ts";

export const TRUNK = ["hips", "spine", "chest", "neck", "head"] as const;
export const ARM = ["shoulder", "upperArm", "lowerArm", "hand"] as const;
export const LEG = ["upperLeg", "lowerLeg", "foot", "toes"] as const;
export type BodyPart = (typeof TRUNK | typeof ARM | typeof LEG)[number];

export interface OtherRig {
  title: string;
  /** How it differs, for the visitor. */
  summary: string;
  /** The names of the trunk's, an arm's and a leg's joints. "*" stands for the side. */
  names: [trunk: string[], arm: string[], leg: string[]];
  sides: [left: string, right: string];
  /** In metres. */
  unit: number;
  /** The axis of a joint that points at the next. With none, no joint is rotated at rest. */
  boneAxis?: Vec3;
  isZUp?: boolean;
  facesBack?: boolean;
  thighsHangFromSpine?: boolean;
  /** How far the arms hang below level, in degrees. */
  armDrop: number;
  /** In metres. `head` and `limb` are radii. */
  size: { leg: number; trunk: number; arm: number; shoulders: number; head: number; limb: number };
  colors: [main: string, second: string];
}

const spelt = (prefix: string, names: string) => names.split(",").map((name) => prefix + name);

export const OTHER_RIGS: readonly OtherRig[] = [
  {
    title: "Like Mixamo's",
    summary: "T-pose, in centimetres",
    names: [
      spelt("mixamorig", "Hips,Spine,Spine1,Neck,Head"),
      spelt("mixamorig*", "Shoulder,Arm,ForeArm,Hand"),
      spelt("mixamorig*", "UpLeg,Leg,Foot,ToeBase"),
    ],
    sides: ["Left", "Right"],
    unit: 0.01,
    boneAxis: [0, 1, 0],
    armDrop: 0,
    size: { leg: 0.86, trunk: 0.54, arm: 0.56, shoulders: 0.19, head: 0.125, limb: 0.055 },
    colors: ["#f08a9b", "#8a3f63"],
  },
  {
    title: "Like Unreal's",
    summary: "A-pose, Z up, short legs",
    names: [
      spelt("", "pelvis,spine_01,spine_02,neck_01,head"),
      spelt("", "clavicle_*,upperarm_*,lowerarm_*,hand_*"),
      spelt("", "thigh_*,calf_*,foot_*,ball_*"),
    ],
    sides: ["l", "r"],
    unit: 0.01,
    boneAxis: [1, 0, 0],
    isZUp: true,
    armDrop: 50,
    size: { leg: 0.55, trunk: 0.7, arm: 0.76, shoulders: 0.33, head: 0.14, limb: 0.095 },
    colors: ["#8fd16a", "#3f6b4a"],
  },
  {
    title: "Like a VRM 0.x",
    summary: "T-pose, facing backwards",
    names: [
      spelt("J_Bip_C_", "Hips,Spine,Chest,Neck,Head"),
      spelt("J_Bip_*_", "Shoulder,UpperArm,LowerArm,Hand"),
      spelt("J_Bip_*_", "UpperLeg,LowerLeg,Foot,ToeBase"),
    ],
    sides: ["L", "R"],
    unit: 1,
    facesBack: true,
    armDrop: 0,
    size: { leg: 0.42, trunk: 0.32, arm: 0.32, shoulders: 0.13, head: 0.2, limb: 0.045 },
    colors: ["#ffd866", "#8f6bff"],
  },
  {
    title: "Like a Biped",
    summary: "Inches, thighs on the spine",
    names: [
      spelt("Bip01_", "Pelvis,Spine,Spine1,Neck,Head"),
      spelt("Bip01_*_", "Clavicle,UpperArm,Forearm,Hand"),
      spelt("Bip01_*_", "Thigh,Calf,Foot,Toe0"),
    ],
    sides: ["L", "R"],
    unit: 0.0254,
    boneAxis: [1, 0, 0],
    thighsHangFromSpine: true,
    armDrop: 75,
    size: { leg: 1.12, trunk: 0.42, arm: 0.62, shoulders: 0.15, head: 0.1, limb: 0.036 },
    colors: ["#7cc4ff", "#3b55a8"],
  },
];
