import { clamp } from "../../base/numbers.ts";
import type { Skeleton } from "../skeleton.ts";
import { forwardIn } from "./forward.ts";
import {
  jointsOf,
  offsetDown,
  pointDown,
  pointUp,
  rotationOf,
  setRotation,
  translationOf,
  turnJoint,
} from "./joints.ts";
import { Quat, Vec } from "./vector.ts";

/** The sine of the bend below which a limb is too straight to show its side. */
const NEARLY_STRAIGHT = 0.02;
/** Uneven scale on the upper joint makes a bend miss its length, and each further round corrects that. */
const MOST_ROUNDS = 8;
const CLOSE_ENOUGH = 1e-5;

const [root, tip, upperBone, lowerBone, side, spare] = /* @__PURE__ */ Array.from({ length: 6 }, () => new Vec());
const [turn, upperBefore, lowerBefore] = /* @__PURE__ */ Array.from({ length: 3 }, () => new Quat());

/** Bends a limb until its end is at a target: first the lower joint for the distance, then the upper for the direction. */
export class Reach {
  private readonly above: readonly number[];
  /** From the upper joint to the end, with any twist joints. */
  private readonly line: readonly number[];
  /** The lower joint's place in `line`. */
  private readonly middle: number;
  /** Where the end goes when a straight limb bends, in the space of the lower joint's parent. */
  private readonly usualSide: Vec;
  private readonly isRelative: boolean;

  constructor(skeleton: Skeleton, [upper, lower, end]: readonly number[], isRelative: boolean) {
    const { tree, body } = skeleton;
    const path = tree.path(-1, end);
    const line = path.splice(path.indexOf(upper));
    const isKnee = lower === body?.roles.leftLowerLeg || lower === body?.roles.rightLowerLeg;
    this.above = jointsOf(skeleton, path);
    this.line = jointsOf(skeleton, line);
    this.middle = line.indexOf(lower);
    this.usualSide = forwardIn(skeleton, tree.parents[lower]).scale(isKnee ? -1 : 1);
    this.isRelative = isRelative;
  }

  /** `target` is in the model's space, and is overwritten. */
  apply(target: Vec, weight: number): void {
    const { above, line, isRelative } = this;
    const upper = line[0];
    const lower = line[this.middle];
    for (let i = 0; i < above.length; i++) (isRelative ? offsetDown : pointDown)(above[i], target);
    translationOf(upper, root);
    this.findTip(0, tip).add(root, -1);
    if (isRelative) target.add(tip);
    else target.add(root, -1);
    rotationOf(upper, upperBefore);
    rotationOf(lower, lowerBefore);

    const distance = target.length();
    for (let round = 0; round < MOST_ROUNDS && Math.abs(tip.length() - distance) > CLOSE_ENOUGH * distance; round++) {
      const isAtLimit = this.bend(distance);
      this.findTip(0, tip).add(root, -1);
      if (isAtLimit && round > 0) break;
    }
    turnJoint(upper, turn.fromArc(tip, target));
    if (weight === 1) return;
    keepShare(upper, upperBefore, weight);
    keepShare(lower, lowerBefore, weight);
  }

  /** The end's place, in the space of the parent of `line[from]`. */
  private findTip(from: number, out: Vec): Vec {
    out.set(0, 0, 0);
    for (let i = this.line.length - 1; i >= from; i--) pointUp(this.line[i], out);
    return out;
  }

  /** Turns the lower joint until the end is `distance` from the upper one. True if the limb cannot do that. */
  private bend(distance: number): boolean {
    const { line, middle } = this;
    upperBone.set(0, 0, 0);
    for (let i = 1; i < middle; i++) pointDown(line[i], upperBone);
    translationOf(line[middle], spare);
    upperBone.scale(-1).add(spare);
    this.findTip(middle, lowerBone).add(spare, -1);
    const a = upperBone.length();
    const b = lowerBone.length();
    const span = spare.copy(upperBone).add(lowerBone).length();
    // The bones are measured below the upper joint's scale, and the distance above it.
    const c = span > 0 ? (distance * span) / tip.length() : distance;
    const needed = (c * c - a * a - b * b) / (2 * a * b);
    const cosine = clamp(needed, -1, 1);

    side.copy(lowerBone).normalize().flatten(upperBone.normalize());
    const doubt = NEARLY_STRAIGHT - side.length();
    if (doubt > 0) side.add(spare.copy(this.usualSide).flatten(upperBone), doubt);
    if (side.length() < 1e-9) side.squareTo(upperBone);
    side.normalize().scale(Math.sqrt(1 - cosine * cosine));
    turnJoint(line[middle], turn.fromArc(lowerBone, side.add(upperBone, cosine)));
    return cosine !== needed;
  }
}

/** Leaves a joint only `share` of the way from `before` to where it is now. */
function keepShare(joint: number, before: Quat, share: number): void {
  turn.multiply(rotationOf(joint, turn), before.invert()).scale(share);
  setRotation(joint, turn.multiply(turn, before.invert()));
}
