// A clip that binds by name to a rig with other units or axes. Two files may also just stand in different poses, so
// keys are changed only on evidence: a joint that differs in its parent's terms, but not in the model's.
import { type Channel, mapValues } from "../channel.ts";
import {
  cosine,
  invert,
  length,
  likeness,
  multiply,
  NO_TURN,
  percentile,
  type Rotation,
  rotate,
  scale,
  subtract,
} from "./math.ts";
import type { Pairing } from "./pairing.ts";

/** Cosines: directions within 10° agree, and those over 30° apart differ. */
const AGREE = Math.cos(Math.PI / 18);
const DIFFER = Math.cos(Math.PI / 6);
/** Two sizes of one model differ by less than this, and two units of length by more. */
const OTHER_UNIT = 2;

interface Bone {
  readonly node: number;
  /** The target's length over the source's, in the parent's terms and in the model's. */
  readonly localRatio: number;
  readonly modelRatio: number;
  readonly differsLocally: boolean;
  readonly agreesInModel: boolean;
}

const conversions = new WeakMap<Pairing, Conversion>();

/** Takes keys from the source's units and axes to the target's. */
export class Conversion {
  /** Whether the axes differ in a way that the rest poses do not explain. */
  readonly isImpossible: boolean;
  private readonly pairing: Pairing;
  /** The target's size over the source's, in the models' spaces; undefined if their units are the same. */
  private readonly sizeRatio: number | undefined;
  /** The source's nodes whose axes are not their matches'. */
  private readonly turned = new Set<number>();

  static of(pairing: Pairing): Conversion {
    const conversion = conversions.get(pairing) ?? new Conversion(pairing);
    conversions.set(pairing, conversion);
    return conversion;
  }

  private constructor(pairing: Pairing) {
    const { source, matched } = pairing;
    const bones = matched.flatMap((node) => measureBone(pairing, node) ?? []);
    const unexplained = bones.filter((bone) => bone.differsLocally && !bone.agreesInModel);
    this.pairing = pairing;
    this.isImpossible = unexplained.length > Math.max(1, bones.length / 2);
    this.sizeRatio = findSizeRatio(pairing, bones);

    for (const bone of bones) if (bone.differsLocally && bone.agreesInModel) this.turned.add(source.parents[bone.node]);
    for (const node of matched) {
      const parent = source.parents[node];
      const [a, b] = pairing.parentsOf(node);
      const isParentTurned = likeness(a.rotation, b.rotation) < DIFFER;
      if (isParentTurned && likeness(this.axesOf(node), NO_TURN) > AGREE) this.turned.add(parent);
      // A tip has no child to show its axes, so it follows its parent.
      if (this.turned.has(parent) && source.sizes[node] === 0) this.turned.add(node);
    }
  }

  /** Whether a node's keys change. */
  affects(node: number): boolean {
    return this.sizeRatio !== undefined || this.turned.has(node) || this.turned.has(this.pairing.source.parents[node]);
  }

  /** Each change is linear, so it holds for a spline's tangents too. */
  convert(channel: Channel, node: number): Channel {
    if (!this.affects(node)) return channel;
    const { pairing, sizeRatio, turned } = this;
    const [from, to] = pairing.parentsOf(node);
    const outer = turned.has(pairing.source.parents[node]) ? multiply(invert(to.rotation), from.rotation) : NO_TURN;
    const inner = turned.has(node) ? this.axesOf(node) : NO_TURN;
    if (channel.path === "rotation") return mapValues(channel, (value) => multiply(multiply(outer, value), inner));
    if (channel.path === "translation") {
      const factor = sizeRatio === undefined ? 1 : (sizeRatio * from.size) / to.size;
      return mapValues(channel, (value) => scale(rotate(outer, value), factor));
    }
    const [given, wanted] = pairing.restsOf(node).map((rest) => length(rest.scale));
    const factor = sizeRatio === undefined || given === 0 ? 1 : wanted / given;
    const axes = [0, 1, 2].map((axis) => rotate(inner, [+(axis === 0), +(axis === 1), +(axis === 2)]));
    return mapValues(channel, (value) =>
      axes.map((axis) => factor * axis.reduce((s, x, i) => s + x * x * value[i], 0)),
    );
  }

  /** The axes of a node's match, in the node's own. */
  private axesOf(node: number): Rotation {
    const { source, target, matches } = this.pairing;
    return multiply(invert(source.rest(node).rotation), target.rest(matches[node]).rotation);
  }
}

/** Undefined for a node that lies on its parent, and so shows neither units nor axes. */
function measureBone(pairing: Pairing, node: number): Bone | undefined {
  const { source, target, matches } = pairing;
  const [a, b] = pairing.restsOf(node).map(({ translation }) => translation);
  const [from, to] = pairing.parentsOf(node);
  const inSource = subtract(source.rest(node).position, from.position);
  const inTarget = subtract(target.rest(matches[node]).position, to.position);
  if (!(length(inSource) > 1e-6 && length(inTarget) > 1e-6)) return undefined;
  return {
    node,
    localRatio: length(b) / length(a),
    modelRatio: length(inTarget) / length(inSource),
    differsLocally: cosine(a, b) < DIFFER,
    agreesInModel: cosine(inSource, inTarget) > AGREE,
  };
}

function findSizeRatio(pairing: Pairing, bones: readonly Bone[]): number | undefined {
  const isNear = (ratio: number, most: number) => ratio < most && ratio > 1 / most;
  if (bones.length === 0) {
    // With no length to go by, only the scale of a parent that both have can show other units.
    const hasOtherScale = (node: number) => {
      const [from, to] = pairing.parentsOf(node);
      return pairing.matches[pairing.source.parents[node]] >= 0 && !isNear(from.size / to.size, OTHER_UNIT);
    };
    return pairing.matched.some(hasOtherScale) ? 1 : undefined;
  }
  const median = (kind: "localRatio" | "modelRatio") => {
    const ratios = bones.map((bone) => bone[kind]);
    return percentile(ratios, 0.5);
  };
  const [local, model] = [median("localRatio"), median("modelRatio")];
  if (isNear(local, OTHER_UNIT)) return undefined;
  if (isNear(model, 1.25)) return 1;
  // Parts that merely lie elsewhere differ by no common factor, and a lone one seldom by as much as a unit does.
  const agreeing = bones.filter((bone) => isNear(bone.localRatio / local, OTHER_UNIT)).length;
  return agreeing > Math.max(1, bones.length / 2) || !isNear(local, 30) ? model : undefined;
}
