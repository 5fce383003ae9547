import { writeFileSync } from "node:fs";
import { Catalog } from "playhead";
import { clipLoader, loadBakedModel, loadCatalog } from "playhead/baked";
import { Pose } from "playhead/pose";
import { expect, onTestFinished, test, vi } from "vitest";
import { bake } from "../../src/baked/bake.ts";
import { readModel } from "../../src/gltf/read-model.ts";
import { makeGlb, slide, xAt } from "../gltf/make-gltf.js";
import { expectRefusal, httpServer, scratch } from "../support/scratch.js";

const baked = bake(await readModel(makeGlb({ clips: [{ name: "wave" }, { name: "run", channels: [slide(8)] }] })));
const files = Object.fromEntries(baked.files);
const [wave, run] = baked.clips;
const bytes = Buffer.from(files[wave.uri]);
const rigPath = Object.keys(files).find((name) => /^clips.*json$/.test(name));
const altered = (at) =>
  Buffer.from(bytes).fill(bytes.at(at) ^ 1, ...[at, at + 1].map((i) => (at < 0 ? bytes.length + i : i)));

test("loads from a folder, its catalog.json or a URL", async () => {
  const at = scratch(files);
  const url = await httpServer((request, response) => response.end(files[request.url.replace("/hero/", "")]));
  for (const base of [at(), at("catalog.json"), `${url}/hero`, new URL(`${url}/hero/`)]) {
    const [catalog, model] = [await loadCatalog(base), await loadBakedModel(base)];
    expect(catalog.get("run")).toEqual(run);
    expect(xAt(model, "run", 0.5)).toBe(4);
    const pose = new Pose(model.skeleton);
    pose.present([{ content: await clipLoader(base)(run), track: "base", time: 0.25, weight: 1 }]);
    expect(pose.worldMatrix("hips")[12]).toBe(2);
  }
});

test("a server needs only the catalog", async () => {
  const catalog = await loadCatalog(scratch({ "catalog.json": files["catalog.json"] })());
  expect(catalog.names()).toEqual(["wave", "run"]);
});

test("a later bake is published into a catalog in use", async () => {
  const catalog = await loadCatalog(scratch(files)());
  const markers = Buffer.from('{"blendSpaces":{"move":{"points":[{"clip":"run","at":[0]}]}}}');
  const later = bake(await readModel(makeGlb({ clips: [{ name: "run" }] }), { markers }));
  expect(await loadCatalog(scratch(Object.fromEntries(later.files))(), { into: catalog })).toBe(catalog);
  expect([catalog.get("run"), catalog.get("move")]).toEqual(later.clips);
  expect([catalog.get("wave"), catalog.get("run", run.version)]).toEqual([wave, run]);
});

const partly = (response, then) =>
  response.writeHead(200, { "content-length": bytes.length }).write(bytes.subarray(0, 20), then);

test.each([
  ["a 404", (response) => response.writeHead(404).end("gone"), "unreadable-file", /HTTP 404/],
  [
    "a dropped connection",
    (response) => partly(response, () => response.destroy()),
    "unreadable-file",
    /cut off|cannot be downloaded/,
  ],
  ["an HTML page", (response) => response.end("<!doctype html><title>App</title>"), "bad-clip", /an HTML page/],
  ["an empty file", (response) => response.end(), "bad-clip", /is empty/],
  ["a cut file", (response) => response.end(bytes.subarray(0, -4)), "bad-clip", /cut off/],
  ["an altered key", (response) => response.end(altered(-12)), "bad-clip", /altered/],
  ["another clip's file", (response) => response.end(files[run.uri]), "bad-clip", /hash/],
  ["a later format", (response) => response.end(altered(4)), "bad-clip", /format version 3.*Update/],
])("%s is refused by the clip's name, and the next try can succeed", async (_, fail, code, cause) => {
  let requests = 0;
  const url = await httpServer(({ url }, response) =>
    requests++ === 0 ? fail(response) : response.end(files[url.slice(1)]),
  );
  const load = clipLoader(url);
  await expectRefusal(load(wave), code, '"wave"', cause);
  expect((await load(wave)).name).toBe("wave");
});

test.each([
  ["before the answer", () => {}],
  ["halfway", partly],
])("a download that stalls %s fails", async (_, stall) => {
  const load = clipLoader(await httpServer((_, response) => stall(response)), { stallTimeout: 0.2 });
  await expectRefusal(load(wave), "unreadable-file", '"wave"', "stalled");
});

test("an abort rejects with its reason and closes the connection", async () => {
  const controller = new AbortController();
  const closed = vi.fn();
  const url = await httpServer((_, response) => partly(response.on("close", closed), () => controller.abort("enough")));
  await expect(clipLoader(url)(wave, controller.signal)).rejects.toBe("enough");
  await vi.waitFor(() => expect(closed).toHaveBeenCalled(), { timeout: 20_000 });
  await expect(clipLoader(scratch(files)())(wave, controller.signal)).rejects.toBe("enough");
});

test("a uri may be a web address, but not a local file outside the folder", async () => {
  const at = scratch({ [`baked/${rigPath}`]: files[rigPath], "elsewhere.clip": bytes });
  const load = clipLoader(at("baked"));
  expect((await load({ ...wave, uri: await httpServer((_, response) => response.end(bytes)) })).name).toBe("wave");
  await expectRefusal(load({ ...wave, uri: "../elsewhere.clip" }), "bad-clip", '"wave"', "elsewhere.clip");
  await expectRefusal(load({ ...wave, uri: undefined }), "bad-clip", '"wave" has no uri');
});

test("a folder's clips share one download of their rig, which is tried again if it fails", async () => {
  let tries = 0;
  const url = await httpServer(({ url }, response) =>
    response.end(url === `/${rigPath}` && ++tries === 1 ? "<html>" : files[url.slice(1)]),
  );
  const load = clipLoader(url);
  await expectRefusal(load(wave), "bad-catalog", 'The rig of clip "wave"', "HTML page");
  const before = tries;
  await Promise.all([load(wave), load(run)]);
  await load(run);
  expect(tries - before).toBe(1);
});

test("a file under a name without its hash must still be of the pin's version", async () => {
  const load = clipLoader(scratch({ ...files, "wave.clip": files[run.uri] })());
  await expectRefusal(load({ ...wave, uri: "wave.clip" }), "bad-clip", '"wave"', "another version");
});

const catalogText = Buffer.from(files["catalog.json"]).toString();

test("a name that a catalog lists a thousand times as current is published once", async () => {
  const json = JSON.parse(catalogText);
  json.current = Array(1000).fill(json.current).flat();
  const publish = vi.spyOn(Catalog.prototype, "publish");
  onTestFinished(() => publish.mockRestore());
  const catalog = await loadCatalog(scratch({ "catalog.json": JSON.stringify(json) })());
  expect([catalog.names(), publish.mock.calls.length]).toEqual([["wave", "run"], 2]);
});

test.each([
  ["<html>", /HTML page/],
  ['{"name":"my game"}', /not a playhead-catalog file/],
  [catalogText.slice(0, 200), /cut off or damaged/],
  [catalogText.replace('"formatVersion": 1', '"formatVersion": 2'), /format version 2.*Update/],
  [catalogText.replace('"duration":1', '"duration":-1'), /"wave": duration/],
  [catalogText.replace(wave.version, "0"), /"wave" has no version "0"/],
])("broken catalog %# is refused by name", async (text, cause) => {
  await expectRefusal(loadCatalog(scratch({ "catalog.json": text })()), "bad-catalog", "catalog.json", cause);
});

test("an altered skeleton is refused", async () => {
  const at = scratch(files);
  const path = Object.keys(files).find((name) => name.startsWith("skeletons"));
  writeFileSync(at(path), Buffer.from(files[path]).toString().replace("hips", "lips"));
  await expectRefusal(loadBakedModel(at()), "bad-catalog", "altered");
});
