// The arena's rules in virtual time, with the catalog and the graph that the demo ships.
import { join } from "node:path";
import { TestRoom } from "playhead/testing";
import { describe, expect, test } from "vitest";
import { fighterGraph } from "../../apps/demo/fighter-graph.ts";
import { gazeAt } from "../../apps/demo/gaze.ts";
import { arenaCatalog } from "../../apps/demo/server/arena-catalog.ts";
import { castModel } from "../../apps/demo/server/cast.ts";
import { Head } from "../../apps/demo/server/head.ts";
import { checkHit } from "../../apps/demo/server/hit-check.ts";
import { Library } from "../../apps/demo/server/library.ts";
import { Trail } from "../../apps/demo/trail.ts";
import { readModel } from "../../src/gltf/read-model.ts";
import { hasModels, modelsDir } from "../support/shared.js";

const ORIGIN = { x: 0, z: 0, heading: 0 };
/** Facing the origin from this angle around it. */
const standingAt = (angle) => ({ x: 1.5 * Math.sin(angle), z: 1.5 * Math.cos(angle), heading: angle + Math.PI });

async function openArena(file) {
  const data = await readModel(file);
  const library = new Library(data);
  const cast = castModel(library.clips, data.skeleton);
  const catalog = arenaCatalog(library, cast);
  const model = library.asModel(catalog);
  const head = new Head(model, cast.head, cast.turn);
  const room = new TestRoom({ catalog, authorize: fighterGraph.authorize });
  const { authority } = room;
  const client = room.join("ada", { network: { delay: 0.15 } });
  const victim = { host: authority.spawn("ada", { owner: "ada" }), trail: new Trail(authority.now(), ORIGIN) };
  const driver = fighterGraph.drive(client.replica.host("ada"));
  const scene = { opponent: undefined };
  room.time.every(1 / 60, () => {
    driver.update({ velocity: [0, 0], gaze: gazeAt(driver, ORIGIN, scene.opponent, cast), chains: false });
  });
  await room.advance(2);
  const judge = (from, ago = 0) => checkHit({ from, seenAt: authority.now() - ago }, victim, head);
  return { room, client, cast, model, victim, driver, scene, judge };
}

describe.each([
  ["the demo's character", "dist/demo/humanoid.glb", "roll"],
  ["a knight", hasModels && join(modelsDir, "kaykit-adventurers/Knight.glb"), "Dodge_Forward"],
])("the arena with %s", (_, file, rollClip) => {
  test.skipIf(!file)("a roll plays in place, travels as far on the server, and dodges for a while", async () => {
    const { room, client, cast, model, victim, driver, judge } = await openArena(file);
    expect(cast.clips.roll.name).toBe(rollClip);
    expect(driver.send("roll")).toBe(true);
    await room.advance(0.65);
    const [x, , z] = model.pose(victim.host.layersAt()).worldMatrix("@hips").slice(12);
    expect(Math.hypot(x, z)).toBeLessThan(0.15);
    await room.advance(0.35);
    expect([0, 0.7].map((ago) => judge(standingAt(0), ago))).toEqual(["hit", "dodged"]);
    for (const host of [victim.host, client.replica.host("ada")]) expect(host.takeRootMotion().z).toBeCloseTo(2.4, 2);
  });

  test.skipIf(!file)("a blow from the side is unseen, until the victim's head has followed the attacker", async () => {
    const { room, client, scene, judge } = await openArena(file);
    const refusals = [];
    client.replica.on("refused", (event) => refusals.push(event.detail));
    const [left, right] = [standingAt(1.5), standingAt(-1.5)];
    scene.opponent = left;
    await room.advance(0.8);
    expect([judge(left, 0.9), judge(left), judge(right)]).toEqual(["unseen", "hit", "unseen"]);
    expect(refusals).toEqual([]);
  });
});

test("a victim is hit where the attacker saw it, and not where it is", async () => {
  const { room, victim, judge } = await openArena("dist/demo/humanoid.glb");
  victim.trail.add(room.authority.now(), ORIGIN);
  await room.advance(0.4);
  victim.trail.add(room.authority.now(), { ...ORIGIN, z: -1.2 });
  expect([0.3, 0].map((ago) => judge(standingAt(0), ago))).toEqual(["hit", "out of reach"]);
});
