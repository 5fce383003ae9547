import { readFileSync } from "node:fs";
import { VRMLoaderPlugin, VRMUtils } from "@pixiv/three-vrm";
import { loadModel } from "playhead/gltf";
import { createModel, Pose } from "playhead/pose";
import { vrmEvaluator } from "playhead/vrm";
import { Matrix4, Object3D, Vector3 } from "three";
import { describe, expect, test } from "vitest";
import { encodeSkeletonFile, parseSkeletonFile } from "../../src/baked/skeleton-file.ts";
import { readModel } from "../../src/gltf/read-model.ts";
import { slide } from "../gltf/make-gltf.js";
import { exercise, fileOf, makeBody } from "../pose/humanoids.js";
import { RIG_NAMES } from "../pose/rig-names.js";
import { controlLayer, largestDifference, layer } from "../pose/support.js";
import { hasModels, modelsDir } from "../support/shared.js";
import { gltfLoader } from "../three/loader.js";
import { generatedVrm } from "./generated-vrm.js";

const demo = await loadModel(new URL("../../dist/demo/humanoid.glb", import.meta.url).pathname);
const clipOf = (model, name) => model.load(model.catalog.get(name));
const [dance, run] = await Promise.all(["dance", "run"].map((name) => clipOf(demo, name)));
const shared = (file) => () => new Uint8Array(readFileSync(`${modelsDir}humanoids/${file}`));
const ROLES = ["hips", "head", "leftHand", "rightLowerArm", "leftFoot", "rightLowerLeg"];

async function open(read) {
  const bytes = await read();
  const loader = gltfLoader().register((parser) => new VRMLoaderPlugin(parser));
  const { vrm } = (await loader.parseAsync(bytes.slice().buffer, "")).userData;
  VRMUtils.rotateVRM0(vrm);
  vrm.scene.position.set(3, 0, -2);
  return { vrm, pose: new Pose((await loadModel(bytes)).skeleton), evaluator: vrmEvaluator(vrm) };
}

function expectAsOnServer({ vrm, pose }, layers) {
  pose.present(layers);
  vrm.scene.updateMatrixWorld();
  for (const role of ROLES) {
    const inModel = new Matrix4().copy(vrm.scene.matrixWorld).invert();
    inModel.multiply(vrm.humanoid.getRawBoneNode(role).matrixWorld);
    expect(largestDifference(inModel.elements, pose.worldMatrix(`@${role}`)), role).toBeLessThan(1e-3);
  }
}

function expectPlays(read) {
  test("another rig's clip is, after vrm.update(), where a server has it", async () => {
    const set = await open(read);
    expect([set.evaluator.check(dance), set.evaluator.describe(dance)]).toEqual([
      undefined,
      expect.stringMatching(/retargeted/),
    ]);
    const masked = layer(dance, 0.7, { priority: 1, mask: { include: ["@spine"] } });
    for (const layers of [[layer(dance, 0.4)], [layer(run, 0.2), masked], []]) {
      set.evaluator.present(layers);
      set.vrm.update(1 / 60);
      expectAsOnServer(set, layers);
    }
  });

  test("an aim, a reach and a mask in the model's space over another rig's clips are as a server has them", async () => {
    const set = await open(read);
    const masked = layer(dance, 0.7, { priority: 1, mask: { include: ["@spine"], space: "model" } });
    const controls = [
      controlLayer({ aim: { joints: ["@spine", "@head"], limit: 1 } }, [5, 1.5, 0]),
      controlLayer({ reach: { joint: "@leftFoot", relative: true } }, [0, 0.2, 0]),
    ];
    for (const layers of [controls, [layer(run, 0.2), masked, ...controls], []]) {
      set.evaluator.present(layers);
      set.vrm.update(1 / 60);
      expectAsOnServer(set, layers);
    }
  });

  test("a turn that the game adds to a normalized bone shows, and does not pile up", async () => {
    const { vrm, evaluator } = await open(read);
    const head = vrm.humanoid.getRawBoneNode("head");
    evaluator.present([layer(dance, 0.4)]);
    const unturned = head.quaternion.clone();
    for (const show of [() => evaluator.present([layer(dance, 0.4)]), () => evaluator.repeat()]) {
      show();
      vrm.humanoid.getNormalizedBoneNode("head").rotateY(0.3);
      vrm.update(1 / 60);
      expect(head.quaternion.angleTo(unturned)).toBeCloseTo(0.3);
    }
  });

  test("an avatar that the game has posed already keeps its file's rest pose", async () => {
    const set = await open(read);
    set.vrm.humanoid.getNormalizedBoneNode("leftUpperArm").rotation.z = 1.2;
    set.vrm.update(0);
    const layers = [layer(dance, 0.4, { weight: 0.5 })];
    vrmEvaluator(set.vrm).present(layers);
    set.vrm.update(0);
    expectAsOnServer(set, layers);
  });
}

describe("a generated VRM 1.0", () => {
  expectPlays(generatedVrm);

  test("a spring bone swings with the clip, and hangs still while that does", async () => {
    const { vrm, evaluator } = await open(generatedVrm);
    const cape = vrm.scene.getObjectByName("cape");
    const swingAt = (speed) => {
      const turns = Array.from({ length: 30 }, (_, frame) => {
        evaluator.present([layer(dance, (frame / 30) * speed)]);
        vrm.update(1 / 30);
        return cape.quaternion.clone();
      });
      return Math.max(...turns.map((turn) => turn.angleTo(turns[0])));
    };
    for (let second = 0; second < 4; second++) swingAt(0);
    expect(swingAt(0)).toBeLessThan(0.01);
    expect(swingAt(1)).toBeGreaterThan(0.1);
  });

  test("the eyes follow their target while a clip plays", async () => {
    const { vrm, evaluator } = await open(generatedVrm);
    vrm.lookAt.target = new Object3D();
    const [right, left] = [-5, 5].map((side) => {
      vrm.lookAt.target.position.copy(vrm.scene.position).add(new Vector3(side, 1.4, 4));
      evaluator.present([layer(run, 0.1)]);
      vrm.update(1 / 30);
      return vrm.humanoid.getRawBoneNode("leftEye").rotation.y;
    });
    expect([right < -0.05, left > 0.05]).toEqual([true, true]);
  });

  test("a clip's morph weight survives the expression that shares its target, and dispose lets go", async () => {
    const { vrm, evaluator } = await open(generatedVrm);
    const channels = [{ node: "body", path: "weights", times: [0], values: [0.4] }];
    const model = createModel({ nodes: [{ name: "body", morphs: ["grin"] }], clips: [{ name: "grin", channels }] });
    const grin = await clipOf(model, "grin");
    const weightWith = (happy) => {
      vrm.expressionManager.setValue("happy", happy);
      vrm.update(0);
      return vrm.scene.getObjectByName("body").morphTargetInfluences[0];
    };
    evaluator.present([layer(grin)]);
    expect([weightWith(0), weightWith(0.9)]).toEqual([expect.closeTo(0.4), 0.9]);
    evaluator.dispose();
    expect([weightWith(0), vrm.expressionManager.getExpression("happy").binds.length]).toEqual([0, 1]);
  });

  test("a morph control moves an expression once, and an aim survives vrm.update()", async () => {
    const set = await open(generatedVrm);
    demo.catalog.publishControl({ name: "smile", morph: "happy" });
    demo.catalog.publishControl({ name: "look", aim: { joints: ["@chest", "@head"] } });
    const [smile, look] = await Promise.all(["smile", "look"].map((name) => clipOf(demo, name)));
    expect(set.evaluator.check(smile)).toBeUndefined();
    const layers = [layer(run, 0.1), layer(look, 0, { target: [3, 1, 3] })];
    set.evaluator.present([...layers, layer(smile, 0, { weight: 0.6 })]);
    set.vrm.update(0);
    expectAsOnServer(set, layers);
    expect(set.vrm.scene.getObjectByName("body").morphTargetInfluences).toEqual([expect.closeTo(0.6)]);
    set.evaluator.present([]);
    expect(set.vrm.expressionManager.getValue("happy")).toBe(0);
  });

  test.each([
    ["with a body's", /./],
    ["alone", /^$/],
  ])("a .vrma's expression track plays %s", async (_, moved) => {
    const body = makeBody(RIG_NAMES.Mixamo);
    const node = body.nodes.push({ name: "Expression" }) - 1;
    const extensions = { VRMC_vrm_animation: { expressions: { preset: { happy: { node } } } } };
    const file = fileOf(body, [...exercise(body, moved), slide(0.8, 2, node)], { extensions });
    const clip = await clipOf(await loadModel(file), "exercise");
    const { vrm, evaluator } = await open(generatedVrm);
    expect(evaluator.check(clip)).toBeUndefined();
    evaluator.present([layer(clip, 1)]);
    vrm.update(0);
    expect(vrm.scene.getObjectByName("body").morphTargetInfluences).toEqual([expect.closeTo(0.4)]);
    const baked = parseSkeletonFile(encodeSkeletonFile((await readModel(file)).skeleton));
    expect(baked.nodes[node].expression).toBe("happy");
  });

  test("what is no VRM is refused", async () => {
    const { vrm } = await open(generatedVrm);
    expect(() => vrmEvaluator(vrm.scene)).toThrow(/gltf.userData.vrm/);
  });
});

describe.skipIf(!hasModels).each(["crimsom.vrm", "debug_robot.vrm"])("%s", (file) => {
  expectPlays(shared(file));

  test("it plays a .vrma", async () => {
    const [set, moves] = [await open(shared(file)), await loadModel(shared("idle_loop.vrma")())];
    const layers = [layer(await moves.load(moves.clips[0]), 2)];
    set.evaluator.present(layers);
    set.vrm.update(1 / 60);
    expectAsOnServer(set, layers);
  });
});
