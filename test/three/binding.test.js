// Which objects and channels an evaluator writes, and what it leaves alone.
import { readFileSync } from "node:fs";
import { loadModel } from "playhead/gltf";
import { threeEvaluator } from "playhead/three";
import * as THREE from "three";
import { clone } from "three/examples/jsm/utils/SkeletonUtils.js";
import { describe, expect, test } from "vitest";
import { channel, clipOf, largestDifference, layer, turn } from "../pose/support.js";
import { gltfLoader } from "./loader.js";
import { drawn, figure, hop, named, raise } from "./support.js";

const sway = clipOf(channel("hips", "rotation", [turn(0), turn(60)]));
const rise = (node, options) => clipOf(channel(node, "translation", [[0, 2, 0]], options));

/** As GLTFLoader names a node. */
function loaded(name, object = new THREE.Object3D()) {
  object.userData.name = name;
  return named(object, THREE.PropertyBinding.sanitizeNodeName(name));
}

/** What one evaluator draws for these layers. */
function alone(layers) {
  const root = figure();
  threeEvaluator(root).present(layers);
  return drawn(root);
}

describe.each([
  [false, false],
  [false, true],
  [true, false],
  [true, true],
])("two evaluators of one root (direct: %s and %s)", (...modes) => {
  test("each move their own channels", () => {
    const root = figure();
    const evaluators = modes.map((direct) => threeEvaluator(root, { direct }));
    const layers = [layer(raise, 1), layer(sway, 1)];
    for (let frame = 0; frame < 2; frame++) for (const i of [0, 1]) evaluators[i].present([layers[i]]);
    expect(largestDifference(drawn(root), alone(layers))).toBeLessThan(1e-5);
  });

  test("do so too while one has a pose interval", () => {
    const root = figure();
    const [often, seldom] = modes.map((direct) => threeEvaluator(root, { direct }));
    const layers = [layer(raise, 1), layer(sway, 1)];
    for (let frame = 0; frame < 6; frame++) {
      often.present([layers[0]]);
      if (frame < 2) seldom.present([layers[1]]);
      else seldom.repeat();
    }
    expect(largestDifference(drawn(root), alone(layers))).toBeLessThan(1e-5);
  });

  test("leave each other what their masks leave out", () => {
    const root = figure();
    const both = clipOf(channel("hips", "rotation", [turn(60)]), channel("hand", "rotation", [turn(30)]));
    const evaluators = modes.map((direct) => threeEvaluator(root, { direct }));
    const layers = [{ include: ["arm"] }, { exclude: ["arm"] }].map((mask) => layer(both, 0, { mask }));
    for (let frame = 0; frame < 2; frame++) for (const i of [0, 1]) evaluators[i].present([layers[i]]);
    expect(largestDifference(drawn(root), alone([layer(both)]))).toBeLessThan(1e-5);
  });
});

test("a pose from before direct mode does not come back after it", () => {
  const root = figure();
  threeEvaluator(root).present([layer(sway, 1)]);
  const direct = threeEvaluator(root, { direct: true });
  for (const layers of [[layer(sway, 1)], []]) direct.present(layers);
  threeEvaluator(root).present([layer(raise, 1)]);
  expect(largestDifference(drawn(root), alone([layer(raise, 1)]))).toBeLessThan(1e-5);
});

describe.each([false, true])("with direct: %s", (direct) => {
  test("a new evaluator drives what its root holds now", () => {
    const [player, second] = [new THREE.Group().add(figure()), figure()];
    const old = threeEvaluator(player, { direct });
    old.present([layer(raise, 1)]);
    player.clear().add(second);
    const evaluator = threeEvaluator(player, { direct });
    evaluator.present([layer(raise, 0.5)]);
    drawn(player);
    expect(evaluator.key).not.toBe(old.key);
    expect(largestDifference(drawn(second), alone([layer(raise, 0.5)]))).toBeLessThan(1e-5);
  });

  test("a wrapper takes over from its model's evaluator, and knows the rest pose", () => {
    const model = figure();
    threeEvaluator(model, { direct }).present([layer(raise, 1), layer(hop)]);
    const layers = [layer(raise, 1, { weight: 0.5 }), layer(hop, 0, { weight: 0.5 })];
    threeEvaluator(new THREE.Group().add(model), { direct }).present(layers);
    expect(largestDifference(drawn(model), alone(layers))).toBeLessThan(1e-5);
  });

  test("a rider with the same joints is left to its own evaluator", () => {
    const [horse, rider] = [figure(), figure()];
    horse.getObjectByName("hips").add(rider).children.reverse();
    threeEvaluator(rider, { direct }).present([]);
    threeEvaluator(horse, { direct }).present([layer(raise, 1)]);
    const tip = (arm) => arm.children[0].getWorldPosition(new THREE.Vector3()).y;
    expect(horse.getObjectsByProperty("name", "arm").map(tip)).toEqual([0, expect.closeTo(1)]);
  });

  test("repeat takes back what the game added", () => {
    const root = figure();
    const evaluator = threeEvaluator(root, { direct });
    const layers = [layer(raise, 1), layer(hop)];
    evaluator.present(layers);
    root.getObjectByName("arm").rotation.y += 0.3;
    root.getObjectByName("rig").position.y += 1;
    root.getObjectByName("face").morphTargetInfluences[0] -= 0.5;
    threeEvaluator(figure()).present([layer(raise, 0.2)]);
    evaluator.repeat();
    expect(largestDifference(drawn(root), alone(layers))).toBeLessThan(1e-5);
  });

  test("a plain clone is reported, but its morphs can still be played", () => {
    const evaluator = threeEvaluator(figure().clone(), { direct });
    expect(evaluator.check(raise)).toMatch(/"body".*SkeletonUtils.clone/);
    expect(evaluator.check(clipOf(channel("face", "weights", [[1]])))).toBeUndefined();
    expect(threeEvaluator(clone(figure()), { direct }).check(raise)).toBeUndefined();
    expect(threeEvaluator(figure().getObjectByName("body")).check(sway)).toMatch(/holds them too/);
  });
});

test("a loaded scene that is turned and scaled inside a group is still its file's rig", async () => {
  const bytes = new Uint8Array(readFileSync(new URL("../../dist/demo/humanoid.glb", import.meta.url)));
  const [model, { scene }] = [await loadModel(bytes), await gltfLoader().parseAsync(bytes.buffer, "")];
  scene.rotateX(2).scale.setScalar(0.01);
  const evaluator = threeEvaluator(new THREE.Group().add(new THREE.Group().add(scene).rotateY(1)));
  const clip = await model.load(model.clips[0]);
  expect([evaluator.check(clip), evaluator.describe(clip)]).toEqual([undefined, undefined]);
});

test("a clip that moves one morph target leaves the others to the game", () => {
  const root = figure();
  const face = Object.assign(root.getObjectByName("face"), { morphTargetInfluences: [0, 0] });
  const evaluator = threeEvaluator(root);
  face.morphTargetInfluences[0] = 0.25;
  evaluator.present([layer(clipOf({ ...channel("face", "weights", [[1]]), morph: 1 }))]);
  expect(face.morphTargetInfluences).toEqual([0.25, 1]);
});

describe("a joint's Euler angles", () => {
  test("are the object that the game kept, and a turn added to them never piles up", () => {
    const root = figure();
    const arm = root.getObjectByName("arm");
    const [kept, evaluator] = [arm.rotation, threeEvaluator(root)];
    for (const layers of [[layer(raise, 0.5)], [layer(raise, 0.5)], [], []]) {
      evaluator.present(layers);
      kept.x += 0.3;
      expect(new THREE.Euler().setFromQuaternion(arm.quaternion).x).toBeCloseTo(0.3);
    }
    expect(arm.rotation).toBe(kept);
  });

  test("behave as three.js's own", () => {
    const root = figure();
    const [arm, plain] = [root.getObjectByName("arm"), new THREE.Object3D()];
    const evaluator = threeEvaluator(root);
    const other = new THREE.Quaternion(...turn(40, [1, 2, 3]));
    for (const change of [
      ({ rotation }) => rotation.setFromQuaternion(other),
      ({ rotation }) => rotation.set(0.1, 4, 0.2),
      ({ rotation }) => rotation.reorder("ZYX"),
      (object) => object.rotateX(1),
    ]) {
      evaluator.present([layer(raise, 0.5)]);
      plain.quaternion.copy(arm.quaternion);
      for (const object of [arm, plain]) change(object);
      expect(arm.rotation.toArray()).toEqual(plain.rotation.toArray().map((x) => (x.at ? x : expect.closeTo(x))));
      expect(arm.quaternion.angleTo(plain.quaternion)).toBeLessThan(1e-3);
    }
  });
});

describe("what GLTFLoader adds to a scene", () => {
  test("a light's target and a prop are not taken for an unnamed node", () => {
    const [light, prop, unnamed] = [loaded("Sun", new THREE.SpotLight()), new THREE.Mesh(), new THREE.Object3D()];
    const scene = new THREE.Group().add(light.add(light.target), loaded("Hand").add(prop), unnamed);
    threeEvaluator(scene).present([layer(rise(""))]);
    expect([light.target, prop, unnamed].map(({ position }) => position.y)).toEqual([0, 0, 2]);
  });

  test("a name in a node's extras does not hide its own, nor does the game's name for it", () => {
    const [door, lift, hatch] = ["Door", "Lift", "Hatch"].map((name) => loaded(name));
    door.userData.name = "Lift";
    hatch.name = "hatch-7";
    const evaluator = threeEvaluator(new THREE.Group().add(door, lift, hatch));
    const heights = ["Door", "Lift", "Hatch"].map((name) => {
      evaluator.present([layer(rise(name))]);
      return [door, lift, hatch].map(({ position }) => position.y).join("");
    });
    expect(heights).toEqual(["200", "020", "002"]);
  });

  test("a name in a mesh's extras leaves its primitives one node", () => {
    const parts = [1, 2].map((i) => named(figure().getObjectByName("face"), `Skin_${i}`));
    for (const part of parts) Object.assign(part, { skeleton: undefined }).userData.name = "Skin";
    const scene = new THREE.Group().add(loaded("Head", new THREE.Group()).add(...parts));
    threeEvaluator(scene).present([layer(clipOf(channel("Head", "weights", [[1]])))]);
    expect(parts.map((part) => part.morphTargetInfluences[0])).toEqual([1, 1]);
  });
});
