import { quote } from "../../base/errors.ts";
import type { Tree } from "./tree.ts";

/**
 * A joint's name by its role: "hips", "head", "leftUpperArm" and VRM 1.0's other bone names.
 *
 * @example
 * const humanoid = { head: "skull", leftHand: "paw.l", rightHand: "paw.r" };
 * const model = await loadModel("bear.glb", { humanoid });
 */
export type Humanoid = Readonly<Record<string, string>>;

/** A node's index by its role. */
export type Roles = Readonly<Record<string, number>>;

export const SIDES = ["left", "right"] as const;
export const SPINE = ["spine", "chest", "upperChest"];
export const ARM = ["UpperArm", "LowerArm", "Hand"];
export const LEG = ["UpperLeg", "LowerLeg", "Foot"];
export const FINGERS = ["Thumb", "Index", "Middle", "Ring", "Little"];

export function fingerRoles(side: string, finger: string): string[] {
  const bones = finger === "Thumb" ? ["Metacarpal", "Proximal", "Distal"] : ["Proximal", "Intermediate", "Distal"];
  return bones.map((bone) => side + finger + bone);
}

const sided = (side: string, parts: readonly string[]) => parts.map((part) => side + part);

/** Lines of roles, each the parent of the next. */
const LINES = [
  ["hips", ...SPINE, "neck", "head", "jaw"],
  ...SIDES.flatMap((side) => [
    ["head", `${side}Eye`],
    ["hips", ...sided(side, [...LEG, "Toes"])],
    ["upperChest", ...sided(side, ["Shoulder", ...ARM])],
    ...FINGERS.map((finger) => [`${side}Hand`, ...fingerRoles(side, finger)]),
  ]),
];
const PARENTS = new Map(LINES.flatMap((line) => line.slice(1).map((role, i) => [role, line[i]])));

/** Each comes after those above it. */
export const ROLES = ["hips", ...PARENTS.keys()];
/** A humanoid has all of these. Ends come first, since the others are found from them. */
const REQUIRED = ["head", ...[2, 1, 0].flatMap((i) => SIDES.flatMap((side) => sided(side, [ARM[i], LEG[i]]))), "hips"];
/** Limbs may hang from any of these: a 3ds Max Biped's thighs hang from its spine, and its clavicles from its neck. */
const TRUNK = ["hips", ...SPINE, "neck"];

export function lackedRoles(roles: Roles): string[] {
  return REQUIRED.filter((role) => !(role in roles));
}

/** The nearest role above this one that `roles` has. */
export function parentRole(role: string, roles: Roles): string | undefined {
  const parent = PARENTS.get(role);
  return parent === undefined || parent in roles ? parent : parentRole(parent, roles);
}

/** Why no body can have these roles, or undefined. */
export function findImpossibleRole(roles: Roles, tree: Tree): string | undefined {
  const given = ROLES.filter((role) => role in roles);
  const named = (role: string) => `${role} (${quote(tree.nodes[roles[role]].name)})`;
  const descends = (role: string | undefined, from: string): boolean =>
    role !== undefined && (role === from || descends(PARENTS.get(role), from));
  for (const role of given) {
    const twin = given.find((other) => other !== role && roles[other] === roles[role]);
    if (twin) return `${named(role)} and ${twin} are the same joint`;
  }
  for (const role of given) {
    const parent = parentRole(role, roles);
    if (parent && !tree.holds(roles[parent], roles[role])) return `${named(role)} is not below ${named(parent)}`;
    const stranger = given.find(
      (other) => tree.holds(roles[other], roles[role]) && !TRUNK.includes(other) && !descends(role, other),
    );
    if (stranger) return `${named(role)} cannot be below ${named(stranger)}`;
  }
  return undefined;
}
