// Runs the recipes of the pages on root motion and controls, and the door of the page on actions, as they stand there.
import { readFileSync } from "node:fs";
import { Authority, Replica } from "playhead";
import { loadModel } from "playhead/gltf";
import { createModel, Pose } from "playhead/pose";
import { TestRoom } from "playhead/testing";
import { threeEvaluator } from "playhead/three";
import { Object3D, Vector3 } from "three";
import { expect, test } from "vitest";
import { makeGlb } from "../gltf/make-gltf.js";
import { degreesOf, turn } from "../pose/support.js";
import { gltfLoader } from "../three/loader.js";
import { blocksOf, recipesOf } from "./recipes.js";

const HUMANOID = new Uint8Array(readFileSync("dist/demo/humanoid.glb"));

const [travel, controls] = ["root-motion.md", "controls.md"].map((page) => recipesOf(page, { Vector3, Pose }));
const withMarkers = (model, page, block) => loadModel(model, { markers: Buffer.from(blocksOf(page, "json")[block]) });

function server(catalog) {
  const clock = { time: 0 };
  const authority = new Authority({ catalog, nowSeconds: () => clock.time });
  const wait = (seconds) => {
    clock.time += seconds;
    authority.update();
  };
  return { authority, host: authority.spawn("hero"), wait };
}

/** The demo's character, moved, turned and scaled, with the page's controls. */
async function onScreen() {
  const model = await withMarkers(HUMANOID, "controls.md", 0);
  const { scene: character } = await gltfLoader().parseAsync(HUMANOID.slice().buffer, "");
  character.rotateY(1).scale.setScalar(2);
  character.position.set(3, 0, -2);
  const clock = { time: 0 };
  const replica = new Replica({ catalog: model.catalog, load: model.load, nowSeconds: () => clock.time });
  const host = replica.spawn("hero");
  host.attach(threeEvaluator(character));
  await replica.preload(["look", "grip", "leftFoot", "rightFoot", "talk"]);
  const run = (eachFrame) => {
    for (let frame = 0; frame < 30; frame++) {
      eachFrame();
      clock.time += 1 / 30;
      replica.update();
    }
  };
  const placeOf = (name) => character.getObjectByName(name).getWorldPosition(new Vector3());
  return { host, character, run, placeOf };
}

const ROLL = makeGlb({ clips: [{ name: "roll", channels: [{ node: 0, times: [0, 1], values: [0, 0, 0, 0, 0, 2] }] }] });

test("a roll moves a character, and a body as far as a wall lets it", async () => {
  const { host, wait } = server((await withMarkers(ROLL, "root-motion.md", 0)).catalog);
  const character = new Object3D().rotateY(Math.PI / 2);
  character.scale.setScalar(3);
  host.play("roll", { loop: true });
  wait(1);
  travel.moveByTravel(host, character);
  expect(character.position.distanceTo(new Vector3(6, 0, 0))).toBeCloseTo(0);

  const body = { x: 0, y: 0, z: 0, yaw: Math.PI / 2 };
  const upToWall = ({ x }, move) => ({ ...move, x: Math.min(move.x, 1.5 - x) });
  const places = [0.5, 0.5].map((seconds) => {
    wait(seconds);
    travel.stepBody(host, body, upToWall);
    return body.x;
  });
  expect(places).toEqual([expect.closeTo(1), expect.closeTo(1.5)]);
});

test("the travel's scale is that of the legs", async () => {
  const model = await loadModel(HUMANOID);
  const { nodes, parents } = model.skeleton.tree;
  const scaled = nodes.map(({ name, translation, rotation }, node) => {
    return {
      name,
      rotation,
      translation: translation.map((x) => x * 3),
      parent: parents[node] < 0 ? undefined : parents[node],
    };
  });
  expect(travel.travelScale(model, createModel({ nodes: scaled, clips: [] }))).toBeCloseTo(3);
});

test("the rules for travel refuse a hurried, a skipped and a repeated roll", async () => {
  const { catalog } = await withMarkers(ROLL, "root-motion.md", 0);
  const room = new TestRoom({ catalog, authorize: travel.travelRules(catalog, () => room.authority.now()) });
  room.authority.spawn("hero", { owner: "ada" });
  const hero = room.join("ada").replica.host("hero");
  await room.advance(3);
  const answerTo = async (options, wait = 0.4) => {
    const { confirmed } = hero.play("roll", options);
    await room.advance(wait);
    return (await confirmed).detail ?? "ok";
  };
  const answers = [];
  for (const options of [{ speed: 3 }, { from: 0.5 }, { loop: true }, {}, {}]) answers.push(await answerTo(options));
  await room.advance(1);
  answers.push(await answerTo({}));
  expect(answers).toEqual(["too fast", "no skipping", "one roll at a time", "ok", "too soon", "ok"]);
});

test("the head looks at a point of the world", async () => {
  const { host, character, run, placeOf } = await onScreen();
  const point = new Vector3(6, 5, 4);
  run(() => controls.lookAt(host, character, point));
  const gaze = character.getObjectByName("head").getWorldDirection(new Vector3());
  expect(gaze.angleTo(point.sub(placeOf("head")))).toBeLessThan(0.01);
});

test("feet stand on a slope", async () => {
  const { host, character, run, placeOf } = await onScreen();
  const groundAt = (x) => 0.4 * x;
  const ankleHeight = placeOf("footl").y;
  const feet = { leftFoot: character.getObjectByName("footl"), rightFoot: character.getObjectByName("footr") };
  run(() => controls.plantFeet(host, character, feet, groundAt));
  for (const { x, y } of ["footl", "footr"].map(placeOf)) expect(y - groundAt(x)).toBeCloseTo(ankleHeight);
});

test("a hand holds a grip, and lets go", async () => {
  const { host, character, run, placeOf } = await onScreen();
  const [grip, atRest] = [new Object3D(), placeOf("handl")];
  grip.position.copy(placeOf("upperarml")).add(new Vector3(0.4, -0.2, 0.3));
  run(() => controls.holdOn(host, character, grip));
  expect(placeOf("handl").distanceTo(grip.position)).toBeLessThan(0.001);
  controls.letGo(host);
  run(() => {});
  expect(placeOf("handl").distanceTo(atRest)).toBeLessThan(0.001);
});

test("the lips follow a voice", async () => {
  const meshes = [{ primitives: [{ attributes: {}, targets: [{}] }], extras: { targetNames: ["aa"] } }];
  const model = await withMarkers(makeGlb({ nodes: [{ name: "face", mesh: 0 }], meshes }), "controls.md", 0);
  const clock = { time: 0 };
  const replica = new Replica({ catalog: model.catalog, load: model.load, nowSeconds: () => clock.time });
  const [host, pose] = [replica.spawn("hero"), new Pose(model.skeleton)];
  host.attach(pose);
  await replica.preload(["talk"]);
  const weights = [0.1, 0.9, 0].map((level) => {
    controls.moveLips(host, { fftSize: 32, getFloatTimeDomainData: (samples) => samples.fill(level) });
    clock.time += 0.2;
    replica.update();
    return pose.morphWeights("face")[0];
  });
  expect(weights).toEqual([expect.closeTo(0.4), 1, 0]);
});

test("an aim offset adds its poses to whatever plays", async () => {
  const rotation = (...angles) => ({
    node: 0,
    path: "rotation",
    times: angles.map((_, i) => i),
    values: angles.flatMap((angle) => turn(angle)),
  });
  const clips = [
    { name: "sweep", channels: [rotation(10, 70, -50, 30, -10)] },
    { name: "run", channels: [rotation(5, 5)] },
  ];
  const model = await withMarkers(makeGlb({ clips }), "controls.md", 1);
  const { host, wait } = server(model.catalog);
  host.play("run", { loop: true });
  const angles = [
    [60, 0],
    [-30, 0],
    [0, 45],
  ].map(([yaw, pitch]) => {
    controls.aimRifle(host, yaw, pitch);
    wait(1);
    return degreesOf(model.pose(host.layersAt()).worldMatrix(0));
  });
  expect(angles).toEqual([65, -25, 25].map((angle) => expect.closeTo(angle, 1)));
});

test("a lift goes up and down, stops at a floor, and goes on from there", async () => {
  const rise = { name: "rise", channels: [{ node: 0, times: [0, 4], values: [0, 0, 0, 0, 8, 0] }] };
  const model = await loadModel(makeGlb({ nodes: [{ name: "platform" }], clips: [rise] }));
  const { host, wait } = server(model.catalog);
  const { startLift, stopLift, liftHeight } = controls;
  const steps = [
    [startLift, 5],
    [startLift, 4],
    [stopLift, 10],
    [startLift, 1],
    [startLift, 4],
    [startLift, 4],
    [stopLift, 10],
    [startLift, 1],
  ];
  const heights = steps.map(([press, seconds]) => {
    press(host);
    wait(seconds);
    return liftHeight(model, host);
  });
  expect(heights).toEqual([6, 2, 8, 6, 2, 6, 0, 2].map((height) => expect.closeTo(height)));
});

test("a door's marker fires on each swing", async () => {
  const extras = { markers: [{ name: "crush", time: 0.3, kind: "gameplay" }] };
  const { authority, host, wait } = server((await loadModel(makeGlb({ clips: [{ name: "open", extras }] }))).catalog);
  const directions = [];
  authority.on("marker", ({ playback }) => directions.push(Math.sign(playback.speed)));
  for (const [swing, seconds] of [2, 2, 0.5, 0.1, 2, 2].entries()) {
    recipesOf("actions.md").swing(host, swing % 2 === 0);
    wait(seconds);
  }
  expect(directions).toEqual([1, -1, 1, -1]);
});
