export type Vec3 = readonly [x: number, y: number, z: number];
export type Side = "l" | "r";
type Limb = "upperarm" | "forearm" | "hand" | "thigh" | "shin" | "foot";
export type JointName =
  "hips" | "pelvis" | "spine" | "chest" | "head" | "eyes" | "antenna" | "scarf" | `${Limb}.${Side}`;

export interface Joint {
  name: JointName;
  parent?: JointName;
  /** In metres, relative to the model, which faces +Z. No joint is rotated at rest. */
  at: Vec3;
}

export const SIDES: readonly Side[] = ["l", "r"];
/** The thigh and the shin are equally long. */
export const LEG_BONE = 0.28;

/** The sign of X on that side. */
export const sign = (side: Side): number => (side === "l" ? 1 : -1);

function limbs(side: Side): Joint[] {
  const x = sign(side);
  return [
    { name: `upperarm.${side}`, parent: "chest", at: [0.25 * x, 1.04, 0] },
    { name: `forearm.${side}`, parent: `upperarm.${side}`, at: [0.25 * x, 0.83, 0] },
    { name: `hand.${side}`, parent: `forearm.${side}`, at: [0.25 * x, 0.63, 0] },
    { name: `thigh.${side}`, parent: "pelvis", at: [0.11 * x, 0.1 + 2 * LEG_BONE, 0] },
    { name: `shin.${side}`, parent: `thigh.${side}`, at: [0.11 * x, 0.1 + LEG_BONE, 0] },
    { name: `foot.${side}`, parent: `shin.${side}`, at: [0.11 * x, 0.1, 0] },
  ];
}

/** Parents come first. The pelvis turns with the legs alone, so that a layer masked to the spine keeps its aim. */
export const JOINTS: readonly Joint[] = [
  { name: "hips", at: [0, 0.7, 0] },
  { name: "pelvis", parent: "hips", at: [0, 0.68, 0] },
  { name: "spine", parent: "hips", at: [0, 0.76, 0] },
  { name: "chest", parent: "spine", at: [0, 0.92, 0] },
  { name: "head", parent: "chest", at: [0, 1.14, 0] },
  { name: "eyes", parent: "head", at: [0, 1.39, 0.2] },
  { name: "antenna", parent: "head", at: [0, 1.59, 0] },
  { name: "scarf", parent: "chest", at: [0, 1.12, -0.17] },
  ...SIDES.flatMap(limbs),
];

export const jointIndex = (name: JointName): number => JOINTS.findIndex((joint) => joint.name === name);
export const restPosition = (name: JointName): Vec3 => JOINTS[jointIndex(name)].at;

/** Where a joint rests, relative to its parent. */
export function restOffset({ at, parent }: Joint): Vec3 {
  const [x, y, z] = parent ? restPosition(parent) : [0, 0, 0];
  return [at[0] - x, at[1] - y, at[2] - z];
}
