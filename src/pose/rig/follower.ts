import type { Body } from "./body.ts";
import { legLength, restHeights } from "./ground.ts";
import type { Joint } from "./joint-map.ts";
import {
  add,
  arc,
  clamp,
  cosine,
  cross,
  distance,
  dot,
  length,
  midpoint,
  multiply,
  NO_TURN,
  ORIGIN,
  type Rotation,
  rotate,
  scale,
  subtract,
  turnAbout,
  unit,
  type Vector,
} from "./math.ts";
import type { Placement } from "./placement.ts";
import { ARM, LEG, SIDES, SPINE } from "./roles.ts";
import { restOf } from "./stance.ts";

/** In radians: the most that a knee bends, and that a leg swings, away from the source's to put its foot in place. */
const MOST_BEND = 0.17;
const MOST_SWING = 0.1;
/** In leg lengths: the most that a foot is moved to stand where the source's does, and not below its own hip. */
const MOST_WIDTH = 0.03;
/** In leg lengths: the most that a foot is raised or lowered so that it need not slide. */
const MOST_LIFT = 0.02;
/** A straight leg barely shortens as it bends. This, in leg lengths a radian, keeps its knee from snapping. */
const DAMPING = 0.06;
/** A foot that is this many leg lengths higher than the other has about a third of its say in the hips' height. */
const LIFTED = 0.05;

/** Puts a humanoid into the pose of another, one key at a time, in the frame in which both face +Z. */
export class Follower {
  /** By joint: its turn from its rest, and its position, in the model's space. */
  readonly turns: Rotation[];
  readonly positions: Vector[];
  private readonly source: Body;
  private readonly joints: readonly Joint[];
  /** A joint's place in `joints`, by role. */
  private readonly at: Record<string, number>;
  /** Each limb's bones, as the joints at their two ends. */
  private readonly bones: (readonly [number, number])[];
  /** The joints that lean with the trunk, lowest first. */
  private readonly trunk: number[];
  private readonly leg: number;
  /** The target's lengths over the source's. */
  private readonly ratio: number;
  /** The parts of a foot that can touch the ground, each with its standing height on the source and on the target. */
  private readonly soles: { part: string; from: number; to: number }[];
  /** Added to a scaled place of the source, it gives the target's. */
  private readonly shift: Vector;
  private readonly placesFeet: boolean;

  /** @param standing The source's standing height for each of `soles`. Undefined when the hips stay where they are. */
  constructor(source: Body, target: Body, joints: readonly Joint[], soles: string[], standing: number[] | undefined) {
    const at = Object.fromEntries(joints.map(({ role }, index) => [role, index]));
    const limbs = SIDES.flatMap((side) => [ARM, LEG].map((parts) => parts.map((part) => at[side + part])));
    const heights = restHeights(target, soles);
    this.source = source;
    this.joints = joints;
    this.at = at;
    this.turns = joints.map(() => NO_TURN);
    this.positions = joints.map(() => ORIGIN);
    this.bones = limbs.flatMap(([upper, lower, end]) => [[upper, lower] as const, [lower, end] as const]);
    this.leg = legLength(target);
    this.ratio = this.leg / (legLength(source) || 1);
    this.soles = soles.map((part, i) => ({ part, from: standing?.[i] ?? 0, to: heights[i] }));

    const pivot = joints.find(({ role, isMoved }) => isMoved && SPINE.includes(role))?.node;
    const { tree, roles } = target;
    const leans = ({ role, node }: Joint) =>
      pivot !== undefined &&
      tree.holds(pivot, node) &&
      !role.endsWith("UpperArm") &&
      (tree.holds(node, roles.leftUpperArm) || tree.holds(node, roles.rightUpperArm));
    this.trunk = [...joints.keys()].filter((index) => leans(joints[index]));

    const [from, to] = [source, target].map((body) => between((role) => restOf(body, role), "UpperLeg"));
    const [x, , z] = subtract(to, scale(from, this.ratio));
    this.shift = [x, heights[0] - this.soles[0].from * this.ratio, z];
    this.placesFeet =
      standing !== undefined && SIDES.every((side) => LEG.slice(0, 2).every((part) => joints[at[side + part]].isMoved));
  }

  follow(pose: readonly Placement[]): void {
    const { joints, turns, positions } = this;
    const wanted = (role: string) => pose[this.source.roles[role]].position;
    for (let i = 0; i < joints.length; i++) {
      const { follows, bind, parent } = joints[i];
      turns[i] = follows === undefined ? turns[parent] : multiply(pose[follows].rotation, bind);
    }
    // A source may stretch a limb or bend it between its roles, so each bone is pointed by where the joints are.
    for (const [start, end] of this.bones) {
      const bone = subtract(wanted(joints[end].role), wanted(joints[start].role));
      turns[start] = multiply(arc(rotate(turns[start], joints[end].offset), bone), turns[start]);
    }
    for (let i = 0; i < joints.length; i++) {
      const { offset, parent } = joints[i];
      positions[i] = parent < 0 ? ORIGIN : add(positions[parent], rotate(turns[parent], offset));
    }
    if (this.trunk.length > 0) this.lean(wanted);

    // Rigs put their hips joint anywhere, so it is the point between the thighs that follows the source's.
    const thighs = between((role) => positions[this.at[role]], "UpperLeg");
    const hips = subtract(add(scale(between(wanted, "UpperLeg"), this.ratio), this.shift), thighs);
    positions[0] = this.placesFeet ? this.placeFeet(wanted, hips) : hips;
  }

  /** Spines have any number of joints, so the trunk is turned until it points from thighs to shoulders as wanted. */
  private lean(wanted: (role: string) => Vector): void {
    const got = (role: string) => this.positions[this.at[role]];
    const direction = unit(subtract(between(wanted, "UpperArm"), between(wanted, "UpperLeg")));
    const pivot = this.positions[this.trunk[0]];
    const shoulders = subtract(between(got, "UpperArm"), pivot);
    const thighs = subtract(between(got, "UpperLeg"), pivot);
    // The shoulders keep their distance from the pivot, and go onto the wanted line from the thighs.
    const along = dot(thighs, direction);
    const reach = Math.sqrt(Math.max(along ** 2 - dot(thighs, thighs) + dot(shoulders, shoulders), 0)) - along;
    const correction = arc(shoulders, add(thighs, scale(direction, reach)));
    for (const joint of this.trunk) this.turns[joint] = multiply(correction, this.turns[joint]);
  }

  /** Raises or lowers the hips for the foot that bears the weight, and bends the legs for the rest. Gives the hips. */
  private placeFeet(wanted: (role: string) => Vector, hips: Vector): Vector {
    const { at, positions, ratio, soles } = this;
    const feet = SIDES.map((side) => {
      let [height, got] = [Infinity, Infinity];
      for (const { part, from, to } of soles) {
        height = Math.min(height, (wanted(side + part)[1] - from) * ratio);
        got = Math.min(got, positions[at[side + part]][1] + hips[1] - to);
      }
      return { side, height, error: height - got };
    });
    const [left, right] = feet;
    const leftShare = 1 / (1 + Math.exp((left.height - right.height) / (LIFTED * this.leg)));
    const rise = left.error * leftShare + right.error * (1 - leftShare);
    for (const { side, error } of feet) {
      const [thigh, knee, ankle] = LEG.map((part) => at[side + part]);
      const sourceThigh = scale(wanted(`${side}UpperLeg`), ratio);
      // A foot that went with a wider or narrower pelvis would slide as that turns, so a small difference is made up.
      const apart = subtract(add(sourceThigh, this.shift), add(positions[thigh], hips));
      const madeUp = scale(apart, Math.min((MOST_WIDTH * this.leg) / (length(apart) || 1), 1));
      const [x, , z] = add(subtract(scale(wanted(`${side}Foot`), ratio), sourceThigh), madeUp);
      this.reach(thigh, knee, ankle, [x, positions[ankle][1] - positions[thigh][1] + error - rise, z]);
    }
    return add(hips, [0, rise, 0]);
  }

  /** Moves an ankle towards `goal`, which is measured from the thigh. */
  private reach(thigh: number, knee: number, ankle: number, goal: Vector): void {
    const { positions, turns } = this;
    const upper = subtract(positions[knee], positions[thigh]);
    const lower = subtract(positions[ankle], positions[knee]);
    const hinge = cross(upper, lower);
    const span = distance(positions[thigh], positions[ankle]);
    const shortening = length(hinge) / (span || 1);
    const bend = ((span - length(goal)) * shortening) / (shortening ** 2 + (DAMPING * this.leg) ** 2 || 1);
    const bent = turnAbout(unit(hinge), clamp(bend, -MOST_BEND, MOST_BEND));
    const reached = add(upper, rotate(bent, lower));
    // What is left of the error goes into the foot's height, since sliding shows more.
    const [x, y, z] = goal;
    const height = Math.sign(y) * Math.sqrt(Math.max(dot(reached, reached) - x * x - z * z, 0));
    const aim = [x, y + clamp(height - y, -MOST_LIFT * this.leg, MOST_LIFT * this.leg), z];
    const swing = Math.min(Math.acos(clamp(cosine(reached, aim), -1, 1)), MOST_SWING);
    const swung = turnAbout(unit(cross(reached, aim)), swing);
    turns[thigh] = multiply(swung, turns[thigh]);
    turns[knee] = multiply(swung, multiply(bent, turns[knee]));
  }
}

/** The point between a pair of roles. */
function between(positionOf: (role: string) => Vector, part: "UpperArm" | "UpperLeg"): Vector {
  return midpoint(positionOf(`left${part}`), positionOf(`right${part}`));
}
