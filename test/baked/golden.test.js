// Folders that users have baked must load for ever, and baking the same model again must give the same pins.
// So these files are never rewritten: a new format gets a new folder beside them.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { loadBakedModel } from "playhead/baked";
import { expect, test } from "vitest";
import { bake } from "../../src/baked/bake.ts";
import { namesModule } from "../../src/cli/baking/names-module.ts";
import { readModel } from "../../src/gltf/read-model.ts";
import { matrixAt, xAt } from "../gltf/make-gltf.js";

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

test("format 1 is written byte for byte", async () => {
  const { files } = bake(await readModel(golden("model.gltf"), { markers: golden("markers.json") }));
  expect(files.size).toBe(4);
  for (const [path, bytes] of files) expect(Buffer.from(bytes), path).toEqual(readFileSync(golden(`v1/${path}`)));
});

test("the names module keeps the first words by which a later bake knows it", async () => {
  const { catalog } = await loadBakedModel(golden("v1"));
  expect(namesModule(catalog)).toMatch(/^\/\/ Written by "playhead bake"\./);
});
