import { clamp } from "../../base/numbers.ts";
import type { Body } from "./body.ts";
import { legLength, restHeights } from "./ground.ts";
import type { Joint } from "./joint-map.ts";
import {
  add,
  arc,
  cosine,
  cross,
  distance,
  dot,
  length,
  midpoint,
  multiply,
  ORIGIN,
  type Rotation,
  rotate,
  scale,
  subtract,
  turnAbout,
  UP,
  unit,
  type Vector,
} from "./math.ts";
import { ARM, LEG, SIDES, SPINE } from "./roles.ts";
import { Rotations } from "./rotations.ts";
import type { SourceMotion } from "./source-motion.ts";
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

/** One side's limbs, as places in the list of joints. */
interface Limbs {
  readonly arm: readonly number[];
  readonly leg: readonly number[];
  /** The parts of the foot that can touch the ground, each with its standing height on the source and the target. */
  readonly soles: readonly { joint: number; from: number; to: number }[];
}

/** Puts a humanoid into the pose of another, one key at a time, in the frame in which both face +Z. */
export class Follower {
  /** By joint: its turn from its rest, in the model's space. */
  readonly turns: Rotations;
  /** Where the hips joint is. */
  hips: Vector = ORIGIN;
  private readonly joints: readonly Joint[];
  private readonly binds: Rotations;
  /** Left, then right. */
  private readonly sides: readonly Limbs[];
  /** Each bone of a limb, as the joints at its ends. */
  private readonly bones: readonly { start: number; end: number }[];
  /** The joints that lean with the trunk, lowest first. */
  private readonly trunk: readonly number[];
  /** By joint, for those in `placed`: where it is, measured from the hips. */
  private readonly positions: Vector[];
  private readonly placed: readonly number[];
  /** By joint, for those in `watched`: where the source has that role, in the target's size and place. */
  private readonly wanted: Vector[];
  private readonly watched: readonly number[];
  private readonly leg: number;
  /** A place of the source, times `ratio` and plus `shift`, is one of the target. */
  private readonly ratio: number;
  private readonly shift: Vector;
  private readonly placesFeet: boolean;

  /** @param standing The source's standing height for each of `soles`. Undefined when the hips stay where they are. */
  constructor(source: Body, target: Body, joints: readonly Joint[], soles: string[], standing: number[] | undefined) {
    const { tree, roles } = target;
    const jointsWhere = (test: (joint: Joint) => boolean) => [...joints.keys()].filter((i) => test(joints[i]));
    const jointOf = (role: string) => joints.findIndex((joint) => joint.role === role);
    this.joints = joints;
    this.turns = new Rotations(joints.length);
    this.binds = Rotations.from(joints.map(({ bind }) => bind));
    this.positions = joints.map(() => ORIGIN);
    this.wanted = joints.map(() => ORIGIN);

    this.leg = legLength(target);
    this.ratio = this.leg / (legLength(source) || 1);
    const heights = restHeights(target, soles);
    const standsAt = (sole: number) => (standing?.[sole] ?? 0) * this.ratio;
    const [from, to] = [source, target].map((body) =>
      midpoint(restOf(body, "leftUpperLeg"), restOf(body, "rightUpperLeg")),
    );
    const [x, , z] = subtract(to, scale(from, this.ratio));
    this.shift = [x, heights[0] - standsAt(0), z];

    this.sides = SIDES.map((side) => ({
      arm: ARM.map((part) => jointOf(side + part)),
      leg: LEG.map((part) => jointOf(side + part)),
      soles: soles.map((part, i) => ({
        joint: jointOf(side + part),
        from: standsAt(i) + this.shift[1],
        to: heights[i],
      })),
    }));
    const limbs = this.sides.flatMap(({ arm, leg }) => [arm, leg]);
    this.bones = limbs.flatMap((limb) => [0, 1].map((i) => ({ start: limb[i], end: limb[i + 1] })));
    this.watched = [
      ...new Set([...limbs.flat(), ...this.sides.flatMap((side) => side.soles.map(({ joint }) => joint))]),
    ];
    this.placed = jointsWhere(({ role }) => /spine|hest|neck|Shoulder|UpperArm|Leg|Foot|Toes/.test(role));
    this.placesFeet =
      standing !== undefined && this.sides.every(({ leg }) => joints[leg[0]].isMoved && joints[leg[1]].isMoved);

    const pivot = joints.find(({ role, isMoved }) => isMoved && SPINE.includes(role))?.node;
    const carriesArm = (node: number) => SIDES.some((side) => tree.holds(node, tree.parents[roles[`${side}UpperArm`]]));
    this.trunk = jointsWhere(({ node }) => pivot !== undefined && tree.holds(pivot, node) && carriesArm(node));
  }

  /** Takes the pose that the source is in now. */
  follow(source: SourceMotion): void {
    const { joints, turns, positions, wanted } = this;
    for (let i = 0; i < joints.length; i++) {
      const { follows, parent } = joints[i];
      if (follows === undefined) turns.set(i, turns.get(parent));
      else turns.setProduct(i, source.rotations, source.slotOf(follows), this.binds, i);
    }
    for (const i of this.watched) wanted[i] = add(scale(source.positionOf(joints[i].role), this.ratio), this.shift);
    // A source may stretch a limb or bend it between its roles, so each bone is pointed by where the joints are.
    for (const { start, end } of this.bones) {
      this.turn(start, arc(rotate(turns.get(start), joints[end].offset), subtract(wanted[end], wanted[start])));
    }
    for (const i of this.placed) {
      const { offset, parent } = joints[i];
      positions[i] = add(positions[parent], rotate(turns.get(parent), offset));
    }
    if (this.trunk.length > 0) this.lean();
    // Rigs put their hips joint anywhere, so it is the point between the thighs that follows the source's.
    this.hips = subtract(this.between(wanted, "leg"), this.between(positions, "leg"));
    if (this.placesFeet) this.placeFeet();
  }

  /** The point between the tops of both arms, or of both legs. */
  private between(places: readonly Vector[], limb: "arm" | "leg"): Vector {
    return midpoint(places[this.sides[0][limb][0]], places[this.sides[1][limb][0]]);
  }

  /** Spines have any number of joints, so the trunk is turned until it points from thighs to shoulders as wanted. */
  private lean(): void {
    const { positions, wanted } = this;
    const direction = unit(subtract(this.between(wanted, "arm"), this.between(wanted, "leg")));
    const pivot = positions[this.trunk[0]];
    const shoulders = subtract(this.between(positions, "arm"), pivot);
    const thighs = subtract(this.between(positions, "leg"), pivot);
    // The shoulders keep their distance from the pivot, and go onto the wanted line from the thighs.
    const along = dot(thighs, direction);
    const reach = Math.sqrt(Math.max(along ** 2 - dot(thighs, thighs) + dot(shoulders, shoulders), 0)) - along;
    const correction = arc(shoulders, add(thighs, scale(direction, reach)));
    for (const joint of this.trunk) this.turn(joint, correction);
  }

  /** Raises or lowers the hips for the foot that bears the weight, and bends the legs for the rest. */
  private placeFeet(): void {
    const { positions, wanted, hips } = this;
    const left = this.measureFoot(this.sides[0]);
    const right = this.measureFoot(this.sides[1]);
    const leftShare = 1 / (1 + Math.exp((left.height - right.height) / (LIFTED * this.leg)));
    const rise = left.error * leftShare + right.error * (1 - leftShare);
    for (const { leg, error } of [left, right]) {
      const [thigh, knee, ankle] = leg;
      // A foot that went with a wider or narrower pelvis would slide as that turns, so a small difference is made up.
      const apart = subtract(wanted[thigh], add(positions[thigh], hips));
      const madeUp = scale(apart, Math.min((MOST_WIDTH * this.leg) / (length(apart) || 1), 1));
      const goal = add(subtract(wanted[ankle], wanted[thigh]), madeUp);
      this.reach(thigh, knee, ankle, [goal[0], positions[ankle][1] - positions[thigh][1] + error - rise, goal[2]]);
    }
    this.hips = add(hips, scale(UP, rise));
  }

  /** How high a foot should be, and by how much it is too low. */
  private measureFoot({ leg, soles }: Limbs) {
    let height = Infinity;
    let got = Infinity;
    for (const { joint, from, to } of soles) {
      height = Math.min(height, this.wanted[joint][1] - from);
      got = Math.min(got, this.positions[joint][1] + this.hips[1] - to);
    }
    return { leg, height, error: height - got };
  }

  /** Moves an ankle towards `goal`, which is measured from the thigh. */
  private reach(thigh: number, knee: number, ankle: number, goal: Vector): void {
    const { positions } = this;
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
    this.turn(thigh, swung);
    this.turn(knee, multiply(swung, bent));
  }

  private turn(joint: number, further: Rotation): void {
    this.turns.set(joint, multiply(further, this.turns.get(joint)));
  }
}
