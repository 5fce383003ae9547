import { spawn } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { basename } from "node:path";
import { createInterface } from "node:readline";
import { loadBakedModel, loadCatalog } from "playhead/baked";
import { loadModel } from "playhead/gltf";
import { expect, onTestFinished, test } from "vitest";
import { makeGlb, makeParts, slide, xAt } from "../gltf/make-gltf.js";
import { scratch } from "../support/scratch.js";
import { cli, playhead } from "./run.js";

const heroWith = (x) => makeGlb({ clips: [{ name: "idle" }, { name: "run", channels: [slide(x)] }] });
const SPACE = '{"blendSpaces":{"move":{"points":[{"clip":"idle","at":[0]},{"clip":"run","at":[1]}]}}}';

async function bake(at, ...args) {
  const { code, stdout, stderr } = await playhead(at(), "bake", ...args, "--out", "out", "--json");
  return { code, stderr, ...JSON.parse(stdout) };
}

test("--prefix gives the names and versions that loadModel's option gives", async () => {
  const at = scratch({ "hero.glb": heroWith(1), "space.json": SPACE });
  await bake(at, "hero.glb", "--markers", "space.json", "--prefix", "hero/");
  const { catalog } = await loadModel(at("hero.glb"), { markers: at("space.json"), prefix: "hero/" });
  const baked = await loadCatalog(at("out"));
  expect(baked.names().sort()).toEqual(["hero/idle", "hero/move", "hero/run"]);
  for (const name of baked.names()) expect(baked.get(name).version).toBe(catalog.get(name).version);
});

test("a changed model adds versions and keeps the old ones, until --prune", async () => {
  const at = scratch({ "1.glb": heroWith(4), "2.glb": heroWith(8), "m.json": SPACE });
  const first = await bake(at, "1.glb", "-m", "m.json");
  expect(first).toMatchObject({ code: 0, added: ["idle", "run", "move"], kept: 0 });
  expect(first.clips.slice(0, 2)).toMatchObject((await loadModel(at("1.glb"))).clips);
  const second = await bake(at, "2.glb", "-m", "m.json");
  expect(second).toMatchObject({ added: ["run", "move"], kept: 2 });

  const model = await loadBakedModel(at("out"));
  expect(xAt(model, "run", 1)).toBe(8);
  for (const clip of first.clips) expect(model.catalog.get(clip.name, clip.version)).toEqual(clip);
  expect(model.pose([{ content: first.clips[1], track: "base", time: 1, weight: 1 }]).worldMatrix(0)[12]).toBe(4);

  expect(await bake(at, "1.glb", "-m", "m.json")).toMatchObject({ added: [], kept: 2 });
  expect((await loadCatalog(at("out"))).get("move")).toEqual(first.clips[2]);

  writeFileSync(at("out/clips/mine.txt"), "");
  expect(await bake(at, "2.glb", "--prune")).toMatchObject({ kept: 0, pruned: 3 });
  expect((await loadBakedModel(at("out"))).catalog.names()).toEqual(["idle", "run"]);
  expect(
    readdirSync(at("out/clips"))
      .filter((name) => !name.endsWith(".json"))
      .sort(),
  ).toEqual([
    ...second.clips
      .slice(0, 2)
      .map(({ uri }) => basename(uri))
      .sort(),
    "mine.txt",
  ]);
});

test("--prune deletes what a killed bake left, whether or not that wrote a catalog", async () => {
  const at = scratch({ "1.glb": heroWith(4), "2.glb": heroWith(8) });
  const { clips } = await bake(at, "1.glb");
  rmSync(at("out/catalog.json"));
  await bake(at, "2.glb", "--prune");
  expect(clips.map(({ uri }) => existsSync(at(`out/${uri}`)))).toEqual([true, false]);
  expect(xAt(await loadBakedModel(at("out")), "run", 1)).toBe(8);
});

test("--prune deletes the skeletons of all earlier bakes", async () => {
  const tall = (y) => makeGlb({ nodes: [{ name: "hips", translation: [0, y, 0] }] });
  const at = scratch({ "1.glb": tall(1), "2.glb": tall(2), "out/skeletons/mine.json": "" });
  await bake(at, "1.glb");
  await bake(at, "2.glb");
  expect(readdirSync(at("out/skeletons"))).toHaveLength(3);
  await bake(at, "2.glb", "--prune");
  const { skeleton } = JSON.parse(readFileSync(at("out/catalog.json")));
  expect(readdirSync(at("out/skeletons")).sort()).toEqual([`${skeleton.version}.json`, "mine.json"]);
});

test("a second bake rewrites only what is wrong, and leaves nothing else behind", async () => {
  const at = scratch({ "hero.glb": heroWith(4) });
  const { clips } = await bake(at, "hero.glb");
  const before = statSync(at("out/catalog.json")).mtimeMs;
  writeFileSync(at(`out/${clips[1].uri}`), "damaged");
  writeFileSync(at("out/.bake.0-0.tmp"), "left by a bake that was killed");
  await bake(at, "hero.glb");
  expect(statSync(at("out/catalog.json")).mtimeMs).toBe(before);
  expect(xAt(await loadBakedModel(at("out")), "run", 1)).toBe(4);
  expect(readdirSync(at("out")).sort()).toEqual(["catalog.json", "clips", "names.ts", "skeletons"]);
});

test("a bake that fails halfway leaves the earlier catalog whole", async () => {
  const at = scratch({ "1.glb": heroWith(4), "2.glb": heroWith(8) });
  await bake(at, "1.glb");
  const { stdout } = await playhead(at(), "bake", "2.glb", "--out", "elsewhere", "--json");
  mkdirSync(at(`out/${JSON.parse(stdout).clips[1].uri}`));
  expect(await bake(at, "2.glb")).toMatchObject({ code: 1, error: { code: "unwritable-file" } });
  expect(xAt(await loadBakedModel(at("out")), "run", 1)).toBe(4);
});

test.each([
  ["catalog.json", '{"format": "playhead-catalog", "formatV'],
  ["catalog.json", '{"shop": []}'],
  ["names.ts", "export const mine = 1;"],
])("a %s that is damaged or someone else's is not replaced", async (name, text) => {
  const at = scratch({ "hero.glb": heroWith(4), [`out/${name}`]: text });
  expect(await bake(at, "hero.glb")).toMatchObject({ code: 1, stderr: expect.stringContaining(name) });
  expect(readdirSync(at("out"))).toEqual([name]);
  expect(readFileSync(at(`out/${name}`), "utf8")).toBe(text);
});

test("bakes at the same time lose no version, and the lock of a dead one is cleared", async () => {
  const at = scratch({
    "1.glb": heroWith(1),
    "2.glb": heroWith(2),
    "3.glb": heroWith(3),
  });
  mkdirSync(at("out/.bake.lock"), { recursive: true });
  utimesSync(at("out/.bake.lock"), 0, 0);
  await bake(at, "1.glb");
  const results = await Promise.all(["1.glb", "2.glb", "3.glb"].map((file) => bake(at, file)));
  const catalog = await loadCatalog(at("out"));
  for (const { clips } of results) expect(catalog.get("run", clips[1].version)).toEqual(clips[1]);
  expect(readdirSync(at("out")).filter((name) => name.startsWith("."))).toEqual([]);
});

test("--watch follows the model, its buffer and the markers file, and outlives mistakes", async () => {
  const { json, binary } = makeParts();
  json.buffers[0].uri = "keys.bin";
  const at = scratch({ "hero.gltf": JSON.stringify(json), "keys.bin": binary });
  const child = spawn(process.execPath, [cli, "bake", "hero.gltf", "-o", "out", "-m", "m.json", "--watch", "--json"], {
    cwd: at(),
  });
  onTestFinished(() => child.kill());
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const next = async () => JSON.parse((await lines.next()).value);
  const save = (name, content) => {
    writeFileSync(at("saving"), content);
    renameSync(at("saving"), at(name));
    return next();
  };
  expect((await next()).error.message).toMatch(/m.json" does not exist/);
  expect(existsSync(at("out"))).toBe(false);
  expect((await save("m.json", '{"clips":{"move":{"defaults":{"loop":true}}}}')).clips[0].defaults).toEqual({
    loop: true,
  });
  expect(await save("keys.bin", makeParts({ clips: [{ channels: [slide(9)] }] }).binary)).toMatchObject({ kept: 1 });
  expect((await save("hero.gltf", "{")).error.code).toBe("bad-model");
  expect(await save("hero.gltf", heroWith(2))).toHaveProperty("error.code", "bad-markers");
  expect(xAt(await loadBakedModel(at("out")), "move", 1)).toBe(9);
});
