// How a body's rest pose differs from plain standing, in the frame in which it faces +Z.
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
  type Rotation,
  rotate,
  scale,
  subtract,
  turnAbout,
  UP,
  unit,
  type Vector,
} from "./math.ts";

const LEFT: Vector = [1, 0, 0];
const DOWN: Vector = [0, -1, 0];
const FORWARD: Vector = [0, 0, 1];
/** From the ankle to the toes of a usual flat foot. */
const TO_TOES: Vector = [0, -0.55, 0.83];

/** Where a role rests. */
export function restOf({ tree, roles, facing }: Body, role: string): Vector {
  return rotate(invert(facing), tree.rest(roles[role]).position);
}

/** How a node is turned at rest. */
export function restTurn({ tree, facing }: Body, node: number): Rotation {
  return multiply(invert(facing), tree.rest(node).rotation);
}

/** From one role to another at rest. */
export function restLine(body: Body, from: string, to: string): Vector {
  return subtract(restOf(body, to), restOf(body, from));
}

/** Goes on from `start` by the shortest turn that points `from` along `to`. */
export function swing(start: Rotation, from: Vector, to: Vector): Rotation {
  return multiply(arc(rotate(start, from), to), start);
}

/** Goes on from `start` by the turn about `axis` that brings `from` nearest to `to`. */
export function twist(start: Rotation, axis: Vector, from: Vector, to: Vector): Rotation {
  const line = unit(axis);
  const side = across(rotate(start, from), line);
  return multiply(turnAbout(line, Math.atan2(dot(cross(side, to), line), dot(side, to))), start);
}

/**
 * The turn that a part of the body has at rest, from how it is in a T-pose. For a body that stands, that is none: the
 * slopes of its limbs are dealt with bone by bone. One that stands mid-stride shows it by its joints' positions.
 *
 * @param part "Hips" or "Chest", or with a side "UpperArm", "UpperLeg" or "Foot".
 */
export function stanceTurn(body: Body, part: string, side = ""): Rotation {
  const line = (from: string, to: string) => restLine(body, side + from, side + to);
  if (!body.isMidStride) {
    if (part !== "Foot" || restOf(body, `${side}Foot`)[1] >= 0) return NO_TURN;
    // A foot that hangs below the ground, as in motion capture, is splayed with its leg.
    const [x, y] = line("LowerLeg", "Foot");
    return y < 0 ? arc(DOWN, [x, y, 0]) : NO_TURN;
  }
  const frame = (along: Vector, to: Vector, side: Vector, sideTo: Vector) => twist(arc(along, to), to, side, sideTo);
  if (!side) {
    const trunk = add(line("leftUpperLeg", "leftUpperArm"), line("rightUpperLeg", "rightUpperArm"));
    const limb = part === "Hips" ? "UpperLeg" : "UpperArm";
    return frame(UP, trunk, LEFT, line(`right${limb}`, `left${limb}`));
  }
  /** A straight limb shows no hinge, and then the usual one decides. */
  const hingeOf = (upper: Vector, lower: Vector, usual: Vector) =>
    add(cross(unit(upper), unit(lower)), scale(usual, 0.1));
  if (part === "UpperArm") {
    const outwards = scale(LEFT, side === "left" ? 1 : -1);
    const [upper, usual] = [line("UpperArm", "LowerArm"), cross(outwards, FORWARD)];
    const hinge = hingeOf(upper, line("LowerArm", "Hand"), rotate(arc(outwards, upper), usual));
    return frame(outwards, upper, usual, hinge);
  }
  const [thigh, shin] = [line("UpperLeg", "LowerLeg"), line("LowerLeg", "Foot")];
  const hinge = hingeOf(thigh, shin, LEFT);
  if (part === "UpperLeg") return frame(DOWN, thigh, LEFT, hinge);
  return `${side}Toes` in body.roles
    ? frame(TO_TOES, line("Foot", "Toes"), LEFT, hinge)
    : frame(DOWN, shin, LEFT, hinge);
}
