import { loadModel } from "playhead/gltf";
import { expect, test } from "vitest";
import { expectRefusal, scratch } from "../support/scratch.js";
import { makeGlb, slide } from "./make-gltf.js";

const model = makeGlb({
  clips: [
    { name: "Walk", extras: { markers: [{ name: "step", time: 0.5 }] } },
    { name: "Run", channels: [slide(1, 2 / 3)] },
    { name: "Attack", extras: { markers: [{ name: "old", time: 0 }] } },
  ],
});
const load = (text) => loadModel(model, { markers: scratch({ "hero.json": text })("hero.json") });
const attack = (entry) => JSON.stringify({ clips: { Attack: entry } }, null, 1);
const marker = (fields) => attack({ markers: [{ name: "hit", ...fields }] });
const space = (...points) =>
  JSON.stringify({ blendSpaces: { Move: { points: points.map(([clip, ...at]) => ({ clip, at })) } } });

const FILE = `{
  // Frames as the animator counts them.
  "fps": 30,
  "clips": {
    "Walk": { "defaults": { "loop": true, "fadeIn": 0.2 }, },
    "Attack": {
      "fps": 24, /* This one came from another artist. */
      "clientMay": ["speed"],
      "markers": [
        { "name": "hit", "frame": 12, "kind": "claim", "data": { "url": "http://a/*b*/" } },
        { "name": "combo", "time": 0.25, "frames": 6 },
      ],
    },
    "Run": { "markers": [{ "name": "end", "time": 0.667 }, { "name": "step", "frame": 15 }] },
  },
  "blendSpaces": {
    "Move": { "points": [{ "clip": "Walk", "at": [0] }, { "clip": "Run", "at": [1] }], "defaults": { "loop": true } },
  },
}`;

test("markers, windows, defaults, clientMay and blend spaces reach the catalog", async () => {
  const { catalog, clips } = await load(FILE);
  expect(catalog.get("Walk")).toMatchObject({ defaults: { loop: true, fadeIn: 0.2 }, markers: [{ name: "step" }] });
  expect(catalog.get("Attack").clientMay).toEqual(["speed"]);
  expect(catalog.get("Attack").markers).toEqual([
    { name: "hit", time: 0.5, kind: "claim", data: { url: "http://a/*b*/" } },
    { name: "combo", time: 0.25, duration: 0.25 },
  ]);
  expect(catalog.get("Run").markers.map(({ time }) => time)).toEqual([Math.fround(2 / 3), 0.5]);
  const points = ["Walk", "Run"].map((clip, at) => ({ clip, at: [at], version: catalog.get(clip).version }));
  expect(catalog.get("Move")).toMatchObject({ points, defaults: { loop: true } });
  expect(clips.map(({ name }) => name)).toEqual(["Walk", "Run", "Attack"]);
});

test("a byte-order mark and other line ends change no version", async () => {
  const { clips } = await load(FILE);
  for (const text of [`\ufeff${FILE.replaceAll("\n", "\r\n")}`, FILE.replaceAll("\n", "\r")]) {
    expect((await load(text)).clips).toEqual(clips);
  }
});

test.each([
  ["NFC", "NFD"],
  ["NFD", "NFC"],
])("accents may be %s in the model and %s in the file", async (inModel, inFile) => {
  const markers = Buffer.from('{"clips":{"Épée":{"markers":[{"name":"touché","time":0}]}}}'.normalize(inFile));
  const name = "Épée".normalize(inModel);
  const { clips } = await loadModel(makeGlb({ clips: [{ name }] }), { markers });
  expect(clips).toMatchObject([{ name, markers: [{ name: "touché" }] }]);
});

test.each([
  ['{"clips": {\n"Atack": {}}}', /line 2, clips.Atack: .*Nearest: "Attack"/],
  ['{"Attack": {}}', /inside "clips"/],
  ['{"clips": {"Run": {},\n"Run": {}}}', /line 2: "Run" is given twice/],
  ['{\n"fps": 30\n"clips": {}}', /line 3: not valid JSON \(comma expected/],
  ["", /is empty/],
  ["// nothing yet", /not valid JSON/],
  ["[]", /must be an object/],
  ["[".repeat(100_000), /nested deeper/],
  ['{"events": {}, "formatVersion": 2}', /formatVersion: is 2, .* Update Playhead/],
  ['{"formatVersion": 0}', /formatVersion: must be 1/],
  [Buffer.from('{"clips":{"\xe9":{}}}', "latin1"), /UTF-8/],
  [marker({ tiem: 1 }), /Attack.markers\[0\].tiem: .*Nearest: "time"/],
  [marker({}), /needs a "time"/],
  [marker({ time: "0,5" }), /markers\[0\].time: must be a number, but is "0,5"/],
  [marker({ time: -1 }), /markers\[0\].time/],
  [marker({ frame: 3 }), /needs "fps"/],
  [marker({ time: 0, frame: 3 }), /not both/],
  [marker({ time: 12 }), /marker "hit" reaches 12 s, past the clip's end at 1 s/],
  [marker({ time: 0.5, duration: 0.6 }), /window "hit" reaches 1.1 s/],
  [marker({ time: 0, kind: "game" }), /"gameplay"/],
  [attack({ defaults: { fadein: 1 } }), /clips.Attack.*Nearest: "fadeIn"/],
  [attack({ defaults: { delay: 1 } }), /"delay"/],
  [attack({ clientMay: ["fly"] }), /clientMay.*"fly"/],
  [space(["Wlak", 0]), /Move.points\[0\].*Nearest: "Walk"/],
  [space(["Walk", 0], ["Run", 0]), /"Move" repeats the point/],
  [space(["Walk", 0], ["Run", 0, 1]), /"Move" mixes dimensions/],
  ['{"blendSpaces": {"Run": {"points": []}}}', /a clip has this name/],
])("mistake %# names the file and the entry", async (text, cause) => {
  await expectRefusal(load(text), "bad-markers", "hero.json", cause);
});
