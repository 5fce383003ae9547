import { readFileSync } from "node:fs";
import { Authority } from "playhead";
import { loadModel } from "playhead/gltf";
import { modelFromThree, threeEvaluator } from "playhead/three";
import * as THREE from "three";
import { BVHLoader } from "three/examples/jsm/loaders/BVHLoader.js";
import { describe, expect, test } from "vitest";
import { largestDifference, layer, turn } from "../pose/support.js";
import { hasModels, modelsDir } from "../support/shared.js";
import { gltfLoader } from "./loader.js";
import { drawn, figure } from "./support.js";

const { NumberKeyframeTrack: Numbers, VectorKeyframeTrack: Vectors, QuaternionKeyframeTrack: Turns } = THREE;
const clipOf = (...tracks) => new THREE.AnimationClip("move", -1, tracks);

/** `make` gives a root and its clips, afresh each time. */
async function expectAsMixer(make, tolerance = 2e-3) {
  const [[mixed, clips], [driven, ownClips]] = [await make(), await make()];
  const model = modelFromThree(driven, ownClips);
  const [mixer, evaluator] = [new THREE.AnimationMixer(mixed), threeEvaluator(driven)];
  expect(model.warnings).toEqual([]);
  for (const [i, info] of model.clips.entries()) {
    const clip = await model.load(info);
    expect([evaluator.check(clip), evaluator.describe(clip)]).toEqual([undefined, undefined]);
    mixer.stopAllAction().clipAction(clips[i]).play();
    for (const time of [0.13, 0.62, 0.91].map((share) => share * info.duration)) {
      mixer.setTime(time);
      evaluator.present([layer(clip, time)]);
      expect(largestDifference(drawn(driven), drawn(mixed)), `${info.name} at ${time}`).toBeLessThan(tolerance);
    }
  }
}

describe("each kind of track plays as under the mixer", () => {
  const TRACKS = {
    "a quaternion": () => [new Turns("arm.quaternion", [0, 1], [...turn(0), ...turn(120)])],
    "an Euler angle, over a whole turn": () => [new Numbers("arm.rotation[y]", [0, 1], [0, 7])],
    "two components with keys of their own": () => [
      new Numbers("hand.position[y]", [0, 1], [0, 2]),
      new Numbers("hand.position[z]", [0, 0.3, 1], [0, 2, 1]),
    ],
    "a smooth curve": () => [
      new Vectors("sword.scale", [0, 1, 2, 3], [1, 1, 1, 2, 1, 1, 2, 3, 1, 2, 3, 1], THREE.InterpolateSmooth),
    ],
    "steps, by uuid": (root) => {
      const name = `${root.getObjectByName("sword").uuid}.position`;
      return [new Vectors(name, [0, 0.5, 1], [0, 0, 0, 0, 1, 0, 0, 2, 0], THREE.InterpolateDiscrete)];
    },
    "a skin's bone": () => [new Vectors("body.bones[hand].position", [0, 1], [1, 0, 0, 1, 2, 0])],
    "one morph, and all": () => [
      new Numbers("face.morphTargetInfluences[0]", [0, 1], [0, 1]),
      new Numbers("body.morphTargetInfluences", [0, 1], [1, 0]),
    ],
    "the root's own": () => [new Vectors(".position", [0, 1], [0, 0, 0, 0, 2, 0])],
  };
  test.each(Object.keys(TRACKS))("%s", (kind) => {
    const make = (root = figure()) => [root, [clipOf(...TRACKS[kind](root))]];
    // The mixer bends a smooth curve's ends to meet, since it loops.
    return expectAsMixer(make, kind.includes("smooth") ? 0.15 : undefined);
  });
});

test("motion capture from BVHLoader", () => {
  const text = `HIERARCHY
    ROOT Hips
    {
    OFFSET 0 9 0
    CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
    JOINT Spine
    {
    OFFSET 0 2 0
    CHANNELS 3 Zrotation Xrotation Yrotation
    End Site
    {
    OFFSET 0 3 0
    }
    }
    }
    MOTION
    Frames: 2
    Frame Time: 0.5
    0 0 0 0 0 0 0 0 0
    1 2 3 10 20 30 40 5 6`;
  return expectAsMixer(() => {
    const { skeleton, clip } = new BVHLoader().parse(text);
    return [skeleton.bones[0], [clip]];
  });
});

test("other tracks are named in a warning, and clips take markers, defaults and a prefix", () => {
  const rise = new Vectors("hand.position", [0, 1], [0, 0, 0, 0, 1, 0]);
  const others = ["sword.material.opacity", "tail.position[x]", "face.morphTargetInfluences[wink]", "?"];
  const clips = [clipOf(rise, ...others.map((name) => new Numbers(name, [0, 2], [0, 1]))), clipOf(rise)];
  clips[1].blendMode = THREE.AdditiveAnimationBlendMode;
  const markers = [{ name: "top", time: 1 }];
  const model = modelFromThree(figure(), clips, { prefix: "a/", clips: { move: { markers } } });
  expect(model.clips).toMatchObject([
    { name: "a/move", duration: 2, markers },
    { name: "a/move_2", defaults: { additive: true } },
  ]);
  for (const name of others) expect(model.warnings[1]).toContain(name);
  expect(() => modelFromThree(figure(), clips, { clips: { mvoe: {} } })).toThrow(/"mvoe".*"move"/);
  expect(() => modelFromThree(figure(), clips[0])).toThrow(/clips must be an array/);
});

test("a clip with rootMotion plays in place, and moves its host", () => {
  const stride = clipOf(new Vectors("hips.position", [0, 1], [0, 1, 0, 0, 1, 3]));
  const model = modelFromThree(figure(), [stride], { clips: { move: { rootMotion: true } } });
  let time = 0;
  const authority = new Authority({ catalog: model.catalog, nowSeconds: () => time });
  const host = authority.spawn("hero");
  host.play("move");
  time = 0.5;
  authority.update();
  expect(host.takeRootMotion().z).toBeCloseTo(1.5);
  expect([...model.pose(host.layersAt()).worldMatrix("hips").slice(12, 15)]).toEqual([0, 1, 0]);
  const withJoint = (joint) => modelFromThree(figure(), [stride], { clips: { move: { rootMotion: { joint } } } });
  expect(() => withJoint("hisp")).toThrow(/"hisp"/);
  expect(() => withJoint(7)).toThrow(/rootMotion.joint must be text/);
});

describe.skipIf(!hasModels)("GLTFLoader's clips", () => {
  async function open(file) {
    const { scene, animations } = await gltfLoader().parseAsync(
      new Uint8Array(readFileSync(modelsDir + file)).buffer,
      "",
    );
    return [scene, animations.slice(0, 9)];
  }

  test.each([
    "khronos-samples/InterpolationTest/glTF-Binary/InterpolationTest.glb",
    "khronos-samples/BoxAnimated/glTF-Binary/BoxAnimated.glb",
    "khronos-samples/AnimatedMorphCube/glTF-Binary/AnimatedMorphCube.glb",
    "threejs-robot/RobotExpressive.glb",
  ])("of %s play as under the mixer", (file) => expectAsMixer(() => open(file), 0.1));

  test("are retargeted as the file's own are", async () => {
    const source = "humanoids/pab-locomotions.glb";
    const [converted, loaded] = [modelFromThree(...(await open(source))), await loadModel(modelsDir + source)];
    const [body] = await open("humanoids/m2m-zombie.glb");
    const evaluator = threeEvaluator(body);
    const poses = [];
    for (const model of [converted, loaded]) {
      const clip = await model.load(model.clips[0]);
      expect(evaluator.describe(clip)).toMatch(/retargeted/);
      evaluator.present([layer(clip, 0.4)]);
      poses.push(drawn(body));
    }
    expect(largestDifference(...poses)).toBeLessThan(1e-3);
  });
});
