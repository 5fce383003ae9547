import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { PlayheadError } from "playhead";
import { loadModel } from "playhead/gltf";
import { expect, test } from "vitest";
import { expectRefusal, httpServer, scratch } from "../support/scratch.js";
import { makeGlb, makeGltf, matrixAt } from "./make-gltf.js";

const edited = (edit) => makeGltf(undefined, edit);
const withKeys = (channel) => makeGlb({ clips: [{ name: "move", channels: [{ node: 0, ...channel }] }] });

test.each([
  ["an empty file", "", /is empty/],
  ["a binary FBX", "Kaydara FBX Binary  \0\x1a\0", /is an FBX file. Convert/],
  ["a text FBX", "; FBX 7.4.0 project file\n", /is an FBX file/],
  ["an LFS pointer", "version https://git-lfs.github.com/spec/v1\noid sha256:00\n", /Git LFS pointer.*git lfs pull/],
  ["an HTML page", "\ufeff\n\n<!DOCTYPE html><html>", /is an HTML page/],
  ["a gzipped model", gzipSync(makeGlb()), /gzip/],
  ["a recording", "PHRC\x01", /is a recording.*playhead replay/],
  ["a baked clip", "PHCL\x01", /is a baked clip/],
  ["a baked catalog", '{"format":"playhead-catalog"}', /is a baked catalog/],
  ["other JSON", '{"name":"x"}', /not a glTF model/],
  ["cut JSON", makeGltf().subarray(0, 50), /broken JSON/],
  ["a cut .glb", makeGlb().subarray(0, -5), /cut off/],
  ["glTF 1", '{"asset":{"version":"1.0"}}', /version "1.0"/],
  [
    "a missing buffer",
    edited((json) => Object.assign(json.buffers[0], { uri: "gone.bin" })),
    /"gone.bin" does not exist/,
  ],
  ["a cycle of nodes", edited((json) => Object.assign(json.nodes[0], { children: [0] })), /"hips".*cycle/],
  [
    "an accessor past its view",
    edited((json) => Object.assign(json.accessors[1], { byteOffset: 4 })),
    /"move".*do not fit/,
  ],
  ["a missing node", withKeys({ node: 5, times: [0], values: [0, 0, 0] }), /"move".*node 5/],
  ["times out of order", withKeys({ times: [1, 0], values: [0, 0, 0, 1, 1, 1] }), /"move".*"hips".*out of order/],
  ["too few values", withKeys({ times: [0, 1], values: [0, 0, 0] }), /"move".*3 numbers/],
  ["NaN", withKeys({ times: [0], values: [0, Number.NaN, 0] }), /"move".*NaN/],
  ["a zero rotation", withKeys({ path: "rotation", times: [0], values: [0, 0, 0, 0] }), /"move".*length 0/],
  [
    "a late marker",
    makeGlb({ clips: [{ name: "move", extras: { markers: [{ name: "hit", time: 9 }] } }] }),
    /"move".*"hit"/,
  ],
])("%s is refused with the file's name and the cause", async (_, content, cause) => {
  await expectRefusal(loadModel(scratch({ "hero.glb": content })("hero.glb")), "bad-model", "hero.glb", cause);
});

test.each([
  ["<!doctype html><title>The page that a dev server gives for any missing file</title>", /"keys.bin" is an HTML page/],
  ["version https://git-lfs.github.com/spec/v1\noid sha256:00\n", /"keys.bin" is a Git LFS pointer/],
  ["", /"keys.bin" is cut off/],
])("stand-in %# for a buffer is not read as keys", async (content, cause) => {
  const at = scratch({
    "hero.gltf": edited((json) => Object.assign(json.buffers[0], { uri: "keys.bin" })),
    "keys.bin": content,
  });
  await expectRefusal(loadModel(at("hero.gltf")), "bad-model", "hero.gltf", cause);
});

test("what cannot be read is told apart from what is broken", async () => {
  const at = scratch({ "models/a.glb": "" });
  await expectRefusal(loadModel(at("models")), "unreadable-file", "models", "is a folder");
  await expectRefusal(loadModel(at("b.glb")), "unreadable-file", "b.glb", "does not exist");
  const url = await httpServer((_, response) => response.writeHead(404).end());
  await expectRefusal(loadModel(`${url}/a.glb?token=secret`), "unreadable-file", '/a.glb"', "404");
});

test("maxBytes bounds files, downloads of unstated length, and what a small file unpacks to", async () => {
  const options = { maxBytes: 2000 };
  await expectRefusal(loadModel(scratch({ a: Buffer.alloc(2001) })("a"), options), "limit", "2000 bytes");
  const url = await httpServer((_, response) => response.write(Buffer.alloc(2001)));
  await expectRefusal(loadModel(url, options), "limit", "2000 bytes");
  const nodes = Array.from({ length: 40 }, () => ({ mesh: 0 }));
  const meshes = [{ primitives: [{ targets: Array(40).fill({}) }] }];
  await expectRefusal(loadModel(makeGltf({ nodes, meshes }), options), "limit", "unpacked");
});

test("bad arguments are named", async () => {
  await expectRefusal(loadModel(undefined), "bad-argument", "The model");
  await expectRefusal(loadModel([]), "bad-argument", "1 or more");
  await expectRefusal(loadModel(makeGlb(), { marker: "a" }), "bad-argument", 'Nearest: "markers"');
  await expectRefusal(loadModel(makeGlb(), { maxBytes: Number.NaN }), "bad-argument", "maxBytes");
});

test("whichever field of a model is wrong, it loads and poses or is refused with a PlayheadError", async () => {
  const model = {
    nodes: [
      { name: "hips", children: [1], translation: [0, 1, 0] },
      { name: "face", mesh: 0, weights: [1] },
    ],
    meshes: [{ primitives: [{ targets: [{}] }] }],
    scenes: [{ nodes: [0] }],
    clips: [
      { name: "move", extras: { markers: [{ name: "hit", time: 0.5 }] } },
      { name: "smile", channels: [{ node: 1, path: "weights", times: [0, 1], values: [0, 1] }] },
    ],
  };
  const fieldsOf = (value) =>
    Object.entries(value).flatMap(([key, item]) => [
      [value, key],
      ...(item && typeof item === "object" ? fieldsOf(item) : []),
    ]);
  const wrong = fc.constantFrom(undefined, null, -1, 0, 1, 3, 0.5, 1e12, "", "x", "VEC4", 5121, true, [], {}, [null]);
  const property = fc.asyncProperty(fc.nat(), wrong, async (pick, value) => {
    const bytes = makeGltf(structuredClone(model), (json) => {
      const fields = fieldsOf(json);
      const [owner, key] = fields[pick % fields.length];
      owner[key] = value;
    });
    const loaded = await loadModel(bytes).catch((error) => {
      if (!(error instanceof PlayheadError)) throw error;
    });
    if (!loaded?.clips.length) return;
    for (const { name } of loaded.clips) await loaded.load(loaded.catalog.get(name));
    if (JSON.parse(bytes).nodes?.length)
      expect(matrixAt(loaded, loaded.clips[0].name, 0.5).every(Number.isFinite)).toBe(true);
  });
  await fc.assert(property, { seed: 1, numRuns: 1500 });
});

test("a client that left out the server's markers file is told so", async () => {
  const file = makeGlb({ clips: [{ name: "move" }] });
  const markers = Buffer.from('{ "clips": { "move": { "defaults": { "loop": true } } } }');
  const [server, client] = [await loadModel(file, { markers }), await loadModel(file)];
  await expect(client.load(server.clips[0])).rejects.toMatchObject({
    code: "unknown-clip",
    message: expect.stringMatching(/"move".*same model and markers file/),
  });
});

test("a Blob, or markers that are parsed already, are refused with the forms that are taken", async () => {
  await expect(loadModel(new Blob([makeGlb()]))).rejects.toThrow(/The model must be a URL.*ArrayBuffer/);
  await expect(loadModel(makeGlb(), { markers: { clips: {} } })).rejects.toThrow(/markers file must be.*bytes/);
});

test("pose names a layer or an out that is none", async () => {
  const model = await loadModel(makeGlb());
  expect(() => model.pose([undefined])).toThrow(/A layer must be an object/);
  expect(() => model.pose([], new Float32Array(16))).toThrow(/out must be a Pose/);
});
