import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { NodeIO } from "@gltf-transform/core";
import { EXTMeshoptCompression, KHRMeshQuantization, KHRTextureTransform } from "@gltf-transform/extensions";
import { MeshoptDecoder } from "meshoptimizer";
import { babylonEvaluator } from "playhead/babylon";
import { loadModel } from "playhead/gltf";
import { Pose } from "playhead/pose";
import { describe, expect, onTestFinished, test } from "vitest";
import { installManifest } from "../../scripts/install-manifest.mjs";
import { controlLayer } from "../pose/support.js";
import { hasModels, modelsDir } from "../support/shared.js";

const packages = join(installManifest("examples/babylon"), "node_modules/@babylonjs");
const load = (path) => import(pathToFileURL(join(packages, path)).href);
const { NullEngine } = await load("core/Engines/nullEngine.js");
const { Scene } = await load("core/scene.js");
const { Vector3 } = await load("core/Maths/math.vector.js");
const { Logger } = await load("core/Misc/logger.js");
const { FreeCamera } = await load("core/Cameras/freeCamera.js");
const { TransformNode } = await load("core/Meshes/transformNode.js");
const { LoadAssetContainerAsync } = await load("core/Loading/sceneLoader.js");
await load("core/Meshes/instancedMesh.js");
await load("core/Animations/animatable.js");
await load("loaders/glTF/2.0/glTFLoader.js");
await load("loaders/glTF/2.0/Extensions/KHR_mesh_quantization.js");
await load("loaders/glTF/2.0/Extensions/KHR_texture_transform.js");
Logger.LogLevels = Logger.ErrorLogLevel;

const HUMANOID = new URL("../../dist/demo/humanoid.glb", import.meta.url).pathname;
const layer = (content, time, more) => ({ content, track: "base", time, weight: 1, ...more });

/** Babylon fetches its decoders from the web, and in Node reads no file, so it is given one plain file. */
async function selfContained(file) {
  if (file.includes("meshopt")) {
    const io = new NodeIO().registerExtensions([EXTMeshoptCompression, KHRMeshQuantization, KHRTextureTransform]);
    await MeshoptDecoder.ready;
    const document = await io.registerDependencies({ "meshopt.decoder": MeshoptDecoder }).read(file);
    document.createExtension(EXTMeshoptCompression).dispose();
    return io.writeBinary(document);
  }
  if (file.endsWith(".glb")) return readFileSync(file);
  const json = JSON.parse(readFileSync(file, "utf8"));
  for (const buffer of json.buffers.filter(({ uri }) => !uri.startsWith("data:"))) {
    buffer.uri = `data:application/octet-stream;base64,${readFileSync(join(dirname(file), decodeURI(buffer.uri)), "base64")}`;
  }
  if (file.includes("Draco")) {
    json.extensionsRequired = [];
    for (const node of json.nodes) node.mesh = node.skin = undefined;
  }
  return `data:${JSON.stringify(json)}`;
}

async function open(file, { rightHanded = false, source } = {}) {
  const engine = new NullEngine();
  onTestFinished(() => engine.dispose());
  const scene = new Scene(engine);
  scene.useRightHandedSystem = rightHanded;
  scene.useConstantAnimationDeltaTime = true;
  new FreeCamera("camera", new Vector3(0, 1, -5), scene);
  source ??= await selfContained(file);
  const options = {
    pluginExtension: typeof source === "string" ? ".gltf" : ".glb",
    pluginOptions: { gltf: { skipMaterials: true } },
  };
  const byIndex = new Map();
  const morphsByIndex = new Map();
  options.pluginOptions.gltf.onParsed = ({ json }) => byIndex.set("json", json);
  const container = await LoadAssetContainerAsync(source, scene, options);
  // The loader's own record of what it made of each node: the evaluator must find the same without it.
  for (const [i, node] of byIndex.get("json").nodes.entries()) {
    byIndex.set(i, node._babylonTransformNodeForSkin ?? node._babylonTransformNode);
    morphsByIndex.set(i, node._primitiveBabylonMeshes);
  }
  return {
    scene,
    container,
    root: container.meshes[0],
    node: (i) => byIndex.get(i),
    meshes: (i) => morphsByIndex.get(i),
  };
}

/** Relative to the root, which holds Babylon's change of handedness. */
function modelMatrix(node, root) {
  const chain = [];
  for (let above = node; above; above = above.parent) chain.unshift(above);
  for (const link of chain) link.computeWorldMatrix(true);
  return node.getWorldMatrix().multiply(root.getWorldMatrix().clone().invert()).asArray();
}

function expectClose(actual, expected, tolerance, what) {
  const worst = Math.max(...Array.from(expected, (x, i) => Math.abs(actual[i] - x) / tolerance(i)));
  expect(worst, what).toBeLessThanOrEqual(1);
}

describe.skipIf(!hasModels)("expected-poses.json", () => {
  const answers = hasModels ? JSON.parse(readFileSync(join(modelsDir, "expected-poses.json"), "utf8")) : {};
  test.each(Object.keys(answers))("%s, as loaded and as a renamed copy", async (name) => {
    const file = join(modelsDir, name);
    const [model, loaded] = [await loadModel(file), await open(file)];
    const { rootNodes } = loaded.container.instantiateModelsToScene((old) => `${old}#${loaded.root.uniqueId}`);
    const inCopy = (original) => {
      if (original === loaded.root) return rootNodes[0];
      const alike = (parent, wanted) => parent.getChildren((child) => child.name === wanted);
      const place = alike(original.parent, original.name).indexOf(original);
      return alike(inCopy(original.parent), `${original.name}#${loaded.root.uniqueId}`)[place];
    };
    for (const find of [inCopy, (original) => original]) {
      const root = find(loaded.root);
      const evaluator = babylonEvaluator(root);
      for (const { index, samples } of answers[name].clips) {
        const clip = await model.load(model.clips[index]);
        expect(evaluator.check(clip)).toBeUndefined();
        for (const { time, nodes } of samples) {
          evaluator.present([layer(clip, time)]);
          const size = Math.max(0.5, ...nodes.flatMap(({ world }) => world.slice(12, 15).map(Math.abs)));
          for (const { node, world, weights } of nodes) {
            const what = `${root.name}: ${clip.name} at ${time} s, node ${node}`;
            const axis = Math.max(1e-3, ...[0, 4, 8].map((i) => Math.hypot(...world.slice(i, i + 3))));
            expectClose(
              modelMatrix(find(loaded.node(node)), root),
              world,
              (i) => (i < 12 ? 0.002 * axis : 0.001 * size),
              what,
            );
            for (const { morphTargetManager } of weights ? loaded.meshes(node).map(find) : []) {
              expectClose(
                weights.map((_, i) => morphTargetManager.getTarget(i).influence),
                weights,
                () => 0.002,
                what,
              );
            }
          }
        }
      }
    }
  });
});

describe("the humanoid", () => {
  async function setUp(options) {
    const [model, loaded] = [await loadModel(HUMANOID), await open(HUMANOID, options)];
    loaded.container.addAllToScene();
    const [walk, wave] = await Promise.all(["walk", "wave"].map((name) => model.load(model.catalog.get(name))));
    return { ...loaded, walk, wave, pose: new Pose(model.skeleton) };
  }

  test("controls move joints that no clip has moved, and let go of them", async () => {
    const { root, container, pose } = await setUp();
    const evaluator = babylonEvaluator(root);
    const hand = container.transformNodes.find(({ name }) => name === "hand.l");
    const controls = [
      controlLayer({ aim: { joints: ["@chest"] } }, [2, 2, 2]),
      controlLayer({ reach: { joint: "@leftHand" } }, [0.3, 1.2, 0.2]),
    ];
    for (const layers of [controls, []]) {
      for (const each of [evaluator, pose]) each.present(layers);
      expectClose(modelMatrix(hand, root), pose.worldMatrix("hand.l"), () => 0.001);
    }
  });

  /** Reads the skin's own bone, after an ordinary frame. */
  function expectHand({ scene, container, pose }, layers) {
    pose.present(layers);
    scene.render();
    const bone = container.skeletons[0].bones.find(({ name }) => name === "hand.r");
    expectClose(bone.getFinalMatrix().asArray(), pose.worldMatrix("hand.r"), () => 1e-3);
  }

  test.each([false, true])(
    "masked layers reach the skin, wherever the root is (right-handed: %s)",
    async (rightHanded) => {
      const set = await setUp({ rightHanded });
      set.root.position.set(0.5, 0, 9);
      const layers = [
        layer(set.walk, 0.3),
        layer(set.wave, 0.7, { priority: 1, weight: 0.6, mask: { include: ["chest"] } }),
      ];
      babylonEvaluator(set.root).present(layers);
      expectHand(set, layers);
      expect(set.root.position.asArray()).toEqual([0.5, 0, 9]);
    },
  );

  test("the clip that the loader started is stopped, and is not taken for the rest pose", async () => {
    const set = await setUp();
    for (let frame = 0; frame < 30; frame++) set.scene.render();
    expect(set.container.animationGroups[0].isPlaying).toBe(true);
    const evaluator = babylonEvaluator(set.root);
    evaluator.present([layer(set.wave, 0.7)]);
    expectHand(set, [layer(set.wave, 0.7)]);
    evaluator.present([]);
    expectHand(set, []);
  });

  test("evaluators of a root share their key, and what the game attaches or moves is left alone", async () => {
    const { root, scene, wave } = await setUp();
    const sword = new TransformNode("sword", scene);
    sword.parent = scene.getTransformNodeByName("hand.r");
    const evaluator = babylonEvaluator(root);
    sword.position.x = 2;
    evaluator.present([layer(wave, 0.5)]);
    expect([sword.position.x, sword.rotationQuaternion]).toEqual([2, null]);
    expect(babylonEvaluator(root).key).toBe(babylonEvaluator(root).key);
  });

  test("two evaluators on one root each write what their own clips move", async () => {
    const set = await setUp();
    const layers = [
      layer(set.walk, 0.3, { mask: { exclude: ["upperarm.r"] } }),
      layer(set.wave, 0.7, { mask: { include: ["upperarm.r"] } }),
    ];
    for (const each of layers) babylonEvaluator(set.root).present([each]);
    expectHand(set, layers);
  });

  test("an evaluator made in mid-clip knows the rest pose, and one on a wrapper drives its new model", async () => {
    const set = await setUp();
    babylonEvaluator(set.root).present([layer(set.wave, 0.7)]);
    const player = new TransformNode("player", set.scene);
    const empty = babylonEvaluator(player);
    player.scaling.setAll(3);
    set.root.parent = player;
    const filled = babylonEvaluator(player);
    const layers = [layer(set.wave, 0.7, { weight: 0.5 })];
    filled.present(layers);
    expectHand(set, layers);
    expect(filled.key).not.toBe(empty.key);
  });

  test("another rig's clip is retargeted by the roles that are given, wherever the root is", async () => {
    const { humanoid } = (await loadModel(HUMANOID)).skeleton;
    const io = new NodeIO();
    const document = await io.read(HUMANOID);
    const meaningless = (name) => `j${[...name].map((letter) => letter.charCodeAt(0)).join("")}`;
    for (const node of document.getRoot().listNodes()) {
      if (node.getName() !== "hand.r") node.setName(meaningless(node.getName()));
      node.setTranslation(node.getTranslation().map((x) => x * 1.4));
    }
    const roles = Object.entries(humanoid).map(([role, name]) => [role, name === "hand.r" ? name : meaningless(name)]);
    const options = { humanoid: Object.fromEntries(roles) };
    const source = await io.writeBinary(document);
    const [{ wave }, model, loaded] = [
      await setUp(),
      await loadModel(source, options),
      await open(undefined, { source }),
    ];
    loaded.container.addAllToScene();
    loaded.root.scaling.scaleInPlace(3);
    expect(babylonEvaluator(loaded.root).check(wave)).toMatch(/no humanoid/);
    const evaluator = babylonEvaluator(loaded.root, options);
    expect(evaluator.describe(wave)).toMatch(/retargeted/);
    evaluator.present([layer(wave, 0.7)]);
    expectHand({ ...loaded, pose: new Pose(model.skeleton) }, [layer(wave, 0.7)]);
  });

  test("repeat takes back what the game added", async () => {
    const set = await setUp();
    const evaluator = babylonEvaluator(set.root);
    evaluator.present([layer(set.wave, 0.7)]);
    set.scene.getTransformNodeByName("upperarm.r").addRotation(0, 1, 0);
    evaluator.repeat();
    expectHand(set, [layer(set.wave, 0.7)]);
  });

  test("a copy that shares the original's skeleton is reported", async () => {
    const { root, wave } = await setUp();
    expect(babylonEvaluator(root.clone("copy")).check(wave)).toMatch(/instantiateModelsToScene/);
  });

  test("it says what does not fit", async () => {
    const { scene, container, wave } = await setUp();
    const door = babylonEvaluator(new TransformNode("door", scene));
    expect(door.check(wave)).toMatch(/hips/);
    expect(door.checkMask({ include: ["chest"] })).toMatch(/chest/);
    for (const wrong of [container, scene, undefined]) expect(() => babylonEvaluator(wrong)).toThrow(/meshes\[0\]/);
  });

  test('joints that the file itself calls "node1" are found', async () => {
    const io = new NodeIO();
    const document = await io.read(HUMANOID);
    for (const [i, node] of document.getRoot().listNodes().entries())
      if (node.getName() !== "hand.r") node.setName(`node${i}`);
    const source = await io.writeBinary(document);
    const [model, loaded] = [await loadModel(source), await open(undefined, { source })];
    loaded.container.addAllToScene();
    const layers = [layer(await model.load(model.catalog.get("wave")), 0.7)];
    babylonEvaluator(loaded.root).present(layers);
    expectHand({ ...loaded, pose: new Pose(model.skeleton) }, layers);
  });
});
