// Holds the kernel to the typed-array path, on random rigs, clips and layers.
import fc from "fast-check";
import { Pose } from "playhead/pose";
import { expect, test } from "vitest";
import { chainOf, channel, clipOf, largestDifference, layer, PATHS, skeletonOf, turn } from "./support.js";

const between = (min, max) => fc.integer({ min: min * 1000, max: max * 1000 }).map((n) => n / 1000);
const listOf = (item, length) => fc.array(item, { minLength: length, maxLength: length });
const often = (value, other) => fc.oneof(fc.constant(value), other);

// Two rotations a half turn apart have no short way, and rounding may choose either, so these keep within 80° of rest.
const rotation = fc
  .tuple(between(-80, 80), between(-1, 1), between(-1, 1))
  .map(([angle, x, y]) => turn(angle, [x, y, 0.3]));
const SANE = {
  translation: often([0, 0, 0], listOf(between(-1, 1), 3)),
  rotation: often([0, 0, 0, 1], rotation),
  eitherSign: fc.tuple(rotation, fc.constantFrom(1, -1, 2)).map(([q, factor]) => q.map((x) => x * factor)),
  scale: often([1, 1, 1], listOf(between(0.7, 1.3), 3)),
  tangent: between(-0.05, 0.05),
  times: often([0, 0.5, 1], fc.array(fc.oneof(between(0, 2), fc.constant(1)), { minLength: 1, maxLength: 6 })),
  time: fc.oneof(between(-0.5, 2.5), fc.constantFrom(0, 0.5, 1)),
  weight: fc.oneof(between(0, 2.5), fc.constantFrom(0, 0.5, 1)),
};

const EXTREMES = [0, 1, -1, 3e38, -3e38, 1e-44, 1e-20, 1e9, 1e19];
const extreme = fc.constantFrom(...EXTREMES);
const anything = fc.constantFrom(...EXTREMES, 0.5, Number.NaN, Infinity, -Infinity, 1e308, undefined);
const WILD = {
  translation: listOf(anything, 3),
  rotation: listOf(anything, 4),
  eitherSign: listOf(anything, 4),
  scale: listOf(anything, 3),
  tangent: anything,
  times: fc.array(extreme, { minLength: 1, maxLength: 4 }),
  time: anything,
  weight: anything,
};

function scenes(numbers) {
  const name = fc.nat(10).map((n) => `n${n}`);
  const { translation, rotation, scale, time, weight } = numbers;
  const node = fc.record({ parent: fc.nat(), translation, rotation, scale });
  const skeleton = fc
    .array(node, { minLength: 1, maxLength: 10 })
    .map((nodes) =>
      skeletonOf(nodes.map((spec, i) => ({ ...spec, name: `n${i}`, parent: (spec.parent % (i + 1)) - 1 }))),
    );
  const path = fc.constantFrom("translation", "rotation", "scale");
  const interpolation = fc.constantFrom("LINEAR", "LINEAR", "LINEAR", "STEP", "CUBICSPLINE");
  const anyChannel = fc.tuple(name, path, interpolation, numbers.times).chain(([node, path, interpolation, times]) => {
    const tangent = listOf(numbers.tangent, path === "rotation" ? 4 : 3);
    const plain = path === "rotation" ? numbers.eitherSign : numbers[path];
    const key = interpolation === "CUBICSPLINE" ? fc.tuple(tangent, numbers[path], tangent) : plain;
    const options = { interpolation, times: times.toSorted((a, b) => a - b) };
    return listOf(key, times.length).map((keys) => channel(node, path, keys, options));
  });
  const content = fc.array(anyChannel, { maxLength: 30, size: "max" }).map((channels) => clipOf(...channels));
  const names = fc.array(name, { maxLength: 3 });
  const mask = often(undefined, fc.record({ include: names, exclude: names }, { requiredKeys: [] }));
  const priority = numbers === WILD ? anything : fc.integer({ min: -1, max: 1 });
  const anyLayer = fc.record({ content, time, weight, mask, priority, additive: fc.constantFrom(false, false, true) });
  return fc.record({ skeleton, layers: fc.array(anyLayer, { maxLength: 5 }) });
}

const options = { seed: Number(process.env.SEED ?? 5), numRuns: Number(process.env.RUNS ?? 600), endOnFailure: true };

test("both paths give the same matrices", () => {
  const property = fc.property(scenes(SANE), ({ skeleton, layers }) => {
    const expected = PATHS["typed arrays"](skeleton, layers);
    const pose = new Pose(skeleton);
    // The first pose is copied out of the kernel, and the second stays in it.
    for (let round = 0; round < 2; round++) {
      pose.present(layers);
      skeleton.names.forEach((_, node) => {
        const size = Math.max(1, ...expected(node).map(Math.abs));
        expect(largestDifference(pose.worldMatrix(node), expected(node))).toBeLessThan(0.003 * size);
      });
    }
    pose.dispose();
  });
  fc.assert(property, options);
});

test.each(Object.keys(PATHS))("no key, weight or time puts NaN or infinity into a matrix: %s", (path) => {
  const property = fc.property(scenes(WILD), ({ skeleton, layers }) => {
    const matrixOf = PATHS[path](skeleton, layers);
    return skeleton.names.every((_, node) => matrixOf(node).every(Number.isFinite));
  });
  fc.assert(property, options);
});

test.each(Object.keys(PATHS))("scales that overflow only down a long chain stay finite: %s", (path) => {
  const names = Array.from({ length: 60 }, (_, i) => `n${i}`);
  const clip = clipOf(...names.map((name) => channel(name, "scale", [[100, 100, -100]])));
  const matrixOf = PATHS[path](chainOf(names, { translation: [1, 0, 0] }), [layer(clip)]);
  expect(names.every((name) => matrixOf(name).every(Number.isFinite))).toBe(true);
  expect(matrixOf("n1")[0]).toBe(10_000);
});
