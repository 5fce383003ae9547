// Small files that describe more than a process has room for. Each is read in a small heap, as running out is fatal.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { packClip } from "../../src/baked/packing/pack-clip.ts";
import { scratch } from "../support/scratch.js";
import { makeGlb, makeGltf } from "./make-gltf.js";

const many = (count, text) => `[${Array(count).fill(text)}]`;
const model = (fields) => `{"asset":{"version":"2.0"},${fields}}`;
const MARKER = '{"name":"a","time":0}';
const catalog = (clips, skeleton = "none") =>
  `{"format":"playhead-catalog","formatVersion":1,"skeleton":{"version":"0","uri":"${skeleton}"},"current":[],"clips":${clips}}`;
const skeleton = (nodes) => ({
  "catalog.json": catalog("[]", "skeleton.json"),
  "skeleton.json": `{"format":"playhead-skeleton","formatVersion":1,"roots":[],"nodes":${nodes}}`,
});
const withMarkers = (text) => ({ "a.gltf": makeGlb(), "markers.json": text });
const inExtras = (markers) => ({ "a.gltf": makeGlb({ clips: [{ extras: { markers } }] }) });

/** One clip file whose weights never change, so that it takes no bits for its keys. */
function packedZeros() {
  const [times, values] = [new Float32Array(1000), new Float32Array(300_000)];
  const channels = [{ node: "a", occurrence: 0, path: "weights", interpolation: "STEP", times, values }];
  return { "a.clip": packClip({ name: "a", duration: 1, channels }, "1").bytes };
}

function unstoredKeys(json) {
  json.nodes[0].mesh = 0;
  json.meshes = [{ primitives: [{ targets: Array(100_000).fill({}) }] }];
  json.accessors[1] = { componentType: 5126, type: "SCALAR", count: 200_000 };
  json.animations[0].channels[0].target.path = "weights";
  json.animations = Array(1000).fill(json.animations[0]);
}

const MODEL = 'loadModel("a.gltf")';
const MARKED = 'loadModel("a.gltf", { markers: "markers.json" })';
const BAKED = 'loadBakedModel(".")';
const spaces = Array.from({ length: 30 }, (_, i) => `"s${i}":{"points":[{"clip":"move","at":[0]}]}`);
const CASES = [
  [MODEL, { "a.gltf": model(`"nodes":${many(200_001, "{}")}`) }, /count of nodes/],
  [MODEL, { "a.gltf": model(`"extras":${many(5e6, "{}")}`) }, /JSON would unpack/],
  [MODEL, { "a.gltf": model(`"extras":[${Array.from({ length: 5e5 }, (_, i) => `{"k${i}":0}`)}]`) }, /JSON would/],
  [
    MODEL,
    {
      "a.gltf": model(
        `"nodes":${many(2000, '{"mesh":0}')},"meshes":[{"primitives":[{"targets":${many(1001, "{}")}}]}]`,
      ),
    },
    /morph weights/,
  ],
  [MODEL, { "a.gltf": makeGltf(undefined, unstoredKeys) }, /unpacked animation data/],
  [MODEL, inExtras(many(100_001, MARKER)), /count of markers/],
  [MODEL, inExtras(many(5e6, "{}")), /extras.markers would unpack/],
  [MARKED, withMarkers(`{"clips":{"move":{"markers":${many(100_001, MARKER)}}}}`), /count of markers/],
  [MARKED, withMarkers(many(5e6, "[]")), /1000000 values/],
  [MARKED, withMarkers(`{"clips":{"move":{"markers":${many(4000, MARKER)}}},"blendSpaces":{${spaces}}}`), /of markers/],
  [BAKED, { "catalog.json": catalog(`[{"markers":${many(100_001, MARKER)}}]`) }, /count of markers/],
  [BAKED, { "catalog.json": catalog(many(5e6, "{}")) }, /JSON would unpack/],
  [BAKED, skeleton(many(200_001, "{}")), /count of nodes/],
  [BAKED, skeleton(`[{"weights":${many(2_000_001, "0")}}]`), /morph weights/],
  [
    'clipLoader(".", { maxBytes: 1e6 })({ name: "a", version: "1", uri: "a.clip" })',
    packedZeros(),
    /unpacked.*maxBytes/,
  ],
];

test("each is refused as over a limit, in a heap of 256 MB", async () => {
  const dist = (path) => JSON.stringify(new URL(`../../dist/${path}/index.js`, import.meta.url));
  const script = [
    `import { loadModel } from ${dist("gltf")}; import { clipLoader, loadBakedModel } from ${dist("baked")};`,
    ...CASES.map(([call, files]) => {
      const report = "() => console.log('loaded'), (error) => console.log(error.code, error.message)";
      return `process.chdir(${JSON.stringify(scratch(files)())}); await ${call}.then(${report});`;
    }),
  ].join("\n");
  const flags = ["--max-old-space-size=256", "--input-type=module", "--eval", script];
  const lines = (await promisify(execFile)(process.execPath, flags)).stdout.trim().split("\n");
  expect(lines).toEqual(CASES.map(([, , cause]) => expect.stringMatching(new RegExp(`^limit .*${cause.source}`))));
});
