// Folders that users have baked must load for ever, and baking the same model again must give the same pins.
// So these files are never rewritten: a new format gets a new folder beside them.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { loadBakedModel } from "playhead/baked";
import { loadModel } from "playhead/gltf";
import { expect, test } from "vitest";
import { namesModule } from "../../src/cli/baking/names-module.ts";
import { readModel } from "../../src/gltf/read-model.ts";
import { matrixAt, xAt } from "../gltf/make-gltf.js";
import { worstDistance } from "./distance.js";

const golden = (name) => fileURLToPath(new URL(`golden/${name}`, import.meta.url));

test("format 1 is read", async () => {
  const model = await loadBakedModel(golden("v1"));
  expect(model.catalog.names()).toEqual(["walk", "épée", "move"]);
  expect(model.catalog.get("épée")).toMatchObject({
    duration: 2,
    markers: [
      { name: "hit", time: 0.5, kind: "claim", data: { damage: 3 } },
      { name: "combo", time: 1, duration: 0.5 },
    ],
    defaults: { fadeIn: 0.1 },
    clientMay: ["speed"],
  });
  expect(model.catalog.get("move").points.map(({ clip }) => clip)).toEqual(["walk", "épée"]);
  expect(xAt(model, "walk", 0.5, "hips")).toBe(1);
  expect(xAt(model, "épée", 1, "hips")).toBeCloseTo(2, 5);
  expect(matrixAt(model, "épée", 2, "hand.r")[1]).toBeCloseTo(1, 5);
});

test("a clip's version is still the hash of its file in format 1", async () => {
  const { content } = await readModel(golden("model.gltf"), { markers: golden("markers.json") });
  expect(content.size).toBe(2);
  for (const [version, bytes] of content) {
    expect(Buffer.from(bytes)).toEqual(readFileSync(golden(`v1/clips/${version}.clip`)));
  }
});

test("format 2 is read", async () => {
  const [model, baked] = [await loadModel(golden("limbs.gltf")), await loadBakedModel(golden("v2"))];
  expect(baked.clips).toMatchObject(model.clips);
  expect(worstDistance(model, baked, "sway", 4)).toBeLessThan(0.0001);
  const pose = baked.pose([{ content: baked.clips[0], track: "base", time: 0.4, weight: 1 }]);
  expect([...pose.morphWeights(3)]).toEqual([expect.closeTo(0.4, 4), expect.closeTo(0.84, 4)]);
});

test("the names module keeps the first words by which a later bake knows it", async () => {
  const { catalog } = await loadBakedModel(golden("v1"));
  expect(namesModule(catalog)).toMatch(/^\/\/ Written by "playhead bake"\./);
});
