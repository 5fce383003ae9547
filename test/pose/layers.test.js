import { kernelInfo, Pose } from "playhead/pose";
import { describe, expect, test } from "vitest";
import { chainOf, channel, clipOf, degreesOf, layer, PATHS, skeletonOf, turn } from "./support.js";

const box = skeletonOf([{ name: "box", translation: [1, 0, 0] }]);
const at = (x, node = "box") => clipOf(channel(node, "translation", [[x, 0, 0]]));
const alongX = (values, options) =>
  clipOf(
    channel(
      "box",
      "translation",
      values.map((x) => [x, 0, 0]),
      options,
    ),
  );
const turning = (...degrees) =>
  clipOf(
    channel(
      "box",
      "rotation",
      degrees.map((angle) => turn(angle)),
    ),
  );

test("the kernel is the default path", () => {
  expect(kernelInfo().path).toBe("simd");
});

describe.each(Object.entries(PATHS))("on the %s", (_, pose) => {
  const x = (...layers) => pose(box, layers)("box")[12];
  const degrees = (...layers) => degreesOf(pose(box, layers)("box"));

  test("a channel holds its nearest key outside them, and jumps where two keys share a time", () => {
    const clip = alongX([2, 4, 10, 20], { times: [1, 2, 2, 3] });
    expect([0, 1.5, 2, 2.5, 9].map((time) => x(layer(clip, time)))).toEqual([2, 3, 10, 15, 20]);
  });

  test("STEP holds, and CUBICSPLINE scales its tangents by the interval", () => {
    const step = alongX([2, 4, 6], { interpolation: "STEP" });
    expect([0.99, 1, 2].map((time) => x(layer(step, time)))).toEqual([2, 4, 6]);
    const spline = alongX([9, 0, 3, -1, 4, 9], { interpolation: "CUBICSPLINE", times: [0, 2] });
    expect([0, 1, 2].map((time) => x(layer(spline, time)))).toEqual([0, 3, 4]);
  });

  test("keys and blends stay within 0.05° of slerp, up to a half turn", () => {
    for (let angle = 1; angle < 180; angle += 7.1) {
      const [keys, from, to] = [turning(0, angle), turning(0), turning(angle)];
      for (let t = 0.02; t < 1; t += 0.04) {
        const blended = degrees(layer(from, 0, { weight: 1 - t }), layer(to, 0, { weight: t }));
        for (const got of [degrees(layer(keys, t)), blended, degrees(layer(to, 0, { weight: t }))]) {
          expect(Math.abs(got - angle * t)).toBeLessThan(0.05);
        }
      }
    }
  });

  test("rotations take the short way", () => {
    expect(degrees(layer(turning(10, 330), 0.5))).toBeCloseTo(-10, 1);
    expect(degrees(layer(turning(10)), layer(turning(330)))).toBeCloseTo(-10, 1);
  });

  test("one priority is averaged, and what it leaves comes from below", () => {
    expect(x()).toBe(1);
    expect(x(layer(at(5), 0, { weight: 0.25 }))).toBeCloseTo(2);
    expect(x(layer(at(5), 0, { weight: 3 }), layer(at(9)))).toBeCloseTo(6);
    const high = layer(at(11), 0, { weight: 0.5, priority: 2 });
    expect(x(high, layer(at(5), 0, { weight: 0.5, priority: -1 }))).toBeCloseTo(7);
  });

  test("a constant channel at the rest value still covers a lower layer; a missing channel does not", () => {
    expect(x(layer(at(5)), layer(at(1), 0, { priority: 1 }))).toBe(1);
    expect(x(layer(at(5)), layer(turning(30), 0, { priority: 1 }))).toBe(5);
  });

  test("additive layers come last, from their own first frame, and may exaggerate", () => {
    const additive = (clip, weight) => layer(clip, 1, { additive: true, weight, priority: -5 });
    expect(x(additive(alongX([7, 9]), 0.5), layer(at(5)))).toBeCloseTo(6);
    expect(degrees(additive(turning(50, 80), 0.5), layer(turning(10)))).toBeCloseTo(25, 1);
    expect(degrees(additive(turning(50, 80), 5.5), layer(turning(10)))).toBeCloseTo(175, 1);
  });

  test("an additive rotation is in the joint's local space", () => {
    const nod = clipOf(channel("box", "rotation", [turn(0), turn(90, [1, 0, 0])]));
    const matrix = pose(box, [layer(turning(90)), layer(nod, 1, { additive: true })])("box");
    expect([matrix[1], matrix[6], matrix[8]].map(Math.round)).toEqual([1, 1, 1]);
  });

  test("a mask takes descendants in and out, and may be edited between frames", () => {
    const names = ["a", "b", "c", "d", "e", "f"];
    const chain = chainOf(names);
    const clip = clipOf(...names.map((name) => channel(name, "translation", [[1, 0, 0]])));
    const reach = (mask) => names.map(pose(chain, [layer(clip, 0, { mask })])).map((matrix) => matrix[12]);
    const mask = { include: ["b"], exclude: ["e"] };
    expect(reach(mask)).toEqual([0, 1, 2, 3, 3, 3]);
    mask.exclude[0] = "c";
    expect(reach(mask)).toEqual([0, 1, 1, 1, 1, 1]);
    expect(reach({ exclude: ["f"] })).toEqual([1, 2, 3, 4, 5, 5]);
    expect(reach({ include: [] })).toEqual([0, 0, 0, 0, 0, 0]);
  });

  test("hundreds of layers", () => {
    expect(x(...Array.from({ length: 301 }, (_, i) => layer(at(i))))).toBeCloseTo(150, 2);
  });

  test("a skeleton with no nodes, and a clip with no channels", () => {
    expect(() => pose(skeletonOf([]), [layer(at(1))])).not.toThrow();
    expect(x(layer(clipOf()))).toBe(1);
  });
});

test("morph weights are blended, masked and added like any channel", () => {
  const pose = new Pose(skeletonOf([{ name: "hat" }, { name: "face", weights: [0.2, 0] }]));
  const smile = clipOf(
    channel("face", "weights", [
      [0.4, 0.5],
      [1, 1],
    ]),
  );
  const weights = (...layers) => {
    pose.present(layers);
    return Array.from(pose.morphWeights("face"), (weight) => +weight.toFixed(5));
  };
  expect(weights(layer(smile, 1, { weight: 0.5 }))).toEqual([0.6, 0.5]);
  expect(weights(layer(smile, 1, { additive: true }))).toEqual([0.8, 0.5]);
  expect(weights(layer(smile, 1, { mask: { include: ["hat"] } }))).toEqual([0.2, 0]);
  expect(pose.morphWeights("hat")).toHaveLength(0);
  expect(pose.morphWeights(1, new Float32Array(2))[0]).toBeCloseTo(0.2);
});

test("bad arguments are refused by name, and leave the pose as it was", () => {
  const pose = new Pose(box);
  pose.present([layer(at(5))]);
  expect(() => new Pose({})).toThrow(/skeleton must be/);
  expect(() => new Pose(box, { pol: 1 })).toThrow(/Nearest: "pool"/);
  expect(() => new Pose(box, { pool: Promise.resolve() })).toThrow(/awaited/);
  expect(() => pose.present([layer({ name: "run" })])).toThrow(/must be a Clip/);
  expect(() => pose.present()).toThrow(/layers must be an array/);
  expect(() => pose.present([layer(at(1), 0, { mask: { include: "box" } })])).toThrow(/mask.include must be an array/);
  expect(() => pose.worldMatrix("bx")).toThrow(/no node "bx". Nearest: "box"/);
  for (const node of [1, -1, 0.5, null]) expect(() => pose.worldMatrix(node)).toThrow(/an index below 1/);
  expect(() => pose.worldMatrix(0, new Float32Array(3))).toThrow(/16 numbers/);
  expect(pose.worldMatrix(0)[12]).toBe(5);
});
