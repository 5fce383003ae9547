// Which joint of one humanoid each joint of another follows, and how their rest poses differ. All of it is in the
// frame in which a body faces +Z.
import type { Body } from "./body.ts";
import {
  across,
  add,
  arc,
  cross,
  dot,
  invert,
  multiply,
  NO_TURN,
  ORIGIN,
  type Rotation,
  rotate,
  subtract,
  turnAbout,
  unit,
  type Vector,
} from "./math.ts";
import { ARM, FINGERS, fingerRoles, LEG, parentRole, SIDES, SPINE } from "./roles.ts";

/** A joint of the target that has a role. */
export interface Joint {
  readonly role: string;
  readonly node: number;
  /** The place in the list of the nearest joint above it, or -1 for the hips. */
  readonly parent: number;
  /** From that joint to this one at rest. For the hips, from the model's origin. */
  readonly offset: Vector;
  /** The source's node that it follows. Without one it keeps its rest pose on its parent. */
  readonly follows: number | undefined;
  /** That node's rotation times this is the joint's turn from its rest. */
  readonly bind: Rotation;
  /** Whether the clip has keys for its part of the body. */
  readonly isMoved: boolean;
}

/** Where a role rests. */
export function restOf({ tree, roles, facing }: Body, role: string): Vector {
  return rotate(invert(facing), tree.rest(roles[role]).position);
}

/** How a node is turned at rest. */
export function restTurn({ tree, facing }: Body, node: number): Rotation {
  return multiply(invert(facing), tree.rest(node).rotation);
}

/** The target's joints, each after those above it. `turned` holds the source's nodes that have rotation keys. */
export function mapJoints(source: Body, target: Body, turned: ReadonlySet<number>): Joint[] {
  const { tree, roles } = target;
  const followed = findFollowed(source, target, turned);
  const alignments = alignRests(source, target);
  const joints: Joint[] = [];
  const rolesByNode = new Map(Object.entries(roles).map(([role, node]) => [node, role]));
  for (const node of tree.order) {
    const role = rolesByNode.get(node);
    if (role === undefined) continue;
    const parent = joints.findLastIndex((joint) => tree.holds(joint.node, node));
    const follows = followed.get(role);
    const above = joints.findLast((joint) => joint.follows !== undefined && tree.holds(joint.node, node));
    const path = follows === undefined ? [] : [...source.tree.path(above?.follows ?? -1, follows), follows];
    // A neck or a shoulder that the source lacks is held still while the head or the arm moves.
    const standIn = role in source.roles ? role : role.replace("neck", "head").replace("Shoulder", "UpperArm");
    const keyed = standIn === role ? path : [source.roles[standIn]];
    joints.push({
      role,
      node,
      parent,
      offset: subtract(restOf(target, role), parent < 0 ? ORIGIN : restOf(target, joints[parent].role)),
      follows,
      bind: multiply(invert(restTurn(source, follows ?? -1)), alignments.get(role) ?? NO_TURN),
      isMoved: follows !== undefined && keyed.some((each) => turned.has(each)),
    });
  }
  return joints;
}

function findFollowed(source: Body, target: Body, turned: ReadonlySet<number>): Map<string, number | undefined> {
  const { tree, roles } = source;
  const followed = new Map<string, number | undefined>(Object.entries(roles));
  const arms = tree.fork(roles.leftUpperArm, roles.rightUpperArm);
  const chest = "neck" in roles && tree.holds(roles.neck, arms) ? tree.parents[roles.neck] : arms;
  const carries = (role: string, limb: string) => target.tree.holds(target.roles[role], target.roles[limb]);

  const spine = SPINE.filter((role) => role in target.roles);
  for (const role of spine) {
    const nearest = roles[role in roles ? role : (parentRole(role, roles) as string)];
    // A spine joint that the legs hang from is part of the pelvis.
    followed.set(role, carries(role, "leftUpperLeg") ? undefined : role === spine.at(-1) ? chest : nearest);
  }
  for (const role of ["neck", "leftShoulder", "rightShoulder"]) followed.set(role, roles[role] ?? chest);
  // A neck that the arms hang from may turn only if they can turn back.
  const hasArmKeys = SIDES.every((side) => turned.has(roles[`${side}Shoulder`] ?? roles[`${side}UpperArm`]));
  if ("neck" in target.roles && carries("neck", "leftUpperArm") && !hasArmKeys) followed.delete("neck");

  for (const side of SIDES) {
    // Some rigs have a wrist and then a palm, and turn both.
    const [palm, other] = tree.nodes[roles[`${side}Hand`]].children;
    const isPalm = palm !== undefined && other === undefined && !Object.values(roles).includes(palm);
    if (isPalm && /(hand|palm|base)(?!.*(end|index|finger\d))/i.test(tree.nodes[palm].name))
      followed.set(`${side}Hand`, palm);
  }
  return followed;
}

/** By role: the turn that takes the target's rest pose to the source's, as from an A-pose to a T-pose. */
function alignRests(source: Body, target: Body): Map<string, Rotation> {
  const alignments = new Map<string, Rotation>();
  const isShared = (role: string) => role in source.roles && role in target.roles;
  const line = (body: Body, from: string, to: string) => subtract(restOf(body, to), restOf(body, from));
  const swing = (start: Rotation, from: Vector, to: Vector) => multiply(arc(rotate(start, from), to), start);
  /** Points each bone as the source's does, with no more twist than it has from its parent. Gives the last turn. */
  const alignLine = (roles: readonly string[], start: Rotation) => {
    let turn = start;
    for (const [i, role] of roles.entries()) {
      const next = roles[i + 1];
      if (next) turn = swing(turn, line(target, role, next), line(source, role, next));
      alignments.set(role, turn);
    }
    return turn;
  };

  for (const side of SIDES) {
    const [leg, arm] = [LEG, ARM].map((parts) => parts.map((part) => side + part));
    alignLine(leg, NO_TURN);
    const foot = footAlignment(source, side);
    for (const part of ["Foot", "Toes"])
      alignments.set(side + part, multiply(foot, invert(footAlignment(target, side))));

    const fingers = FINGERS.map((finger) => fingerRoles(side, finger).filter(isShared));
    const knuckles = fingers.slice(1).flatMap((finger) => finger.slice(0, 1));
    let hand = alignLine(arm, NO_TURN);
    if (knuckles.length > 0) {
      const [from, to] = [target, source].map((body) => {
        const [first, last] = [knuckles[0], knuckles[knuckles.length - 1]].map((role) => line(body, arm[2], role));
        return { along: add(first, last), normal: cross(first, last) };
      });
      hand = swing(hand, from.along, to.along);
      const axis = unit(to.along);
      const normal = across(rotate(hand, from.normal), axis);
      hand = multiply(turnAbout(axis, Math.atan2(dot(cross(normal, to.normal), axis), dot(normal, to.normal))), hand);
    }
    alignments.set(arm[2], hand);
    for (const finger of fingers) alignLine(finger, hand);
  }
  return alignments;
}

/** A foot that rests on the ground is flat. One that hangs below it, as in motion capture, is splayed with its leg. */
function footAlignment(body: Body, side: string): Rotation {
  const ankle = restOf(body, `${side}Foot`);
  const [x, y] = subtract(ankle, restOf(body, `${side}LowerLeg`));
  return ankle[1] < 0 && y < 0 ? arc([0, -1, 0], [x, y, 0]) : NO_TURN;
}
