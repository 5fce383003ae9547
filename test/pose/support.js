import { Pose } from "playhead/pose";
import { Clip, controlClip } from "../../src/pose/clip.ts";
import { evaluateTyped } from "../../src/pose/evaluate.ts";
import { Matrices } from "../../src/pose/matrices.ts";
import { Skeleton } from "../../src/pose/skeleton.ts";
import { stack } from "../../src/pose/stack.ts";

/** A skeleton from `{ name, parent, …rest values }`, parents first. */
export function skeletonOf(specs) {
  const childrenOf = (index) => specs.flatMap((spec, child) => ((spec.parent ?? -1) === index ? [child] : []));
  const rest = { name: "", translation: [0, 0, 0], rotation: [0, 0, 0, 1], scale: [1, 1, 1], weights: [] };
  const nodes = specs.map((spec, index) => ({ ...rest, ...spec, children: childrenOf(index) }));
  return new Skeleton({ nodes, roots: childrenOf(-1) });
}

/** Each node is the child of the one before. */
export const chainOf = (names, spec = {}) => skeletonOf(names.map((name, i) => ({ name, parent: i - 1, ...spec })));

/** By default its keys are a second apart. */
export function channel(node, path, values, options = {}) {
  const { times = values.map((_, i) => i), interpolation = "LINEAR", occurrence = 0 } = options;
  return {
    node,
    occurrence,
    path,
    interpolation,
    times: Float32Array.from(times),
    values: Float32Array.from(values.flat(2)),
  };
}

export function clipOf(...channels) {
  return new Clip({ name: "test", duration: Math.max(0, ...channels.map(({ times }) => times.at(-1))), channels });
}

export const layer = (content, time = 0, rest = {}) => ({ content, track: "base", time, weight: 1, ...rest });

export const controlLayer = (control, target, weight = 1) =>
  layer(controlClip({ name: "it", control }), 0, { target, weight });

export function turn(degrees, axis = [0, 0, 1]) {
  const half = (degrees * Math.PI) / 360;
  return [...axis.map((x) => (x / Math.hypot(...axis)) * Math.sin(half)), Math.cos(half)];
}

export const degreesOf = (matrix) => (Math.atan2(matrix[1], matrix[0]) * 180) / Math.PI;

export const largestDifference = (a, b) => Array.from(a).reduce((most, x, i) => Math.max(most, Math.abs(x - b[i])), 0);

/** Both give a function from a node to a copy of its matrix. */
export const PATHS = {
  kernel(skeleton, layers) {
    const pose = new Pose(skeleton);
    pose.present(layers);
    return (node) => pose.worldMatrix(node).slice();
  },
  "typed arrays"(skeleton, layers) {
    const matrices = new Matrices(skeleton);
    stack.fill(layers, skeleton);
    evaluateTyped(skeleton, matrices);
    return (node) => matrices.read().slice(skeleton.slotOf(node) * 16, skeleton.slotOf(node) * 16 + 16);
  },
};
