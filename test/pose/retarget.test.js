import { explain, Replica } from "playhead";
import { clipLoader, loadBakedModel } from "playhead/baked";
import { loadModel } from "playhead/gltf";
import { Pose } from "playhead/pose";
import { Matrix4, Quaternion, Vector3 } from "three";
import { describe, expect, test, vi } from "vitest";
import { bake } from "../../src/baked/bake.ts";
import { readModel } from "../../src/gltf/read-model.ts";
import { keyTimes } from "../../src/pose/rig/key-times.ts";
import { scratch } from "../support/scratch.js";
import { exercise, fileOf, loosened, makeBody } from "./humanoids.js";
import { RIG_NAMES } from "./rig-names.js";
import { largestDifference, layer, turn } from "./support.js";

const TIMES = [0, 0.41, 1.07, 1.9];
const BONES = ["left", "right"].flatMap((side) =>
  ["UpperArm LowerArm", "LowerArm Hand", "UpperLeg LowerLeg", "LowerLeg Foot"].map((bone) =>
    bone.split(" ").map((part) => side + part),
  ),
);
const plain = makeBody(RIG_NAMES.Mixamo);
const odd = { oddAxes: true, unit: 0.01, droop: 0.8, yaw: Math.PI, thigh: 0.36, shin: 0.38, arm: 0.22 };

async function open(body, channels) {
  const model = await loadModel(fileOf(body, channels));
  return { skeleton: model.skeleton, clip: channels && (await model.load(model.clips[0])) };
}

/** A pose's roles, seen from in front of the body. */
function view(skeleton, layers, yaw = 0) {
  const pose = new Pose(skeleton);
  pose.present(layers);
  const matrix = (role) =>
    new Matrix4().fromArray(pose.worldMatrix(`@${role}`)).premultiply(new Matrix4().makeRotationY(-yaw));
  const at = (role) => new Vector3().setFromMatrixPosition(matrix(role));
  const line = (from, to) => at(to).sub(at(from));
  return { matrix, at, line };
}

const degrees = (a, b) => (a.angleTo(b) * 180) / Math.PI;

function expectToFollow(source, target, [sourceYaw, targetYaw]) {
  const rests = [view(source.skeleton, [], sourceYaw), view(target.skeleton, [], targetYaw)];
  const hasFingers = [source, target].every(({ skeleton }) => skeleton.humanoid.leftLittleDistal);
  for (const time of TIMES) {
    const layers = [layer(source.clip, time)];
    const views = [view(source.skeleton, layers, sourceYaw), view(target.skeleton, layers, targetYaw)];
    const error = (directionOf) => degrees(...views.map((each, i) => directionOf(each, rests[i])));
    for (const bone of BONES) {
      expect(
        error(({ line }) => line(...bone)),
        bone[0],
      ).toBeLessThan(/Arm/.test(bone[0]) ? 1 : 10);
      expect(views[1].line(...bone).length()).toBeCloseTo(rests[1].line(...bone).length(), 3);
    }
    const trunk = ({ line }) => line("leftUpperLeg", "leftUpperArm").add(line("rightUpperLeg", "rightUpperArm"));
    expect(error(trunk), "trunk").toBeLessThan(1);
    for (const role of ["head", "leftFoot"]) {
      const forward = ({ matrix }, rest) =>
        new Vector3(0, 0, 1).transformDirection(matrix(role).multiply(rest.matrix(role).invert()));
      expect(error(forward), role).toBeLessThan(1);
    }
    if (!hasFingers) continue;
    const palm = ({ line }) => line("leftHand", "leftIndexProximal").cross(line("leftHand", "leftLittleProximal"));
    expect(error(palm), "palm").toBeLessThan(1);
    expect(
      error(({ line }) => line("rightRingIntermediate", "rightRingDistal")),
      "finger",
    ).toBeLessThan(1);
  }
}

test.each(Object.entries(RIG_NAMES))("%s gives and takes clips, in any units, axes and rest pose", async (_, names) => {
  const body = makeBody(names, odd);
  const [one, other] = [await open(plain, exercise(plain)), await open(body, exercise(body))];
  expect(new Pose(other.skeleton).describe(one.clip)).toBe("retargeted from another rig");
  expectToFollow(one, other, [0, odd.yaw]);
  expectToFollow(other, one, [odd.yaw, 0]);
});

test("a mirrored armature is followed as it is seen", async () => {
  const body = makeBody(RIG_NAMES.VRoid);
  const nodes = body.nodes.map((node) => ({ ...node, translation: node.translation.with(0, -node.translation[0]) }));
  nodes.at(-1).scale = [-1, 1, 1];
  expectToFollow(await open(plain, exercise(plain)), await open({ nodes }), [0, 0]);
});

describe("on its own rig a clip plays as keyed", () => {
  const turned = (index, rotation) => ({ nodes: plain.nodes.with(index, { ...plain.nodes.at(index), rotation }) });
  const expectSame = (a, b) => {
    for (const role of Object.keys(plain.roles)) {
      expect(largestDifference(a.matrix(role).elements, b.matrix(role).elements)).toBeLessThan(1e-5);
    }
  };

  test("whatever pose its file stands in", async () => {
    const own = await open(plain, exercise(plain));
    const { clip } = await open(turned(plain.roles.leftUpperLeg, turn(50, [1, 0, 0])), exercise(plain));
    expect(new Pose(own.skeleton).describe(clip)).toBeUndefined();
    expectSame(view(own.skeleton, [layer(clip, 1)]), view(own.skeleton, [layer(own.clip, 1)]));
  });

  test("however the model as a whole is turned", async () => {
    const [own, { skeleton }] = [await open(plain, exercise(plain)), await open(turned(-1, turn(90, [0, 1, 0])))];
    expect(new Pose(skeleton).describe(own.clip)).toBeUndefined();
    expectSame(view(skeleton, [layer(own.clip, 1)], Math.PI / 2), view(own.skeleton, [layer(own.clip, 1)]));
  });
});

describe("a crouch", () => {
  const [bend, times] = [50, [0, 1]];
  const keys = (role, degrees) => ({
    node: plain.roles[role],
    path: "rotation",
    times,
    interpolation: "STEP",
    values: [...turn(0), ...turn(degrees, [1, 0, 0])],
  });
  const legs = ["left", "right"].flatMap((side) => [
    keys(`${side}UpperLeg`, -bend),
    keys(`${side}LowerLeg`, 2 * bend),
    keys(`${side}Foot`, -bend),
  ]);
  /** Its hips go down by as much as leaves the feet where they were. */
  async function crouch(body) {
    const { skeleton, clip } = await open(plain, legs);
    const slip = view(skeleton, [layer(clip, 1)])
      .at("leftFoot")
      .sub(view(skeleton, []).at("leftFoot"));
    const start = new Vector3(...plain.nodes[plain.roles.hips].translation);
    const values = [...start, ...start.clone().sub(slip)];
    return (await open(body, [...legs, { node: plain.roles.hips, times, values, interpolation: "STEP" }])).clip;
  }
  const captured = {
    nodes: plain.nodes.with(plain.roles.hips, { ...plain.nodes[plain.roles.hips], translation: [0, 0, 0] }),
  };

  test.each([
    ["a rig that rests on the ground", plain],
    ["motion capture that rests with its hips at the origin", captured],
  ])("from %s keeps other legs' feet planted", async (_, body) => {
    const [clip, { skeleton }] = [await crouch(body), await open(makeBody(RIG_NAMES.VRoid, odd))];
    const [rest, start, end] = [[], [layer(clip, 0)], [layer(clip, 1)]].map((layers) => view(skeleton, layers));
    expect(end.at("hips").y).toBeLessThan(rest.at("hips").y - 0.2);
    expect(end.at("leftFoot").distanceTo(start.at("leftFoot"))).toBeLessThan(0.01);
    expect(Math.abs(end.at("leftFoot").y - rest.at("leftFoot").y)).toBeLessThan(0.05);
  });
});

test("a file that rests mid-stride gives flat feet and a straight course", async () => {
  const stride = { hips: turn(15, [0, 1, 0]), leftUpperLeg: turn(-40, [1, 0, 0]), rightLowerLeg: turn(80, [1, 0, 0]) };
  const nodes = structuredClone(plain.nodes);
  for (const [role, rotation] of Object.entries(stride)) nodes[plain.roles[role]].rotation = rotation;
  const standing = Object.values(plain.roles).map((node) => ({ node, path: "rotation", times: [0], values: turn(0) }));
  const [{ clip }, { skeleton }] = [await open({ nodes }, standing), await open(makeBody(RIG_NAMES.VRoid, odd))];
  const [rest, posed] = [view(skeleton, []), view(skeleton, [layer(clip)])];
  for (const bone of [
    ["leftFoot", "leftToes"],
    ["rightFoot", "rightToes"],
    ["leftUpperLeg", "rightUpperLeg"],
  ]) {
    expect(degrees(posed.line(...bone), rest.line(...bone)), bone[0]).toBeLessThan(8);
  }
});

test.each([
  [/Arm/, "leftHand", ["hips", "head", "leftFoot"]],
  [/spine|hest/, "head", ["hips", "leftFoot"]],
  [/neck|head/, "head", ["leftHand", "leftFoot"]],
  [/leftIndex/, "leftIndexDistal", ["leftHand", "leftRingDistal"]],
])("a clip with keys for %s moves nothing else", async (only, moved, still) => {
  const [{ clip: whole }, { clip: part }] = [
    await open(plain, exercise(plain)),
    await open(plain, exercise(plain, only)),
  ];
  const { skeleton } = await open(makeBody(RIG_NAMES["3ds Max Biped"], odd));
  const [alone, both] = [[], [layer(part, 1.5, { priority: 1 })]].map((more) =>
    view(skeleton, [layer(whole, 0.5), ...more]),
  );
  const turnOf = ({ matrix }, role) =>
    new Quaternion().setFromRotationMatrix(new Matrix4().extractRotation(matrix(role)));
  expect(turnOf(alone, moved).angleTo(turnOf(both, moved))).toBeGreaterThan(0.05);
  for (const role of still) expect(alone.at(role).distanceTo(both.at(role)), role).toBeLessThan(1e-4);
});

test("a clip for fingers does not fit a body without them", async () => {
  const [{ clip }, { skeleton }] = [await open(plain, exercise(plain, /Index/)), await open(makeBody(RIG_NAMES.SMPL))];
  expect(new Pose(skeleton).check(clip)).toMatch(/only parts of a body that the skeleton lacks/);
});

test.each([
  ["LINEAR", [0, 1], [0, 170]],
  ["STEP", [0, 0.5, 1], [0, 80, 20]],
  ["LINEAR", [0, 0.5, 0.5, 1], [0, 10, 90, 80]],
])("%s keys at %j are followed between and across them", async (interpolation, times, angles) => {
  const keys = (role, axis) => ({
    node: plain.roles[role],
    path: "rotation",
    times,
    interpolation,
    values: angles.flatMap((angle) => turn(angle, axis)),
  });
  const sway = { node: plain.roles.leftHand, path: "rotation", times: [0, 1], values: [...turn(0), ...turn(20)] };
  const source = await open(plain, [keys("leftShoulder", [0, 1, 0]), keys("leftUpperArm", [0, 0, 1]), sway]);
  const { skeleton } = await open(makeBody(RIG_NAMES["Roblox R15"]));
  for (const time of [0.27, 0.49, 0.5, 0.83]) {
    const arms = [source.skeleton, skeleton].map((each) =>
      view(each, [layer(source.clip, time)]).line("leftUpperArm", "leftLowerArm"),
    );
    expect(degrees(...arms)).toBeLessThan(1);
  }
});

test("what hangs from both bodies alike, such as a tail, still moves", async () => {
  const withTail = ({ nodes, roles }) => {
    const copy = structuredClone(nodes);
    copy[roles.hips].children.push(copy.push({ name: "tail", translation: [0, 0, -0.1] }) - 1);
    return { nodes: copy };
  };
  const wag = { node: plain.nodes.length, path: "rotation", times: [0], values: turn(90) };
  const { clip } = await open(withTail(plain), [...exercise(plain, /Arm/), wag]);
  const { skeleton } = await open(
    withTail(makeBody(RIG_NAMES.Mixamo, { droop: 0.7, thigh: 0.3, shin: 0.3, arm: 0.2 })),
  );
  const pose = new Pose(skeleton);
  pose.present([layer(clip)]);
  expect(pose.describe(clip)).toMatch(/retargeted/);
  expect(pose.worldMatrix("tail")[1]).toBeCloseTo(1);
});

test("hidden joints and bones of no length give finite poses", async () => {
  const hide = { node: plain.roles.spine, path: "scale", times: [0, 1], values: [0, 0, 0, 1e9, 1, -1] };
  const { clip } = await open(plain, [...exercise(plain, /hips|Leg|spine/), hide]);
  const { skeleton } = await open(makeBody(RIG_NAMES["Roblox R15"], { thigh: 0, shin: 0, arm: 0, width: 0 }));
  for (const time of [0, 0.5])
    expect(
      view(skeleton, [layer(clip, time)])
        .matrix("leftFoot")
        .elements.every(Number.isFinite),
    ).toBe(true);
});

test.each([
  [2, 65],
  [1001, 2 ** 15],
])("%d keys that span years are filled in to %d", (length, filled) => {
  const keys = Float32Array.from({ length }, (_, key) => (1e8 * key) / (length - 1));
  const { times } = keyTimes([{ interpolation: "LINEAR", times: keys }]);
  expect([times.length, times.at(-1)]).toEqual([filled, 1e8]);
});

test("explain says that a clip is retargeted", async () => {
  const [model, { skeleton }] = [await loadModel(fileOf(plain, exercise(plain))), await open(makeBody(RIG_NAMES.SMPL))];
  const replica = new Replica({ catalog: model.catalog, load: model.load, nowSeconds: () => 0 });
  const host = replica.spawn("hero");
  host.attach(new Pose(skeleton));
  host.play("exercise");
  await vi.waitFor(() => {
    replica.update();
    expect(JSON.stringify(explain(host))).toMatch(/retargeted from another rig/);
  });
});

test("a baked folder keeps its clips' rest pose, and the roles that were given", async () => {
  const nameless = { nodes: plain.nodes.map((node, i) => ({ ...node, name: `j${i}` })) };
  const { files } = bake(await readModel(fileOf(nameless, exercise(plain)), { humanoid: plain.roles }));
  const folder = scratch(Object.fromEntries(files))();
  const { skeleton, clips } = await loadBakedModel(folder);
  const clip = await clipLoader(folder)(clips[0]);
  expectToFollow({ skeleton, clip }, await open(makeBody(RIG_NAMES.VRoid, odd)), [0, odd.yaw]);
});

test("a generated Rigify rig's clip plays on others as if its limbs hung from its spine", async () => {
  const { fingers } = RIG_NAMES["Rigify's metarig"];
  const joined = makeBody({ ...RIG_NAMES["Rigify's deform bones"], fingers }, { oddAxes: true });
  const channels = exercise(joined);
  const loose = loosened(joined, channels, /(thigh|shoulder|upper_arm|(thumb|f_\w+)\.01)\.[LR]$/);
  const model = await loadModel([fileOf(plain), fileOf(...loose)]);
  const clips = [await model.load(model.clips[0]), (await open(joined, channels)).clip];
  expect(model.warnings).toEqual([]);
  for (const time of [0, 0.4, 1.9]) {
    const [got, wanted] = clips.map((clip) => view(model.skeleton, [layer(clip, time)]));
    for (const role of Object.keys(plain.roles)) {
      expect(largestDifference(got.matrix(role).elements, wanted.matrix(role).elements), role).toBeLessThan(1e-3);
    }
  }
  const { skeleton } = await open(loose[0]);
  expect(new Pose(skeleton).check((await open(plain, exercise(plain))).clip)).toMatch(/DEF- limbs do not hang/);
});

test("a generated Rigify rig's clip travels as if its limbs hung from its spine", async () => {
  const joined = makeBody(RIG_NAMES["Rigify's deform bones"], { thigh: 0.3 });
  const channels = exercise(joined);
  const markers = Buffer.from('{ "clips": { "exercise": { "rootMotion": true } } }');
  const endOf = async (file) => {
    const model = await loadModel([fileOf(plain), file], { markers });
    const [clip] = model.clips;
    return [...clip.travel.at(-1), ...model.pose([layer(clip, 1.9)]).worldMatrix("@leftFoot")];
  };
  const loose = await endOf(fileOf(...loosened(joined, channels, /(thigh|shoulder|upper_arm)\.[LR]$/)));
  expect(largestDifference(loose, await endOf(fileOf(joined, channels)))).toBeLessThan(1e-3);
});
