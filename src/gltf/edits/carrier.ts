// Finds the joints that a clip moves along the ground, from its keys and hierarchy alone.
import { length, subtract } from "../../pose/rig/math.ts";
import { Heading } from "./heading.ts";
import { positionOf, type RigMotion, rotationOf } from "./rig-motion.ts";

const SAMPLES = 32;
/** A move by less than this share of the character's size is noise. */
const NOISE = 0.002;
/** A root that covers less than this share of what the joints below it cover only trembles. */
const LEAST_SHARE = 0.1;

/** The topmost joint of the body that moves along the ground, or a root above it that turns on the spot. */
export function findCarrier(motion: RigMotion, vertical: boolean): number | undefined {
  const trunk = trunkOf(motion);
  const extents = trunk.map((node) => (motion.changes(node, "translation") ? extentOf(motion, node, vertical) : 0));
  const least = extents.reduce((most, extent) => Math.max(most, LEAST_SHARE * extent), NOISE * motion.size);
  const turns = (node: number) =>
    motion.changes(node, "rotation") && new Heading(linesOf(motion, node).map(rotationOf)).turns;
  return trunk.find((node, i) => extents[i] > least || turns(node));
}

/** Joints beside the carrier that have the travel in keys of their own, such as IK targets or a loose weapon. */
export function findCompanions(motion: RigMotion, carrier: number, vertical: boolean): number[] {
  const { tree } = motion.skeleton;
  const moves = (node: number) =>
    motion.changes(node, "translation") && extentOf(motion, node, vertical) > NOISE * motion.size;
  return tree.topmost(
    tree.order.filter((node) => !tree.holds(carrier, node) && !tree.holds(node, carrier) && moves(node)),
  );
}

/** The nodes that move the whole body, topmost first: down to the hips, or to where the animated joints fork. */
function trunkOf(motion: RigMotion): number[] {
  const { tree, sourceBody: body } = motion.skeleton;
  if (body) return tree.path(-1, body.roles.hips);
  const animated = tree.nodes.map(
    (_, node) => +(motion.changes(node, "translation") || motion.changes(node, "rotation")),
  );
  for (const node of tree.order.toReversed())
    if (tree.parents[node] >= 0) animated[tree.parents[node]] += animated[node];
  const busiest = (nodes: readonly number[]) => nodes.reduce((a, b) => (animated[b] > animated[a] ? b : a), nodes[0]);
  const trunk: number[] = [];
  let node = busiest(motion.clip.rest.roots);
  // The first may hold less than half, in a file of several characters.
  const most = animated[node] / 2;
  for (; animated[node] > most; node = busiest(tree.nodes[node].children)) trunk.push(node);
  return trunk;
}

/** The furthest that a node gets from where it starts. */
function extentOf(motion: RigMotion, node: number, vertical: boolean): number {
  const positions = linesOf(motion, node).map(positionOf);
  const moves = positions.map((position) => subtract(position, positions[0]));
  return Math.max(...moves.map(([x, y, z]) => length([x, vertical ? y : 0, z])));
}

function linesOf(motion: RigMotion, node: number) {
  return Array.from({ length: SAMPLES + 1 }, (_, i) => motion.lineAt(node, (motion.clip.duration * i) / SAMPLES));
}
