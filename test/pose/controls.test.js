import { Catalog } from "playhead";
import { loadModel } from "playhead/gltf";
import { Pose } from "playhead/pose";
import { seededRandom } from "playhead/testing";
import { createPosePool } from "playhead/workers";
import { Matrix4, Quaternion, Vector3 } from "three";
import { describe, expect, onTestFinished, test } from "vitest";
import {
  chainOf,
  channel,
  clipOf,
  controlLayer as control,
  degreesOf,
  largestDifference,
  layer,
  PATHS,
  skeletonOf,
  turn,
} from "./support.js";

const placeOf = (matrix) => new Vector3().fromArray(matrix, 12);
const vector = (xyz) => new Vector3(...xyz);
const NAMES = ["base", "a", "twist", "b", "c"];
const humanoid = await loadModel("dist/demo/humanoid.glb");

/** A line of joints that is bent, with `scales` by name. */
const lineOf = (scales = {}) =>
  skeletonOf(
    NAMES.map((name, i) => ({
      name,
      parent: i - 1,
      translation: [0, 0.3, 0],
      rotation: turn(15 * i, [1, i, 1]),
      scale: scales[name] ?? [1, 1, 1],
    })),
  );

describe.each(Object.entries(PATHS))("%s", (_, present) => {
  const RIGS = {
    plain: {},
    "in centimetres": { base: [0.01, 0.01, 0.01] },
    "mirrored above": { base: [-1, 1, 1] },
    "mirrored within": { twist: [1, 1, -1] },
    "scaled within": { a: [2, 2, 2], twist: [0.7, 0.7, 0.7] },
  };

  test.each(Object.entries(RIGS))("an aim points at its target: %s", (_, scales) => {
    const skeleton = lineOf(scales);
    const rest = present(skeleton, []);
    const forward = new Vector3(0, 0, 1).transformDirection(new Matrix4().fromArray(rest("c")).invert());
    for (const offset of [
      [3, 1, 4],
      [-2, -2, 2],
      [0, 30, 20],
    ]) {
      const target = vector(offset).add(placeOf(rest("c")));
      const last = present(skeleton, [control({ aim: { joints: ["a", "b", "c"] } }, target.toArray())])("c");
      const gaze = forward.clone().transformDirection(new Matrix4().fromArray(last));
      expect(gaze.angleTo(target.sub(placeOf(last)))).toBeLessThan(0.005);
    }
  });

  const UNEVEN = { "squashed above": { base: [1, 0.6, 1.3] }, "a stretched bone": { twist: [1, 1.3, 1] } };
  test.each(Object.entries({ ...RIGS, ...UNEVEN }))("a reach arrives, by a place or an offset: %s", (_, scales) => {
    const skeleton = lineOf(scales);
    const [top, tip] = ["twist", "c"].map(present(skeleton, [])).map(placeOf);
    const length = top.distanceTo(tip);
    for (const direction of [
      [0.5, 0.1, 0],
      [0, -0.3, 0.4],
      [-0.2, 0.6, 0],
    ]) {
      const target = vector(direction).multiplyScalar(length).add(top);
      for (const relative of [false, true]) {
        const given = relative ? target.clone().sub(tip) : target;
        const reached = present(skeleton, [control({ reach: { joint: "c", relative } }, given.toArray())]);
        expect(placeOf(reached("c")).distanceTo(target) / length).toBeLessThan(0.001);
      }
    }
  });

  test("from straight limbs, a knee bends forwards and an elbow backwards", () => {
    const rest = present(humanoid.skeleton, []);
    const bulge = (top, middle, end) => {
      const target = placeOf(rest(end)).lerp(placeOf(rest(top)), 0.3);
      const posed = present(humanoid.skeleton, [control({ reach: { joint: end } }, target.toArray())]);
      return placeOf(posed(middle)).z - placeOf(rest(middle)).z;
    };
    expect(bulge("@leftUpperLeg", "@leftLowerLeg", "@leftFoot")).toBeGreaterThan(0.1);
    expect(bulge("@rightUpperArm", "@rightLowerArm", "@rightHand")).toBeLessThan(-0.1);
  });

  test("a weight gives its share of the turn, up to the limit, and no target gives none", () => {
    const yawWith = (...args) => {
      const matrix = present(chainOf(["a"]), [control({ aim: { joints: ["a"], limit: 1 } }, ...args)])("a");
      return Math.atan2(matrix[8], matrix[10]);
    };
    const yaws = [
      yawWith([1, 0, 1]),
      yawWith([1, 0, 0]),
      yawWith([1, 0, 0], 0.25),
      yawWith([1, 0, 0], 7),
      yawWith([0, 0, -1]),
      yawWith(),
    ];
    expect(yaws).toEqual([Math.PI / 4, 1, 0.25, 1, 0, 0].map((yaw) => expect.closeTo(yaw, 4)));
  });

  test("no target puts NaN or infinity into a matrix", () => {
    const random = seededRandom(16);
    const pick = (list) => list[Math.floor(random() * list.length)];
    const odd = () => pick([0, 0, 0, 1, -1, 1e-30, 1e-7, 1e9, -1e300, Infinity, Number.NaN, random(), -random()]);
    const actions = [
      { aim: { joints: ["c"] } },
      { aim: { joints: NAMES, limit: 6 } },
      { reach: { joint: "c" } },
      { reach: { joint: "b", relative: true } },
    ];
    for (let rig = 0; rig < 60; rig++) {
      const part = (usual) => usual.map((x) => (random() < 0.1 ? pick([0, -1, 1e-9, 1e9]) : x));
      const specs = NAMES.map((name, i) => ({
        name,
        parent: i - 1,
        translation: part(
          pick([
            [0, 1, 0],
            [0, 0, 0],
          ]),
        ),
        scale: part([1, 1, 1]),
      }));
      const skeleton = skeletonOf(specs);
      const onJoint = () => placeOf(present(skeleton, [])(pick(NAMES))).toArray();
      for (let round = 0; round < 30; round++) {
        const layers = [0, 1].map(() =>
          control(pick(actions), random() < 0.3 ? onJoint() : [odd(), odd(), odd()], pick([1, 0.5, 1e-8, 1e20])),
        );
        const matrices = NAMES.map(present(skeleton, layers));
        expect(
          matrices.every((matrix) => matrix.every(Number.isFinite)),
          `rig ${rig}, round ${round}`,
        ).toBe(true);
      }
    }
  });

  describe("a mask in the model's space", () => {
    const skeleton = chainOf(["hips", "spine", "arm"]);
    const pose = (hips, spine, arm) =>
      clipOf(...Object.entries({ hips, spine, arm }).map(([node, angle]) => channel(node, "rotation", [turn(angle)])));
    const [run, jab, hook] = [pose(40, 0, 0), pose(-10, 20, 5), pose(0, -20, 5)];
    const over = (clip, more) => layer(clip, 0, { priority: 1, mask: { include: ["spine"], space: "model" }, ...more });
    const expectAngles = (layers, angles) => {
      const posed = present(skeleton, [layer(run), ...layers]);
      expect(skeleton.names.map((name) => degreesOf(posed(name)))).toEqual(
        angles.map((angle) => expect.closeTo(angle, 1)),
      );
    };

    test("keeps its clip's orientation, by its weight", () => {
      expectAngles([over(jab)], [40, 10, 15]);
      expectAngles([over(jab, { weight: 0.5 })], [40, 25, 27.5]);
    });

    test("crossfades with another", () => {
      expectAngles([over(jab, { weight: 0.5 }), over(hook, { weight: 0.5 })], [40, -5, 0]);
    });

    test("holds under an additive layer on its parents, and a higher layer between", () => {
      const lean = clipOf(channel("hips", "rotation", [turn(0), turn(30)]));
      expectAngles([over(jab), layer(lean, 1, { additive: true })], [70, 10, 15]);
      expectAngles(
        [over(jab), layer(hook, 0, { priority: 2, mask: { include: ["spine"], exclude: ["arm"] } })],
        [40, 20, 15],
      );
    });

    test("holds through a mirror", () => {
      const mirrored = lineOf({ a: [-1, 1, 1] });
      const bend = (degrees) =>
        clipOf(...NAMES.map((name, i) => channel(name, "rotation", [turn(degrees, [i, 1, 2])])));
      const masked = layer(bend(30), 0, { priority: 1, mask: { include: ["b"], space: "model" } });
      const [mixed, alone] = [[layer(bend(-20)), masked], [layer(bend(30))]].map((layers) =>
        present(mirrored, layers)("c"),
      );
      expect(largestDifference(mixed.slice(0, 12), alone.slice(0, 12))).toBeLessThan(1e-4);
    });
  });
});

test("a morph control moves its target on every mesh, from what the clips give it", () => {
  const meshes = [
    { name: "face", morphNames: ["frown", "smile"], weights: [0, 0] },
    { name: "teeth", morphNames: ["smile"], weights: [0] },
  ];
  const pose = new Pose(skeletonOf(meshes));
  pose.present([control({ morph: "smile" }, undefined, 0.5), layer(clipOf(channel("face", "weights", [[0.25, 0.5]])))]);
  expect([...pose.morphWeights("face"), ...pose.morphWeights("teeth")]).toEqual([0.25, 0.75, 0.5]);
});

test.each([
  [{ aim: { joints: ["chest", "haed"] } }, /"it" names "haed".*"head"/],
  [{ aim: { joints: ["@neck"] } }, /"it" names "@neck"/],
  [{ aim: { joints: ["head", "chest"] } }, /"chest", which is not below "head"/],
  [{ reach: { joint: "paw" } }, /"it" names "paw"/],
  [{ reach: { joint: "spine" } }, /two joints above "spine"/],
  [{ morph: "smile" }, /"smile", which is no morph target/],
])("%j is reported, and does nothing", (action, message) => {
  const [pose, misfit] = [new Pose(humanoid.skeleton), control(action, [1, 1, 1])];
  const atRest = pose.worldMatrix("head").slice();
  expect(pose.check(misfit.content)).toMatch(message);
  pose.present([misfit]);
  expect(largestDifference(pose.worldMatrix("head"), atRest)).toBeLessThan(1e-6);
});

test("a model loads and poses a control that another catalog published", async () => {
  const catalog = new Catalog();
  catalog.publishControl({ name: "look", aim: { joints: ["@head"] } });
  expect(await humanoid.load(catalog.get("look"))).toBe(await humanoid.load(catalog.get("look")));
  const head = humanoid.pose([layer(catalog.get("look"), 0, { target: [1e6, 0, 1e6] })]).worldMatrix("head");
  expect(new Quaternion().setFromRotationMatrix(new Matrix4().fromArray(head)).y).toBeCloseTo(Math.sin(Math.PI / 8));
  await expect(humanoid.load({ name: "look", control: { aim: {} } })).rejects.toThrow(/"look": aim.joints/);
  expect(() => humanoid.pose([layer(catalog.get("look"), 0, { target: { x: 1 } })])).toThrow(/target/);
});

test("with a worker pool, a pose may aim on one frame and not on the next", async () => {
  const pool = await createPosePool({ workers: 1 });
  onTestFinished(() => pool.dispose());
  const walk = await humanoid.load(humanoid.catalog.get("walk"));
  const poses = Array.from({ length: 100 }, () => new Pose(humanoid.skeleton, { pool }));
  const layersOf = (i) => [
    layer(walk, i / 200),
    ...(i % 2 ? [control({ aim: { joints: ["chest"] } }, [i, 0, 50])] : []),
  ];
  for (let frame = 0; frame < 4; frame++) for (const [i, pose] of poses.entries()) pose.present(layersOf(i + frame));
  for (const [i, pose] of poses.entries()) {
    expect(pose.worldMatrix("head")).toEqual(PATHS.kernel(humanoid.skeleton, layersOf(i + 3))("head"));
  }
});
