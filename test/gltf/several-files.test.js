import { readFileSync } from "node:fs";
import { join } from "node:path";
import { loadModel } from "playhead/gltf";
import { describe, expect, test } from "vitest";
import { expectRefusal, scratch } from "../support/scratch.js";
import { hasModels, modelsDir } from "../support/shared.js";
import { makeGlb, matrixAt, slide, xAt } from "./make-gltf.js";

const namesOf = (model) => model.clips.map((clip) => clip.name);
const fileOf = (...names) => makeGlb({ clips: names.map((name) => ({ name })) });

test("a clip whose name says nothing is named after its file", async () => {
  const files = {
    "hero.glb": fileOf("idle", "jump"),
    "Fast Run.glb": makeGlb({ clips: [{ name: "Take 001", channels: [] }, { name: "mixamo.com" }] }),
    "wave.fbx.glb": fileOf("Armature|mixamo.com|Layer0"),
    "kick.v2.gltf": fileOf("Action"),
    "punch.glb": fileOf("Action"),
    "sit.glb": fileOf(undefined),
    "other.glb": fileOf("roll"),
  };
  const model = await loadModel(Object.keys(files).map(scratch(files)));
  expect(namesOf(model)).toEqual(["idle", "jump", "Fast Run", "wave", "kick.v2", "punch", "sit", "roll"]);
  expect(model.warnings).toEqual([]);
});

test("a Mixamo file has the same pin alone and among others", async () => {
  const take = makeGlb({ clips: [{ name: "Take 001", channels: [] }, { name: "mixamo.com" }] });
  const at = scratch({ "run.glb": take, "hero.glb": fileOf() });
  const together = await loadModel([at("hero.glb"), at("run.glb")]);
  expect([(await loadModel(at("run.glb"))).catalog.get("run")]).toEqual(together.clips);
});

test("a file that is named twice is read once, in its first place", async () => {
  const at = scratch({ "hero.glb": fileOf("idle"), "dance.glb": fileOf("mixamo.com") });
  expect(namesOf(await loadModel(["hero.glb", "dance.glb", "hero.glb"].map(at)))).toEqual(["idle", "dance"]);
});

test("bytes are given a name, and one markers file covers all the files", async () => {
  const markers = Buffer.from('{"clips":{"run":{"defaults":{"loop":true}}}}');
  const run = makeGlb({ clips: [{ name: "mixamo.com", channels: [slide(8)] }] });
  const model = await loadModel([fileOf("idle"), { source: run, name: "run" }], { markers });
  expect(model.catalog.get("run").defaults).toEqual({ loop: true });
  expect(xAt(model, "run", 0.5)).toBe(4);
});

test("a clip from another rig gets a warning, and a broken file is named", async () => {
  const fox = makeGlb({ nodes: [{ name: "tail" }], clips: [{ name: "wag" }] });
  const at = scratch({ "hero.glb": fileOf("idle"), "fox.glb": fox, "cut.glb": fox.subarray(0, 99) });
  const { warnings } = await loadModel([at("hero.glb"), at("fox.glb")]);
  expect(warnings).toEqual([expect.stringMatching(/"wag".*hero.glb.*tail/)]);
  await expectRefusal(loadModel([at("hero.glb"), at("cut.glb")]), "bad-model", "cut.glb");
});

describe.skipIf(!hasModels)("the Knight, split as Mixamo would give it", () => {
  const knight = join(modelsDir, "kaykit-adventurers/Knight.glb");

  /** The character with its skin and no clip, or one clip "without skin". */
  function split(clip, prefix) {
    const bytes = readFileSync(knight);
    const jsonEnd = 20 + bytes.readUInt32LE(12);
    const json = JSON.parse(bytes.toString("utf8", 20, jsonEnd));
    for (const joint of json.skins[0].joints) json.nodes[joint].name = prefix + json.nodes[joint].name;
    json.animations = json.animations.filter(({ name }) => name === clip);
    for (const animation of json.animations) animation.name = "mixamo.com";
    if (clip) for (const node of json.nodes) node.mesh = node.skin = undefined;
    json.buffers[0].uri = `data:application/octet-stream;base64,${bytes.toString("base64", jsonEnd + 8)}`;
    return JSON.stringify(json);
  }

  test("poses as the whole file does", async () => {
    const files = {
      "knight.gltf": split(undefined, "mixamorig:"),
      "Running_A.gltf": split("Running_A", "mixamorig:"),
      "Cheer.gltf": split("Cheer", "mixamorig1:"),
    };
    const [whole, parts] = [await loadModel(knight), await loadModel(Object.keys(files).map(scratch(files)))];
    expect([namesOf(parts), parts.warnings]).toEqual([["Running_A", "Cheer"], []]);
    for (const clip of namesOf(parts)) {
      expect(parts.catalog.get(clip).duration).toBe(whole.catalog.get(clip).duration);
      for (const joint of ["hand.r", "foot.l", "head"]) {
        expect(matrixAt(parts, clip, 0.3, `mixamorig:${joint}`)).toEqual(matrixAt(whole, clip, 0.3, joint));
      }
    }
  });
});
