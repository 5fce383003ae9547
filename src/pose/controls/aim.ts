import type { Skeleton } from "../skeleton.ts";
import { forwardIn } from "./forward.ts";
import { jointsOf, mirrorAxis, offsetUp, pointDown, rotationOf, translationOf, turnJoint } from "./joints.ts";
import { Quat, Vec } from "./vector.ts";

/** Within this angle of straight behind, an aim eases back to the clips' pose, so that it never flips sides. */
const BEHIND = Math.PI / 4;
/** In radians. The search ends when a round changes the turn by less. */
const CLOSE_ENOUGH = 0.002;
const MOST_ROUNDS = 16;

const [forward, toTarget, turn, wanted, offset] = /* @__PURE__ */ Array.from({ length: 5 }, () => new Vec());
const [share, own] = /* @__PURE__ */ Array.from({ length: 2 }, () => new Quat());

/**
 * Turns a line of joints until the last one faces a target. Each takes an equal share of one turn about one axis.
 * It works in the space of the first joint's parent, where no scale or mirror further up matters.
 */
export class Aim {
  private readonly above: readonly number[];
  /** From the first joint to the last, with those in between that do not turn. */
  private readonly line: readonly number[];
  private readonly isTurned: readonly boolean[];
  /** From each joint that turns to the next, the last first. */
  private readonly bones: readonly Vec[];
  private readonly restForward: Vec;
  private readonly limit: number;

  /** @param nodes Each is below the one before. */
  constructor(skeleton: Skeleton, nodes: readonly number[], limit: number) {
    const last = nodes[nodes.length - 1];
    const path = skeleton.tree.path(-1, last);
    const line = path.splice(path.indexOf(nodes[0]));
    this.above = jointsOf(skeleton, path);
    this.line = jointsOf(skeleton, line);
    this.isTurned = line.map((node) => nodes.includes(node));
    this.bones = nodes.slice(1).map(() => new Vec());
    this.restForward = forwardIn(skeleton, last);
    this.limit = Math.min(limit, Math.PI);
  }

  /** `target` is in the model's space, and is overwritten. */
  apply(target: Vec, weight: number): void {
    const { above, line, isTurned, bones } = this;
    for (let i = 0; i < above.length; i++) pointDown(above[i], target);
    target.add(translationOf(line[0], offset), -1);
    this.measure();
    this.findTurn(target);
    share.fromVector(turn.scale(weight / (bones.length + 1)));
    for (let i = 0; i < line.length; i++) {
      if (isTurned[i]) turnJoint(line[i], share);
      if (i === line.length - 1) break;
      offset.set(share.x, share.y, share.z).rotate(rotationOf(line[i], own).invert());
      mirrorAxis(line[i], share.set(offset.x, offset.y, offset.z, share.w));
    }
  }

  /** Sets `bones` and `forward` as the pose has them. */
  private measure(): void {
    const { line, isTurned, bones } = this;
    forward.copy(this.restForward);
    for (let i = line.length - 1, count = 0; i >= 0; i--) {
      offsetUp(line[i], forward);
      for (let bone = 0; bone < count; bone++) offsetUp(line[i], bones[bone]);
      if (i === 0) break;
      if (isTurned[i]) translationOf(line[i], bones[count++]);
      else bones[count - 1].add(translationOf(line[i], offset));
    }
    forward.normalize();
  }

  /** Sets `turn`, as an axis times an angle. It takes rounds, as turning the first joints moves the last. */
  private findTurn(target: Vec): void {
    const { bones } = this;
    offset.set(0, 0, 0);
    for (let bone = 0; bone < bones.length; bone++) offset.add(bones[bone]);
    toTarget.copy(target).add(offset, -1);
    // The last joint overshoots a target that is near, compared with the line's length, so steps are shorter then.
    const distance = toTarget.length();
    const step = distance / (distance + offset.length() / 4);
    let angle = aimAtTarget();
    const fromBehind = Math.min((Math.PI - angle) / BEHIND, 1);
    const limit = this.limit * fromBehind * fromBehind * (3 - 2 * fromBehind);

    turn.set(0, 0, 0);
    for (let round = 0; round < MOST_ROUNDS; round++) {
      wanted.scale(Math.min(angle, limit)).add(turn, -1);
      turn.add(wanted, step);
      if (bones.length === 0 || wanted.dot(wanted) < CLOSE_ENOUGH ** 2) return;
      share.fromVector(offset.copy(turn).scale(1 / (bones.length + 1)));
      offset.set(0, 0, 0);
      for (let bone = 0; bone < bones.length; bone++) offset.add(bones[bone]).rotate(share);
      toTarget.copy(target).add(offset, -1);
      angle = aimAtTarget();
    }
  }
}

/** Sets `wanted` to the axis of the turn from `forward` to `toTarget`, and returns its angle. */
function aimAtTarget(): number {
  const sine = wanted.cross(forward, toTarget).length();
  wanted.scale(1 / (sine || 1));
  return Math.atan2(sine, forward.dot(toTarget));
}
