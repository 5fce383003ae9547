import { findRoles } from "./find-roles.ts";
import { across, cosine, distance, length, midpoint, type Rotation, subtract, turnAbout, UP, unit } from "./math.ts";
import { findImpossibleRole, lackedRoles, type Roles } from "./roles.ts";
import type { Tree } from "./tree.ts";

/** What is known of a humanoid at rest. */
export interface Body {
  readonly tree: Tree;
  readonly roles: Roles;
  /** Turns +Z to the way that it faces. */
  readonly facing: Rotation;
  /** A file of clips may rest in a frame of one of them, with one foot ahead of the other. */
  readonly isMidStride: boolean;
}

/** Why a skeleton is no humanoid. */
export interface NoBody {
  /** A clause, such as "it has no leftFoot". */
  readonly reason: string;
  /** Whether it has so much of one that its user may expect it to be one. */
  readonly isNear: boolean;
}

/** The cosine of the most that an upright trunk leans. A four-legged animal's is level. */
const UPRIGHT = 0.5;
/** In thigh lengths: how far one foot must be ahead of the other, or above it. */
const MID_STRIDE = 0.5;

/** @param given Roles that are known. Unless they make a whole humanoid, the others are looked for. */
export function findBody(tree: Tree, given: Roles | false = {}): Body | NoBody {
  if (given === false) return { reason: "its humanoid option is false", isNear: false };
  const roles = lackedRoles(given).length === 0 ? given : findRoles(tree, given);
  const lacked = lackedRoles(roles);
  if (lacked.length > 0) {
    // The roles between the ends are not looked for until all four limbs end somewhere.
    const ends = lacked.filter((role) => /head|Hand|Foot/.test(role));
    const listed = ends.length > 0 ? ends : lacked;
    const hint = listed.includes("hips") ? ", from which the spine and all limbs must hang" : "";
    return { reason: `no joint was found for ${listed.join(", ")}${hint}`, isNear: listed.length <= 2 };
  }
  const impossible = findImpossibleRole(roles, tree);
  if (impossible) return { reason: impossible, isNear: true };

  const at = (role: string) => tree.rest(roles[role]).position;
  const between = (part: string) => midpoint(at(`left${part}`), at(`right${part}`));
  const trunk = subtract(between("UpperArm"), between("UpperLeg"));
  if (!(cosine(trunk, UP) > UPRIGHT)) return { reason: "it does not stand upright along +Y", isNear: false };
  const pelvis = subtract(at("leftUpperLeg"), at("rightUpperLeg"));
  const stride = length(across(subtract(at("leftFoot"), at("rightFoot")), unit(pelvis)));
  const isMidStride = stride > MID_STRIDE * distance(at("leftUpperLeg"), at("leftLowerLeg"));
  const yaw = Math.atan2(-pelvis[2], pelvis[0]);
  // A pelvis swings with each step, so then the nearest axis is the way that the body goes.
  const heading = isMidStride ? Math.round(yaw / (Math.PI / 2)) * (Math.PI / 2) : yaw;
  return { tree, roles, facing: turnAbout(UP, heading), isMidStride };
}
