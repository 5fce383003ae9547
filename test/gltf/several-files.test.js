import { join } from "node:path";
import { NodeIO } from "@gltf-transform/core";
import { loadModel } from "playhead/gltf";
import { describe, expect, test } from "vitest";
import { hasModels, modelsDir } from "../support/shared.js";
import { makeGlb, matrixAt, slide, xAt } from "./make-gltf.js";
import { expectRefusal, scratch } from "./scratch.js";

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
  async function split(clip, prefix) {
    const io = new NodeIO();
    const document = await io.read(knight);
    const root = document.getRoot();
    for (const joint of root.listSkins()[0].listJoints()) joint.setName(prefix + joint.getName());
    for (const animation of root.listAnimations()) {
      if (animation.getName() === clip) animation.setName("mixamo.com");
      else for (const part of [...animation.listSamplers(), ...animation.listChannels(), animation]) part.dispose();
    }
    if (clip) for (const node of root.listNodes()) if (node.getMesh()) node.dispose();
    for (const accessor of root.listAccessors()) if (accessor.listParents().length === 1) accessor.dispose();
    return io.writeBinary(document);
  }

  test("poses as the whole file does", async () => {
    const files = {
      "knight.glb": await split(undefined, "mixamorig:"),
      "Running_A.glb": await split("Running_A", "mixamorig:"),
      "Cheer.glb": await split("Cheer", "mixamorig1:"),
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
