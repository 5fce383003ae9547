// Runs the code of the page on positions, as it stands there.
import { readFileSync } from "node:fs";
import { loadModel } from "playhead/gltf";
import { TestRoom } from "playhead/testing";
import { Object3D } from "three";
import { expect, test } from "vitest";
import { recipesOf } from "./recipes.js";

const { Trail, takeSnapshot, receiveSnapshot, placeCharacters, fitDelay, victimsOf } = recipesOf("positions.md");
const model = await loadModel(new Uint8Array(readFileSync("dist/demo/humanoid.glb")));
const [LATENCY, SNAPSHOT_INTERVAL, SPEED] = [0.05, 0.05, 4];

/** Ada stands at the origin. The runner passes her along X, as far along as its looping clip has played. */
async function openGame(viewDelay, startX) {
  const room = new TestRoom({ catalog: model.catalog, authorize: ({ clip }) => clip.name === "combo-1" });
  const { authority, time } = room;
  const ada = room.join("ada", { viewDelay, network: { delay: LATENCY } });
  authority.spawn("ada", { owner: "ada" });
  await room.advance(2);
  const run = authority.spawn("runner").play("run", { loop: true });
  const xOf = ({ cycle, time, clip }) => startX + SPEED * (cycle * clip.duration + time);
  const bodies = new Map(["ada", "runner"].map((id) => [id, { x: 0, z: 0, trail: new Trail() }]));
  const characters = new Map([["runner", { object: new Object3D(), trail: new Trail() }]]);
  time.every(SNAPSHOT_INTERVAL, () => {
    bodies.get("runner").x = xOf(run);
    const snapshot = takeSnapshot(authority, bodies);
    time.after(LATENCY, () => receiveSnapshot(characters, snapshot));
  });
  const drawnX = () => {
    placeCharacters(ada.replica, characters);
    return characters.get("runner").object.position.x;
  };
  return { room, replica: ada.replica, bodies, drawnX, xOf };
}

test("a body stays with its pose, also while the delay is eased to one that fits the line", async () => {
  const { room, replica, drawnX, xOf } = await openGame(0.6, 0);
  await room.advance(1);
  fitDelay(replica, SNAPSHOT_INTERVAL);
  expect(replica.viewDelay).toBeCloseTo(0.17, 1);
  for (let frame = 0; frame < 60; frame++) {
    await room.advance(1 / 30);
    expect(drawnX()).toBeCloseTo(xOf(replica.host("runner").track("base")), 3);
  }
  expect(room.authority.now() - replica.host("runner").viewTime()).toBeCloseTo(replica.viewDelay, 2);
});

test("a blow hits the runner where the attacker saw it, which it has left on the server", async () => {
  const { room, replica, bodies, drawnX } = await openGame(0.45, -SPEED);
  const world = { authority: room.authority, model, bodies };
  const verdicts = [];
  room.authority.on("claim", (claim) => {
    verdicts.push(victimsOf(claim, world, 1), victimsOf({ ...claim, seenAt: claim.at }, world, 1));
  });
  let seenX;
  replica.on("marker", (marker) => {
    if (marker.kind !== "claim") return;
    seenX = drawnX();
    marker.playback.claim(marker);
  });
  await room.advance(1.15);
  replica.host("ada").play("combo-1");
  await room.advance(1);
  expect(Math.abs(seenX)).toBeLessThan(0.2);
  expect(verdicts).toEqual([["runner"], []]);
});
