import { findRoles } from "./find-roles.ts";
import { joinLimbs } from "./loose-limbs.ts";
import { across, cosine, distance, length, midpoint, type Rotation, subtract, turnAbout, UP, unit } from "./math.ts";
import { findImpossibleRole, lackedRoles, type Roles } from "./roles.ts";
import type { Tree } from "./tree.ts";

/** What is known of a humanoid at rest. */
export interface Body {
  readonly tree: Tree;
  /** The hierarchy in which its limbs hang from its trunk. That is `tree`, but for a loose body. */
  readonly anatomy: Tree;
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
  /**
   * The body, if all that is wrong is that its limbs do not hang from its trunk. Its own clips keep them in place, so
   * those can be retargeted. It takes no other's, since a mask or an aim would pull it apart.
   */
  readonly loose?: Body;
}

/** The cosine of the most that an upright trunk leans. A four-legged animal's is level. */
const UPRIGHT = 0.5;
/** In thigh lengths: how far one foot must be ahead of the other, or above it. */
const MID_STRIDE = 0.5;

/** @param given Roles that are known. Unless they make a whole humanoid, the others are looked for. */
export function findBody(tree: Tree, given: Roles | false = {}): Body | NoBody {
  if (given === false) return { reason: "its humanoid option is false", isNear: false };
  const found = findBodyIn(tree, tree, given);
  const anatomy = "reason" in found && joinLimbs(tree);
  const loose = anatomy && findBodyIn(tree, anatomy, given);
  if (!loose || "reason" in loose) return found;
  return { reason: "its DEF- limbs do not hang from its DEF- spine, so parent them to it", isNear: true, loose };
}

function findBodyIn(tree: Tree, anatomy: Tree, given: Roles): Body | NoBody {
  const roles = lackedRoles(given).length === 0 ? given : findRoles(anatomy, given);
  const lacked = lackedRoles(roles);
  if (lacked.length > 0) {
    // The roles between the ends are not looked for until all four limbs end somewhere.
    const ends = lacked.filter((role) => /head|Hand|Foot/.test(role));
    const listed = ends.length > 0 ? ends : lacked;
    const hint = listed.includes("hips") ? ", from which the spine and all limbs must hang" : "";
    return { reason: `no joint was found for ${listed.join(", ")}${hint}`, isNear: listed.length <= 2 };
  }
  const impossible = findImpossibleRole(roles, anatomy);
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
  return { tree, anatomy, roles, facing: turnAbout(UP, heading), isMidStride };
}
