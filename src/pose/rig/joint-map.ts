// Which joint of one humanoid each joint of another follows. All is in the frame in which a body faces +Z.
import { alignRests } from "./align-rests.ts";
import type { Body } from "./body.ts";
import { invert, multiply, NO_TURN, ORIGIN, type Rotation, subtract, type Vector } from "./math.ts";
import { parentRole, SIDES, SPINE } from "./roles.ts";
import { restOf, restTurn } from "./stance.ts";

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

/** The target's joints, each after those above it. `turned` holds the source's nodes that have rotation keys. */
export function mapJoints(source: Body, target: Body, turned: ReadonlySet<number>): Joint[] {
  const { tree, roles } = target;
  const followed = findFollowed(source, target, turned);
  const alignments = alignRests(source, target);
  const joints: Joint[] = [];
  const rolesByNode = new Map(Object.entries(roles).map(([role, node]) => [node, role]));
  for (const node of tree.inOrder(rolesByNode.keys())) {
    const role = rolesByNode.get(node) as string;
    const parent = joints.findLastIndex((joint) => tree.holds(joint.node, node));
    const follows = followed.get(role);
    let above = joints[parent] as Joint | undefined;
    while (above && above.follows === undefined) above = joints[above.parent];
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
  const { anatomy: tree, roles } = source;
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
