// A crowd with no renderer. Its pictures are compared in crowd-pixels.test.js.
import { loadModel } from "playhead/gltf";
import { kernelInfo, Pose } from "playhead/pose";
import { threeCrowd, threeEvaluator } from "playhead/three";
import * as THREE from "three";
import { describe, expect, test } from "vitest";
import { makeOtherBody } from "../../apps/demo/humanoid/other-body.ts";
import { OTHER_RIGS } from "../../apps/demo/humanoid/other-rigs.ts";
import { loadKernel } from "../../src/pose/kernel/kernel.ts";
import { Palette } from "../../src/pose/palette.ts";
import { chainOf, channel, clipOf, controlLayer, largestDifference, layer, turn } from "../pose/support.js";
import { drawn, figure, hop, named, raise } from "./support.js";

const rayAt = (x, y) => new THREE.Raycaster(new THREE.Vector3(x, y, 20), new THREE.Vector3(0, 0, -1));

describe("picking", () => {
  test("a ray meets a member where it meets a clone", () => {
    const [crowd, copy] = [threeCrowd(figure()), figure()];
    const member = crowd.add();
    const reach = controlLayer({ reach: { joint: "sword", relative: true } }, [-0.2, 0.1, 0]);
    const layers = [layer(raise, 0.7), layer(hop, 0, { weight: 0.2 }), reach];
    for (const evaluator of [member, threeEvaluator(copy)]) evaluator.present(layers);
    for (const { position, quaternion, scale } of [member, copy]) {
      position.set(1, -1, 2);
      quaternion.set(...turn(25, [1, 2, 0]));
      scale.set(1.5, 1, -0.7);
    }
    const scenes = [crowd.object, copy].map((object) => new THREE.Group().add(object).translateX(-2));
    for (const scene of scenes) drawn(scene);
    const describeHit = ({ object, distance }) => `${object.name} ${distance.toFixed(2)}`;
    const [actual, expected] = scenes.map((scene) =>
      Array.from({ length: 144 }, (_, i) => rayAt((i % 12) * 0.41 - 1, Math.floor(i / 12) * 0.41 - 1.5)).map((ray) =>
        ray.intersectObject(scene).map(describeHit).sort(),
      ),
    );
    expect(new Set(expected.flat().map((hit) => hit.split(" ")[0]))).toEqual(new Set(["body", "face", "sword"]));
    expect(actual).toEqual(expected);
  });

  test("it finds the nearest, and nothing that is hidden", () => {
    const crowd = threeCrowd(figure());
    const [far, near] = [crowd.add(), crowd.add()];
    near.position.z = 3;
    expect(crowd.pick(rayAt(3.2, 0.1))).toMatchObject({ member: near, object: { name: "sword" }, distance: 16.5 });
    near.setMeshVisible("hand", false);
    expect(crowd.pick(rayAt(3.2, 0.1)).member).toBe(far);
    far.visible = false;
    expect(crowd.pick(rayAt(3.2, 0.1))).toBeUndefined();
  });
});

test("a member plays another rig's clip, and controls, as a clone does", async () => {
  const model = await loadModel(new URL("../../dist/demo/humanoid.glb", import.meta.url).pathname);
  model.catalog.publishControl({ name: "look", aim: { joints: ["@spine", "@head"] } });
  model.catalog.publishControl({ name: "grab", reach: { joint: "@leftHand" } });
  const [dance, look, grab] = await Promise.all(
    ["dance", "look", "grab"].map((name) => model.load(model.catalog.get(name))),
  );
  const layers = [
    layer(dance, 0.3),
    layer(look, 0, { target: [-4, 3, 2] }),
    layer(grab, 0, { target: [0.5, 1.5, 0.3] }),
  ];
  const [crowd, copy] = [threeCrowd(makeOtherBody(OTHER_RIGS[1])), makeOtherBody(OTHER_RIGS[1])];
  const member = crowd.add();
  expect(member.describe(dance)).toMatch(/retargeted/);
  for (const evaluator of [member, member, threeEvaluator(copy)]) evaluator.present(layers);
  copy.updateMatrixWorld();
  const rays = Array.from({ length: 150 }, (_, i) => rayAt((i % 10) * 0.13 - 0.6, Math.floor(i / 10) * 0.11));
  const [actual, expected] = [crowd.object, copy].map((object) =>
    rays.map((ray) => ray.intersectObject(object)[0]?.distance ?? 0),
  );
  expect(expected.filter(Boolean).length).toBeGreaterThan(30);
  expect(largestDifference(actual, expected)).toBeLessThan(1e-3);
});

test("members come and go, and each keeps its own pose", () => {
  const before = kernelInfo().usedBytes;
  const crowd = threeCrowd(figure());
  const members = Array.from({ length: 600 }, (_, i) => {
    const member = crowd.add();
    member.position.x = i * 10;
    if (i % 2) member.present([layer(raise, 1)]);
    return member;
  });
  const leavers = members.filter((_, i) => i % 3 === 0 || i === 599);
  for (const member of [...leavers, ...leavers]) {
    member.dispose();
    member.present([layer(hop)]);
  }
  expect(crowd.members).toHaveLength(600 - leavers.length);
  for (const i of [0, 1, 2, 3, 595, 596, 597, 598, 599]) {
    const sword = i % 2 ? rayAt(i * 10 + 1.1, 2.2) : rayAt(i * 10 + 3.2, 0.1);
    expect(members.indexOf(crowd.pick(sword)?.member)).toBe(leavers.includes(members[i]) ? -1 : i);
  }

  const scene = new THREE.Scene().add(crowd.object);
  const held = kernelInfo().usedBytes - before;
  crowd.dispose();
  expect([crowd.members, scene.children]).toEqual([[], []]);
  expect(kernelInfo().usedBytes - before).toBeLessThan(held / 10);
  expect(() => crowd.add()).toThrow(/disposed/);
});

test("the root is only read, and may be playing", () => {
  const root = figure();
  threeEvaluator(root).present([layer(raise, 1)]);
  const before = JSON.stringify([drawn(root), root]);
  const crowd = threeCrowd(root);
  const member = crowd.add();
  expect(crowd.pick(rayAt(3.2, 0.1)).object.name).toBe("sword");
  member.present([layer(hop)]);
  crowd.dispose();
  expect(JSON.stringify([drawn(root), root])).toBe(before);
});

test("a root that is a node of its file gives members its transform, once", () => {
  const rig = figure().getObjectByName("rig");
  rig.userData.name = "rig";
  rig.scale.setScalar(2);
  const crowd = threeCrowd(rig);
  expect(crowd.add().scale.x).toBe(2);
  expect(crowd.pick(rayAt(6.2, 0.1)).object.name).toBe("sword");
});

describe("what a crowd cannot do is refused by name", () => {
  const withProp = (prop) => figure().add(named(prop, "prop"));
  const meshOf = (material) => new THREE.Mesh(new THREE.BoxGeometry(), material);
  const objectSpace = { normalMap: new THREE.Texture(), normalMapType: THREE.ObjectSpaceNormalMap };
  test.each([
    ["Sprite", () => new THREE.Sprite()],
    ["Line", () => new THREE.LineSegments()],
    ["InstancedMesh", () => new THREE.InstancedMesh(undefined, undefined, 2)],
    ["RawShaderMaterial", () => meshOf(new THREE.RawShaderMaterial())],
    ["object space", () => meshOf(new THREE.MeshStandardMaterial(objectSpace))],
  ])("%s, unless it is hidden", (kind, make) => {
    expect(() => threeCrowd(withProp(make()))).toThrow(new RegExp(`${kind}.*"prop"`));
    expect(() => threeCrowd(withProp(Object.assign(make(), { visible: false })))).not.toThrow();
  });

  test("a plain clone, another renderer, and wrong names", () => {
    expect(() => threeCrowd(figure().clone())).toThrow(/"body".*SkeletonUtils/);
    expect(() => threeCrowd({ scene: figure() })).toThrow(/such as gltf.scene/);
    const crowd = threeCrowd(figure());
    const member = crowd.add();
    expect(() => crowd.object.getObjectByName("body").onBeforeRender({ isWebGPURenderer: true })).toThrow(/WebGPU/);
    expect(() => member.setMeshVisible("sord", false)).toThrow(/Nearest: "sword"/);
    expect(member.check(clipOf(channel("tail", "rotation", [turn(9)])))).toMatch(/tail/);
    expect(member.checkMask({ include: ["amr"] })).toMatch(/"arm"/);
  });
});

test("the kernel's palette is the fallback's", () => {
  const pose = new Pose(chainOf(["a", "b", "c"], { translation: [1, 2, 3], scale: [1, -2, 0.5] }));
  for (const time of [0, 0.6])
    pose.present([layer(clipOf(channel("b", "rotation", [turn(0), turn(80, [1, 1, 0])])), time)]);
  const matrix = (angle) => new THREE.Matrix4().makeRotationY(angle).setPosition(angle, 1, 2).elements;
  const palette = new Palette(
    [2, 0, 1].map((slot) => ({
      slot,
      before: slot === 2 ? matrix(1) : undefined,
      after: matrix(slot),
      centre: [slot, 1, -1],
      halfSize: [0.5, slot, 2],
    })),
  );
  const typed = new Float32Array(44);
  const kernel = loadKernel();
  const at = kernel.workspace(typed.byteLength) >> 2;
  palette.write(pose.matrices, typed, 0);
  palette.write(pose.matrices, kernel.f32, at);
  const withoutPadding = (values) => values.filter((_, i) => i !== 3 && i !== 7);
  expect(largestDifference(withoutPadding(typed), withoutPadding(kernel.f32.slice(at, at + 44)))).toBeLessThan(1e-4);
});
