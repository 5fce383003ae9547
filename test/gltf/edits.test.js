// What a markers file does to keys: root motion, cuts and reference poses.
import { readFileSync } from "node:fs";
import { loadBakedModel } from "playhead/baked";
import { loadModel } from "playhead/gltf";
import { Pose } from "playhead/pose";
import { Matrix4, Quaternion, Vector3 } from "three";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { bake } from "../../src/baked/bake.ts";
import { travelAt } from "../../src/gltf/edits/simplify.ts";
import { readModel } from "../../src/gltf/read-model.ts";
import { degreesOf, largestDifference, layer, PATHS, turn } from "../pose/support.js";
import { expectRefusal, scratch } from "../support/scratch.js";
import { makeGlb, matrixAt, slide } from "./make-gltf.js";

const asFile = (markers) => Buffer.from(JSON.stringify(markers, null, 1));
const open = (model, clips, options) => loadModel(model, { markers: asFile({ clips }), ...options });
const Y = [0, 1, 0];

/** A channel with 30 keys a second, for `seconds`. */
function keyed(node, path, valueAt, seconds = 2) {
  const times = Array.from({ length: seconds * 30 + 1 }, (_, i) => i / 30);
  return { node, path, times, values: times.flatMap(valueAt) };
}

describe("root motion", () => {
  const [ROOT, HIPS, LEG, TARGET] = [1, 2, 3, 4];
  const rigOf = (channels, armature) =>
    makeGlb({
      nodes: [
        { name: "armature", children: [ROOT, TARGET], ...armature },
        { name: "root", children: [HIPS] },
        { name: "hips", children: [LEG], translation: [0, 1, 0] },
        { name: "leg", translation: [0.1, -0.9, 0.2] },
        { name: "target" },
      ],
      clips: [{ name: "move", channels: [keyed(LEG, "rotation", (t) => turn(30 * t)), ...channels] }],
    });
  const arc = (t) => [5 + Math.sin(t), 0.2 * t, 7 + t * t];
  const sway = (t) => Math.sin(2 * Math.PI * t);
  const product = (a, b) => new Quaternion(...a).multiply(new Quaternion(...b)).toArray();
  const swaying = (yaw) => keyed(HIPS, "rotation", (t) => product(turn(yaw(t) + 12 * sway(t), Y), turn(4 * sway(t))));
  const travelOf = async (model, rootMotion = true) => (await open(model, { move: { rootMotion } })).clips[0].travel;

  test.each([
    ["on a root that turns", [keyed(ROOT, "translation", arc), keyed(ROOT, "rotation", (t) => turn(130 * t, Y))]],
    ["on hips that sway", [keyed(HIPS, "translation", arc), swaying((t) => -50 * t)]],
    ["with an IK target beside it", [keyed(ROOT, "translation", arc), keyed(TARGET, "translation", arc)]],
    ["in steps", [{ node: ROOT, times: [0, 0.71, 2], values: [0, 0, 0, 1, 0, 0, 1, 0, 3], interpolation: "STEP" }]],
    [
      "on a spline",
      [
        {
          node: ROOT,
          times: [0, 2],
          values: [0, 0, 0, 0, 0, 0, 4, 0, 0, 0, 0, 3, 0, 0, 2, 0, 0, 0],
          interpolation: "CUBICSPLINE",
        },
      ],
    ],
    [
      "under a Z-up armature of uneven scale",
      [keyed(ROOT, "translation", arc)],
      { rotation: turn(90, [1, 0, 0]), scale: [0.5, 1, 2] },
    ],
    ["under a mirror", [keyed(HIPS, "translation", arc), swaying((t) => 50 * t)], { scale: [-1, 1, 1] }],
  ])("the travel gives the clip back: %s", async (_, channels, armature) => {
    const file = rigOf(channels, armature);
    const [original, model] = [await loadModel(file), await open(file, { move: { rootMotion: true } })];
    const carrier = channels[0].node;
    const start = matrixAt(original, "move", 0, carrier).slice(12);
    const times = Array.from({ length: 24 }, (_, i) => (2 * i) / 23);
    for (const [time, x, y, z, yaw] of travelAt(model.clips[0].travel, times)) {
      const body = new Matrix4().makeRotationY(yaw).setPosition(x + start[0], y, z + start[2]);
      for (const node of [LEG, ...channels.map((channel) => channel.node)]) {
        const moved = body.clone().multiply(new Matrix4().fromArray(matrixAt(model, "move", time, node)));
        expect(largestDifference(moved.elements, matrixAt(original, "move", time, node))).toBeLessThan(0.002);
      }
      const inPlace = matrixAt(model, "move", time, carrier);
      expect(Math.hypot(inPlace[12], inPlace[14])).toBeLessThan(0.005);
    }
  });

  test("a straight walk takes two keys, and rises only if asked to", async () => {
    const file = rigOf([keyed(ROOT, "translation", (t) => [0, t, 1.5 * t])]);
    expect(await travelOf(file)).toEqual([
      [0, 0, 0, 0, 0],
      [2, 0, 0, 3, 0],
    ]);
    expect((await travelOf(file, { vertical: true })).at(-1)).toEqual([2, 0, 2, 3, 0]);
  });

  test("sway and a somersault are no turn, and a turn is not wrapped", async () => {
    const yawsOf = async (channel, options) =>
      (await travelOf(rigOf([keyed(HIPS, "translation", arc), channel]), options)).map((key) => key[4]);
    const somersault = keyed(HIPS, "rotation", (t) => product(turn(20 * t + sway(t), Y), turn(180 * t, [1, 0.02, 0])));
    expect(new Set(await yawsOf(swaying(() => 0)))).toEqual(new Set([0]));
    expect((await yawsOf(somersault)).at(-1)).toBeCloseTo((40 * Math.PI) / 180);
    expect((await yawsOf(swaying((t) => 135 * t))).at(-1)).toBeCloseTo(1.5 * Math.PI);
    expect(
      new Set(
        await yawsOf(
          swaying((t) => 135 * t),
          { turn: false },
        ),
      ),
    ).toEqual(new Set([0]));
  });

  test("a root that turns on the spot carries the travel, and one that only trembles does not", async () => {
    const hips = keyed(HIPS, "translation", (t) => [0.05 * sway(t), 1, 0]);
    const turning = await travelOf(rigOf([hips, keyed(ROOT, "rotation", (t) => turn(45 * t, Y))]));
    expect(turning).toEqual([
      [0, 0, 0, 0, 0],
      [2, 0, 0, 0, expect.closeTo(Math.PI / 2)],
    ]);
    const trembling = keyed(ROOT, "translation", (t) => [0.01 * sway(t), 0, 0]);
    expect((await travelOf(rigOf([trembling, keyed(HIPS, "translation", (t) => [0, 1, t])]))).at(-1)[3]).toBe(2);
  });

  test("a clip that stays in place gets a warning, and a long wander a bounded travel", async () => {
    expect((await open(rigOf([]), { move: { rootMotion: true } })).warnings).toEqual([
      expect.stringMatching(/"move".*no joint moves/),
    ]);
    expect(await travelOf(rigOf([keyed(ROOT, "translation", (t) => [Math.sin(9 * t), 0, t], 100)]))).toHaveLength(1024);
  });

  test("a clip from a body of another size travels by the model's legs", async () => {
    const hero = readFileSync("dist/demo/humanoid.glb");
    const { tree } = (await loadModel(hero)).skeleton;
    const nodes = tree.nodes.map(({ name, children, translation, rotation }) => ({
      name,
      children,
      rotation,
      translation: translation.map((x) => x * 100),
    }));
    const hips = nodes.findIndex(({ name }) => name === "hips");
    const stride = keyed(hips, "translation", (t) => new Vector3(...nodes[hips].translation).setZ(150 * t).toArray());
    const { catalog } = await open([hero, makeGlb({ nodes, clips: [{ name: "stride", channels: [stride] }] })], {
      stride: { rootMotion: true },
    });
    expect(catalog.get("stride").travel.at(-1)).toEqual([2, 0, 0, expect.closeTo(3), 0]);
  });

  test("the version does not hang on the last digit of an engine's sines", async () => {
    const file = rigOf([keyed(HIPS, "translation", arc), swaying((t) => 50 * t)]);
    const clips = { move: { range: [0.11, 1.7], rootMotion: true, reference: { clip: "move", time: 0.31 } } };
    const [{ version }] = (await open(file, clips)).clips;
    onTestFinished(() => vi.restoreAllMocks());
    for (const name of ["sin", "cos", "atan2"]) {
      const exact = Math[name];
      vi.spyOn(Math, name).mockImplementation((...args) => exact(...args) * (1 + Number.EPSILON));
    }
    expect((await open(file, clips)).clips[0].version).toBe(version);
  });
});

describe("a cut", () => {
  const ramp = (count) => Array.from({ length: count }, (_, i) => Math.sin(i * i + 1));
  test.each(["LINEAR", "STEP", "CUBICSPLINE"])("keeps the curve of %s keys", async (interpolation) => {
    const perKey = interpolation === "CUBICSPLINE" ? 3 : 1;
    const times = [0.5, 1, 1.75];
    const channels = [
      { node: 0, times, values: ramp(9 * perKey), interpolation },
      { node: 0, path: "rotation", times, values: ramp(12 * perKey), interpolation },
      slide(1, 2, 1),
    ];
    const ranges = [
      [0, 0.25],
      [0.25, 0.75],
      [0.6, 0.9],
      [0.75, 1.9],
      [1, 1.75],
      [1.8, 2],
      [1.2, 1.2],
    ];
    const cuts = Object.fromEntries(ranges.map((range) => [range, { source: "move", range }]));
    const model = await open(
      makeGlb({ nodes: [{ name: "a" }, { name: "b" }], clips: [{ name: "move", channels }] }),
      cuts,
    );
    for (const [start, end] of ranges) {
      expect(model.catalog.get(`${start},${end}`).duration).toBeCloseTo(end - start, 6);
      for (const time of [0, 0.3, 0.8, 1].map((share) => share * (end - start))) {
        const difference = largestDifference(
          matrixAt(model, `${start},${end}`, time),
          matrixAt(model, "move", start + time),
        );
        expect(difference, `${time} s into ${start} to ${end}`).toBeLessThan(0.002);
      }
    }
  });

  test("keeps the markers of extras that lie in it, and takes the prefix", async () => {
    const markers = [
      { name: "early", time: 0.1 },
      { name: "open", time: 0.2, duration: 0.3 },
      { name: "hit", time: 0.6 },
    ];
    const file = makeGlb({ clips: [{ name: "move", extras: { markers } }] });
    const { catalog } = await open(
      file,
      { end: { source: "move", range: [0.4, 1] }, move: { markers: [] } },
      { prefix: "a/" },
    );
    expect(catalog.get("a/end").markers).toEqual([
      { name: "open", time: 0, duration: 0.1 },
      { name: "hit", time: 0.2 },
    ]);
  });
});

const POSES = makeGlb({
  nodes: [{ name: "hips", children: [1] }, { name: "arm", children: [2] }, { name: "hand" }],
  clips: [
    { name: "idle", channels: [keyed(0, "rotation", (t) => turn(10 * t)), slide(4, 2)] },
    { name: "lean", channels: [keyed(0, "rotation", () => turn(40)), keyed(1, "rotation", () => turn(5))] },
  ],
});
const FILE = {
  clips: {
    lean: { reference: { clip: "idle", time: 1 } },
    idle: { rootMotion: true, markers: [{ name: "step", time: 1 }] },
  },
  blendSpaces: { move: { sync: "step", points: [{ clip: "idle", at: [0] }] } },
  controls: { grab: { reach: { joint: "hand" }, defaults: { target: [0, 1, 0] } } },
};

test.each(Object.entries(PATHS))(
  "a reference pose measures even channels that never change, baked too: %s",
  async (_, present) => {
    const folder = scratch(Object.fromEntries(bake(await readModel(POSES, { markers: asFile(FILE) })).files));
    const [model, baked] = [await loadModel(POSES, { markers: asFile(FILE) }), await loadBakedModel(folder())];
    for (const name of model.catalog.names()) expect(baked.catalog.get(name)).toMatchObject(model.catalog.get(name));
    expect(baked.clips.map(({ name }) => name)).toEqual(["idle", "lean"]);
    for (const { load, catalog, skeleton } of [model, baked]) {
      const [idle, lean] = await Promise.all(["idle", "lean"].map((name) => load(catalog.get(name))));
      const anglesOf = (...layers) => ["hips", "arm"].map(present(skeleton, layers)).map(degreesOf);
      expect(anglesOf(layer(idle, 2), layer(lean, 0.5, { additive: true }))).toEqual(
        [50, 55].map((angle) => expect.closeTo(angle, 1)),
      );
      expect(anglesOf(layer(lean, 0.5))).toEqual([40, 45].map((angle) => expect.closeTo(angle, 1)));
    }
  },
);

test("a clip and its reference pose are retargeted alike", async () => {
  const hero = readFileSync("dist/demo/humanoid.glb");
  const model = await open(hero, { wave: { reference: { clip: "run", time: 0.2 } } });
  const nodes = model.skeleton.tree.nodes.map(({ name, children, translation: [x, y, z] }) => ({
    name,
    children,
    translation: [x * 3, y * 2, z],
  }));
  const { skeleton } = await loadModel(makeGlb({ nodes }));
  const [run, wave] = await Promise.all(["run", "wave"].map((name) => model.load(model.catalog.get(name))));
  expect(new Pose(skeleton).describe(wave)).toMatch(/retargeted/);
  const arm = { mask: { include: ["upperarm.r"] } };
  const added = PATHS.kernel(skeleton, [layer(run, 0.2, arm), layer(wave, 0.6, { ...arm, additive: true })]);
  expect(largestDifference(added("hand.r"), PATHS.kernel(skeleton, [layer(wave, 0.6, arm)])("hand.r"))).toBeLessThan(
    0.002,
  );
});

test("a control that the model has no joint for loads, with a warning", async () => {
  const { warnings } = await loadModel(POSES, {
    markers: asFile({ controls: { look: { aim: { joints: ["hnad"] } } } }),
  });
  expect(warnings).toEqual([expect.stringMatching(/"look" names "hnad".*"hand"/)]);
});

test.each([
  [{ clips: { idle: { rootMotion: { joint: "hip" } } } }, /idle.*rootMotion.*"hip".*"hips"/],
  [{ clips: { idle: { rootMotion: { vertcal: true } } } }, /vertcal.*"vertical"/],
  [{ clips: { idle: { rootMotion: "hips" } } }, /rootMotion.*must be true, false or an object/],
  [{ clips: { half: { source: "idel" } } }, /half.*"idel".*"idle"/],
  [{ clips: { lean: { source: "idle" } } }, /lean.*a clip has this name/],
  [{ clips: { idle: { range: [1, 3] } } }, /idle.*range.*past the clip's end at 2 s/],
  [{ clips: { idle: { range: [1, 0] } } }, /idle.*range.*the start first/],
  [{ clips: { idle: { range: [1, 1.5], markers: [{ name: "late", time: 1.2 }] } } }, /"late".*end at 0.5 s/],
  [{ clips: { lean: { reference: { clip: "rest" } } } }, /lean.*reference.*no clip "rest"/],
  [{ clips: { lean: { reference: { clip: "idle", time: 9 } } } }, /reference.*past the end of "idle"/],
  [{ blendSpaces: FILE.blendSpaces }, /move.*sync marker "step"/],
  [{ controls: { idle: { morph: "a" } } }, /controls.*idle.*a clip has this name/],
  [{ ...FILE, controls: { move: { morph: "a" } } }, /controls.*move.*a blend space has this name/],
  [{ controls: { look: {} } }, /look.*must have one of aim, reach, morph/],
  [{ controls: { look: { aim: { joints: ["arm"], limit: 60 } } } }, /look.*radians/],
])("%j is refused", (markers, message) =>
  expectRefusal(loadModel(POSES, { markers: asFile(markers) }), "bad-markers", message),
);

test("the clips that a file makes count towards maxBytes", async () => {
  const copies = Object.fromEntries(Array.from({ length: 200 }, (_, i) => [`copy${i}`, { source: "idle" }]));
  await expectRefusal(open(POSES, copies, { maxBytes: 100_000 }), "limit", /maxBytes/);
});
