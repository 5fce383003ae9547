import { readFileSync } from "node:fs";
import { loadModel } from "playhead/gltf";
import { kernelInfo, Pose } from "playhead/pose";
import { threeEvaluator } from "playhead/three";
import { createPosePool } from "playhead/workers";
import * as THREE from "three";
import { clone } from "three/examples/jsm/utils/SkeletonUtils.js";
import { describe, expect, test } from "vitest";
import { channel, clipOf, degreesOf, largestDifference, layer } from "../pose/support.js";
import { hasModels, modelsDir } from "../support/shared.js";
import { gltfLoader } from "./loader.js";
import { drawn, figure, hop, named, raise } from "./support.js";

const sizeOf = (numbers) => numbers.reduce((most, x) => Math.max(most, Math.abs(x)), 1);

describe.each([false, true])("with direct: %s", (direct) => {
  function raised(root = figure()) {
    const evaluator = threeEvaluator(root, { direct });
    for (const time of [0, 1]) evaluator.present([layer(raise, time)]);
    return { root, evaluator, find: (name) => root.getObjectByName(name) };
  }
  const where = (object) =>
    object
      .getWorldPosition(new THREE.Vector3())
      .toArray()
      .map((x) => Math.round(x * 1e3) / 1e3 + 0);

  test("bones, props and morphs move, and can be asked where they are before the scene is updated", () => {
    const { root, find } = raised();
    root.position.z = 5;
    expect([where(find("hand")), where(find("sword"))]).toEqual([
      [1, 1, 5],
      [1, 2, 5],
    ]);
    expect([find("body"), find("face")].map((mesh) => mesh.morphTargetInfluences[0])).toEqual([0, 1]);
  });

  test("what no clip moves stays the user's", () => {
    const { evaluator, find } = raised();
    find("sword").position.x = 4;
    evaluator.present([layer(raise, 1)]);
    expect(where(find("sword"))).toEqual([1, 5, 0]);
  });

  test("bounding spheres and raycasts see the pose", () => {
    const { root, find } = raised();
    root.updateMatrixWorld();
    const ray = new THREE.Raycaster(new THREE.Vector3(1.1, 1.2, 9), new THREE.Vector3(0, 0, -1));
    expect(ray.intersectObject(find("body"))).toHaveLength(1);
    expect(find("body").boundingSphere.center.distanceTo(new THREE.Vector3(1, 1, 0))).toBeLessThan(0.5);
  });

  test("evaluators of one root share their key and rest pose, whatever their modes", () => {
    const { root, evaluator } = raised();
    const second = threeEvaluator(root, { direct: !direct });
    expect(second.key).toBe(evaluator.key);
    expect(threeEvaluator(figure()).key).not.toBe(evaluator.key);
    second.present([layer(raise, 1)]);
    second.present([]);
    expect(largestDifference(drawn(root), drawn(figure()))).toBeLessThan(1e-6);
  });

  test("after dispose the character is at rest and three.js's again", () => {
    raised().evaluator.dispose();
    const { root, evaluator, find } = raised();
    const before = kernelInfo().usedBytes;
    evaluator.dispose();
    if (direct) expect(kernelInfo().usedBytes).toBeLessThan(before);
    const plain = figure();
    for (const top of [root, plain]) top.getObjectByName("hips").rotation.z = 1;
    expect(largestDifference(drawn(root), drawn(plain))).toBeLessThan(1e-6);
    expect(find("face").matrixWorld).not.toBe(find("body").matrixWorld);
  });

  test("a clone of an animated character is a character of its own", () => {
    const copy = clone(raised().root);
    threeEvaluator(copy, { direct }).present([layer(raise, 0)]);
    copy.updateMatrixWorld();
    expect(copy.getObjectByName("sword").matrixWorld.elements[12]).toBeCloseTo(3);
  });
});

describe("direct mode draws what the default mode does", () => {
  const rider = (root, options) => {
    const other = figure();
    root.getObjectByName("hand").add(other);
    for (const time of [0, 0.4]) threeEvaluator(other, options).present([layer(raise, time)]);
  };
  const CHANGES = {
    "the root and its parent move": (root) => {
      root.position.set(3, 4, 5);
      root.parent.rotation.y = 1;
      root.scale.set(1, 2, -1);
    },
    "a node between the root and the bones moves": (root) => root.getObjectByName("rig").rotateX(1),
    "a prop is added": (root) => root.getObjectByName("arm").add(new THREE.Group().add(new THREE.PerspectiveCamera())),
    "a prop changes hands": (root) => root.getObjectByName("hips").attach(root.getObjectByName("sword")),
    "a prop is dropped": (root) => root.parent.attach(root.getObjectByName("sword")),
    "a prop has a pivot": (root) =>
      Object.assign(root.getObjectByName("sword").rotateZ(1), { pivot: new THREE.Vector3(1, 1, 0) }),
    "the first skinned mesh is removed": (root) => root.translateX(2).getObjectByName("body").removeFromParent(),
    "a skinned mesh gets a child": (root) => root.translateX(2).getObjectByName("face").add(new THREE.Object3D()),
    "the renderer makes the bone texture": (root) => root.getObjectByName("body").skeleton.computeBoneTexture(),
    "the skin is bound again": (root) => root.getObjectByName("body").skeleton.calculateInverses(),
    "another character is attached": rider,
  };

  test.each(Object.keys(CHANGES))("when %s", (change) => {
    const [expected, actual] = [false, true].map((direct) => {
      const root = figure();
      const scene = new THREE.Scene().add(root);
      const evaluator = threeEvaluator(root, { direct });
      for (const time of [0.1, 0.2]) evaluator.present([layer(raise, time)]);
      drawn(scene);
      CHANGES[change](root, { direct });
      return [[layer(raise, 0.7)], [layer(raise, 0.9), layer(hop)], []].flatMap((layers) => {
        evaluator.present(layers);
        return drawn(scene);
      });
    });
    expect(actual).toHaveLength(expected.length);
    expect(largestDifference(actual, expected)).toBeLessThan(1e-4);
  });

  test("with a worker pool, and it marks the bone texture for upload", async () => {
    const pool = await createPosePool({ workers: 1 });
    const [expected, actual] = [{}, { direct: true, pool }].map((options) => {
      const scene = new THREE.Scene().add(...Array.from({ length: 70 }, figure));
      const skin = scene.getObjectByName("body").skeleton.computeBoneTexture();
      const evaluators = scene.children.map((root) => threeEvaluator(root, options));
      for (const frame of [1, 2, 3])
        for (const [i, e] of evaluators.entries()) e.present([layer(raise, (i * frame) / 210)]);
      return [...drawn(scene), skin.boneTexture.version];
    });
    expect(largestDifference(actual, expected)).toBeLessThan(1e-4);
    await pool.dispose();
  });
});

test("a bone's Euler angles stay true, and can be changed after a frame", () => {
  const root = figure();
  const [evaluator, arm] = [threeEvaluator(root), root.getObjectByName("arm")];
  for (const time of [0.5, 1 / 3]) {
    evaluator.present([layer(raise, time)]);
    arm.rotation.z += Math.PI / 18;
    root.updateMatrixWorld();
    expect(degreesOf(arm.matrixWorld.elements)).toBeCloseTo(time * 90 + 10, 1);
  }
  evaluator.present([layer(raise, 1)]);
  expect(arm.rotation.clone().z).toBeCloseTo(Math.PI / 2);
  expect(arm.rotation).toBeInstanceOf(THREE.Euler);
});

test("the root may itself be the animated mesh", () => {
  const mesh = named(new THREE.Mesh(), "door");
  threeEvaluator(mesh).present([layer(clipOf(channel("door", "translation", [[2, 0, 0]])))]);
  expect(mesh.position.x).toBe(2);
});

test("bad arguments are refused by name", () => {
  expect(() => threeEvaluator({ scene: figure() })).toThrow(/such as gltf.scene/);
  expect(() => threeEvaluator(figure(), { dirct: true })).toThrow(/Nearest: "direct"/);
  expect(() => threeEvaluator(figure(), { pool: { finish() {} } })).toThrow(/direct must be true/);
});

describe.skipIf(!hasModels)("GLTFLoader's scenes match the headless pose, in both modes", () => {
  test.each([
    "derived-meshopt/Knight.meshopt.glb",
    "derived-meshopt/Fox.meshopt.glb",
    "threejs-robot/RobotExpressive.glb",
    "khronos-samples/BoxAnimated/glTF-Binary/BoxAnimated.glb",
    "khronos-samples/RecursiveSkeletons/glTF-Binary/RecursiveSkeletons.glb",
    "khronos-samples/AnimatedMorphCube/glTF-Binary/AnimatedMorphCube.glb",
    "khronos-samples/InterpolationTest/glTF-Binary/InterpolationTest.glb",
  ])("%s", async (file) => {
    const bytes = new Uint8Array(readFileSync(modelsDir + file));
    const model = await loadModel(bytes);
    const pose = new Pose(model.skeleton);
    const results = [];
    for (const direct of [false, true]) {
      const gltf = await gltfLoader().parseAsync(bytes.buffer, "");
      const objects = await gltf.parser.getDependencies("node");
      const wrapper = new THREE.Group().add(gltf.scene);
      const evaluator = threeEvaluator(wrapper, { direct });
      for (const info of model.clips.slice(0, 14)) {
        const layers = [layer(await model.load(info), info.duration * 0.4, { weight: 0.9 })];
        for (const each of [pose, evaluator, evaluator]) each.present(layers);
        results[+direct] = drawn(wrapper);
        objects.forEach((object, node) => {
          const weights = (object.isGroup ? object.children[0] : object).morphTargetInfluences ?? [];
          const matrix = pose.worldMatrix(node);
          expect(largestDifference(object.matrixWorld.elements, matrix)).toBeLessThan(1e-3 * sizeOf(matrix));
          expect(largestDifference(pose.morphWeights(node), weights)).toBeLessThan(1e-6);
        });
      }
    }
    expect(largestDifference(...results)).toBeLessThan(1e-4 * sizeOf(results[0]));
  });
});
