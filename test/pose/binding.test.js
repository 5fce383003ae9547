import { Pose } from "playhead/pose";
import { expect, test } from "vitest";
import { occurrences } from "../../src/pose/names.ts";
import { chainOf, channel, clipOf, layer, PATHS, skeletonOf } from "./support.js";

const move = (node, x = 1, occurrence = 0) => channel(node, "translation", [[x, 0, 0]], { occurrence });

function moved(names, ...channels) {
  const matrixOf = PATHS.kernel(skeletonOf(names.map((name) => ({ name }))), [layer(clipOf(...channels))]);
  return names.map((_, node) => matrixOf(node)[12]);
}

test("exporters' prefixes and three.js's renaming make no difference, either way", () => {
  const spellings = ["left hand.r", "left_handr", "mixamorig:left hand.r", "mixamorig1left_handr", "Rig|left hand.r"];
  for (const inClip of spellings) {
    for (const inModel of spellings) expect(moved(["other", inModel], move(inClip))).toEqual([0, 1]);
  }
});

test("an exact name wins over a loose one", () => {
  expect(moved(["A:hips", "B:hips"], move("B:hips"))).toEqual([0, 1]);
  expect(moved(["handr", "hand.r"], move("hand.r", 2), move("handr", 3))).toEqual([3, 2]);
  expect(moved(["B:hips"], move("A:hips", 2), move("B:hips", 3))).toEqual([3]);
});

test("nodes of one name, or none, go by their order in the hierarchy", () => {
  expect(moved(["wheel", "", "wheel", ""], move("wheel", 2, 1), move("", 3, 1))).toEqual([0, 0, 2, 3]);
  const nodes = [[], [], [1, 0]].map((children) => ({ name: "same", children }));
  expect(occurrences({ nodes, roots: [2] })).toEqual([2, 1, 0]);
});

test("names that are properties of every object are names like any other", () => {
  expect(moved(["__proto__", "constructor"], move("constructor"), move("toString"))).toEqual([0, 1]);
});

test("a clip fits when half of its joints are found", () => {
  const pose = new Pose(chainOf(["hips"]));
  expect(pose.check(clipOf(move("hips"), move("tail")))).toBeUndefined();
  expect(pose.check(clipOf(move("hips"), move("tail"), move("wing")))).toMatch(/Missing: "tail", "wing"/);
});

test("a mask's unknown joints are named, with the nearest", () => {
  const pose = new Pose(chainOf(["mixamorig:hips", "spine", "head"]));
  expect(pose.checkMask({ include: ["hips"], exclude: ["head"] })).toBeUndefined();
  expect(pose.checkMask({ exclude: ["spnie"] })).toMatch(/"spnie".*Nearest: "spine"/);
});

test("one clip plays on two skeletons in turn", () => {
  const clip = clipOf(move("a"));
  const poses = [chainOf(["a", "b"]), chainOf(["x", "y", "z", "w", "a"])].map((skeleton) => new Pose(skeleton));
  for (const pose of [...poses, ...poses]) pose.present([layer(clip)]);
  expect([poses[0].worldMatrix("b")[12], poses[1].worldMatrix("w")[12], poses[1].worldMatrix("a")[12]]).toEqual([
    1, 0, 1,
  ]);
});
