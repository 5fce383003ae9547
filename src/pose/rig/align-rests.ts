import type { Body } from "./body.ts";
import { add, cross, invert, multiply, type Rotation } from "./math.ts";
import { ARM, FINGERS, fingerRoles, LEG, SIDES, SPINE } from "./roles.ts";
import { restLine, stanceTurn, swing, twist } from "./stance.ts";

/** By role: the turn that takes the target's rest pose to the source's, as from an A-pose to a T-pose. */
export function alignRests(source: Body, target: Body): Map<string, Rotation> {
  const alignments = new Map<string, Rotation>();
  const stance = (part: string, side?: string) =>
    multiply(stanceTurn(source, part, side), invert(stanceTurn(target, part, side)));
  /** Points each bone as the source's does, with no more twist than it has from its parent. Gives the last turn. */
  const alignLine = (roles: readonly string[], start: Rotation) => {
    let turn = start;
    for (const [i, role] of roles.entries()) {
      const next = roles[i + 1];
      if (next) turn = swing(turn, restLine(target, role, next), restLine(source, role, next));
      alignments.set(role, turn);
    }
    return turn;
  };

  alignments.set("hips", stance("Hips"));
  for (const role of [...SPINE, "leftShoulder", "rightShoulder"]) alignments.set(role, stance("Chest"));
  for (const side of SIDES) {
    const [leg, arm] = [LEG, ARM].map((parts) => parts.map((part) => side + part));
    alignLine(leg, stance("UpperLeg", side));
    for (const part of ["Foot", "Toes"]) alignments.set(side + part, stance("Foot", side));

    const isShared = (role: string) => role in source.roles && role in target.roles;
    const fingers = FINGERS.map((finger) => fingerRoles(side, finger).filter(isShared));
    const knuckles = fingers.slice(1).flatMap((finger) => finger.slice(0, 1));
    let hand = alignLine(arm, stance("UpperArm", side));
    if (knuckles.length > 0) {
      const [from, to] = [target, source].map((body) => {
        const [first, last] = [knuckles[0], knuckles[knuckles.length - 1]].map((role) => restLine(body, arm[2], role));
        return { along: add(first, last), normal: cross(first, last) };
      });
      hand = swing(hand, from.along, to.along);
      // One knuckle shows where the hand points, but not which way its palm faces.
      if (knuckles.length > 1) hand = twist(hand, to.along, from.normal, to.normal);
    }
    alignments.set(arm[2], hand);
    for (const finger of fingers) alignLine(finger, hand);
  }
  return alignments;
}
