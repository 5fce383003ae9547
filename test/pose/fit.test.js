// Clips that are no humanoid's, on skeletons that differ from their own.
import { loadModel } from "playhead/gltf";
import { Pose } from "playhead/pose";
import { describe, expect, test } from "vitest";
import { makeGlb, makeGltf, slide } from "../gltf/make-gltf.js";
import { largestDifference, layer, turn } from "./support.js";

const X = [1, 0, 0];
const chain = (...nodes) => nodes.map((node, i) => ({ ...node, children: i + 1 < nodes.length ? [i + 1] : [] }));
const keys = (node, path, ...values) => ({ node, path, times: [...values.keys()], values: values.flat() });
const withClip = (model, ...channels) => makeGlb({ ...model, clips: [{ name: "move", channels }] });

/** The last frame of one file's clip, on another's skeleton. */
async function play(clipFile, model) {
  const [source, target] = [await loadModel(clipFile), await loadModel(makeGlb({ ...model, clips: [] }))];
  const [clip, pose] = [await source.load(source.clips[0]), new Pose(target.skeleton)];
  pose.present([layer(clip, 1)]);
  return { pose, misfit: pose.check(clip), note: pose.describe(clip) };
}

describe("units and axes", () => {
  const lamp = ({ top, post, arm, unit = 1, up = [0, 1, 0], out = [1, 0, 0] } = {}) => ({
    nodes: chain(
      { name: "Lamp", ...top },
      { name: "Post", translation: [0, 1 / unit, 0], ...post },
      { name: "Arm", translation: up.map((x) => x / unit), ...arm },
      { name: "Bulb", translation: out.map((x) => x / unit) },
    ),
  });
  const swing = (axis = [0, 1, 0]) => keys(2, "rotation", turn(0), turn(90, axis));
  const raise = (to) => keys(1, "translation", [0, 0, 0], to);
  const zUp = { up: [0, 0, 1], top: { rotation: turn(-90, X) }, post: { translation: [0, 0, 1] } };

  test.each([
    [
      "centimetres under a scale",
      withClip(lamp({ unit: 0.01, top: { scale: [0.01, 0.01, 0.01] } }), raise([0, 200, 0]), swing()),
    ],
    ["centimetres with no scale", withClip(lamp({ unit: 0.01 }), raise([0, 200, 0]), swing())],
    ["other axes in every joint", withClip(lamp(zUp), raise([0, 0, 2]), swing([0, 0, 1]))],
  ])("a clip in %s is converted", async (_, file) => {
    const { pose, misfit, note } = await play(file, lamp());
    expect([misfit, note]).toEqual([undefined, "converted from other units or axes"]);
    expect(largestDifference(pose.worldMatrix("Bulb").slice(12), [0, 3, -1, 1])).toBeLessThan(1e-4);
  });

  test.each([
    ["another pose", lamp({ post: { rotation: turn(70) }, arm: { rotation: turn(40, X) } })],
    ["longer parts", lamp({ unit: 0.7 })],
  ])("a rig in %s is not taken for one in other units or axes", async (_, model) => {
    const { pose, misfit, note } = await play(withClip(model, raise([0, 2, 0]), swing()), lamp());
    expect([misfit, note]).toEqual([undefined, undefined]);
    expect(largestDifference(pose.worldMatrix("Bulb").slice(12), [0, 3, -1, 1])).toBeLessThan(1e-4);
  });

  test("other axes that the rest pose does not explain are reported", async () => {
    const { misfit } = await play(withClip(lamp({ ...zUp, top: {} }), swing()), lamp());
    expect(misfit).toMatch(/other axes/);
  });
});

describe("nodes that share a name, or have none", () => {
  const pair = [{ name: "Left", children: [1] }, { name: "Bone" }, { name: "Right", children: [3] }, { name: "Bone" }];

  test("are told apart by their ancestors", async () => {
    const clip = withClip({ nodes: pair }, slide(1, 1, 1), slide(2, 1, 3));
    const { pose } = await play(clip, { nodes: pair, scenes: [{ nodes: [2, 0] }] });
    expect([1, 3].map((node) => pose.worldMatrix(node)[12])).toEqual([1, 2]);
  });

  test("are not replaced by a prop elsewhere", async () => {
    const clip = withClip({ nodes: chain({ name: "Face" }, {}) }, slide(2, 1, 1));
    const { pose, misfit } = await play(clip, { nodes: [{ name: "Hand", children: [1] }, {}, { name: "Face" }] });
    expect([pose.worldMatrix(1)[12], typeof misfit]).toEqual([0, "string"]);
  });
});

describe("morph weights", () => {
  const meshOf = (...names) => ({ primitives: [{ targets: names.map(() => ({})) }], extras: { targetNames: names } });
  const face = (...names) => ({ nodes: [{ name: "Face", mesh: 0 }], meshes: [meshOf(...names)] });
  const moved = (...names) => ({ nodes: chain({ name: "Face" }, { mesh: 0 }), meshes: [meshOf(...names)] });
  const grin = (model, node = 0) => withClip(model, keys(node, "weights", [0, 0], [1, 0.5]));

  test.each([
    ["by name", grin(face("smile", "blink")), face("jaw", "blink", "smile"), 0, [0, 0.5, 1]],
    ["by order without names", grin(face("", "")), face("blink", "smile"), 0, [1, 0.5]],
    ["to a mesh that was moved to a child", grin(face("smile", "blink")), moved("blink", "smile"), 1, [0.5, 1]],
    ["from a mesh that was moved to a child", grin(moved("smile", "blink"), 1), face("blink", "smile"), 0, [0.5, 1]],
  ])("bind %s", async (_, file, model, node, weights) => {
    const { pose, misfit } = await play(file, model);
    expect([misfit, ...pose.morphWeights(node)]).toEqual([undefined, ...weights]);
  });

  test("that share no name with the mesh do not fit", async () => {
    const { pose, misfit } = await play(grin(face("smile", "blink")), face("jaw", "frown"));
    expect([typeof misfit, ...pose.morphWeights(0)]).toEqual(["string", 0, 0]);
  });

  test("of a pointer to one target move that one", async () => {
    const clips = [{ name: "blink", channels: [keys(0, "weights", 0, 1), keys(0, "weights", 0, 0.5)] }];
    const file = makeGltf({ ...face("smile", "blink", "jaw"), clips }, ({ animations }) => {
      for (const [i, channel] of animations[0].channels.entries()) {
        channel.target = {
          path: "pointer",
          extensions: { KHR_animation_pointer: { pointer: `/nodes/0/weights/${i + 1}` } },
        };
      }
    });
    const { pose } = await play(file, face("blink", "smile", "jaw"));
    expect([...pose.morphWeights(0)]).toEqual([1, 0, 0.5]);
  });
});

describe("loadModel", () => {
  const warningsOf = async (...args) => (await loadModel(...args)).warnings.join();

  test("names the joints that a later file moves and the first lacks", async () => {
    const nodes = [{ name: "Door" }, { name: "Latch" }];
    const files = [makeGlb({ nodes: nodes.slice(0, 1), clips: [] }), withClip({ nodes }, slide(), slide(1, 1, 1))];
    expect(await warningsOf(files)).toMatch(/lacks: "Latch"/);
  });

  test("warns of keys before 0", async () => {
    expect(await warningsOf(withClip({}, { ...slide(), times: [-1, 1] }))).toMatch(/"move" has keys from -1 s/);
  });

  test.each(["accessors", "bufferViews", "buffers"])(
    "refuses keys whose %s need an unknown extension",
    async (list) => {
      const file = (extensionsRequired) =>
        makeGltf({ extensionsRequired }, (json) => Object.assign(json[list][0], { extensions: { ACME_keys: {} } }));
      await expect(loadModel(file(["ACME_keys"]))).rejects.toThrow(/"move".*ACME_keys/);
      expect(await warningsOf(file(["ACME_textures"]))).toBe("");
    },
  );

  test("takes an unknown interpolation for a linear one", async () => {
    const model = await loadModel(withClip({}, { ...slide(), interpolation: "SMOOTH" }));
    expect(model.pose([layer(model.clips[0], 0.25)]).worldMatrix(0)[12]).toBe(0.5);
  });

  test("puts a prefix before each name, but reads the markers file without it", async () => {
    const notes = {
      clips: { move: { markers: [{ name: "step", time: 0 }] } },
      blendSpaces: { gait: { points: [{ clip: "move", at: [0] }] } },
    };
    const model = await loadModel(makeGlb(), { prefix: "fox/", markers: Buffer.from(JSON.stringify(notes)) });
    expect(model.catalog.names()).toEqual(["fox/move", "fox/gait"]);
    expect(model.catalog.get("fox/gait").points[0].clip).toBe("fox/move");
    expect([model.clips[0].markers[0].name, (await model.load(model.clips[0])).name]).toEqual(["step", "fox/move"]);
    await expect(loadModel(makeGlb(), { prefix: 1 })).rejects.toThrow(/prefix must be a string/);
  });
});
