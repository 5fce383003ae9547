import { loadModel } from "playhead/gltf";
import { createModel } from "playhead/pose";
import { expect, test } from "vitest";
import { layer, turn } from "./support.js";

const lift = { node: "Gate", path: "translation", times: [0, 2], values: [0, 0, 0, 0, 3, 0] };
const gate = (channels = [lift], clip = {}) => ({
  nodes: [
    { name: "Gate", parent: "Frame", morphs: ["dent", "rust"] },
    { name: "Frame", translation: [5, 0, 0], rotation: turn(90, [0, 1, 0]) },
  ],
  clips: [{ name: "raise", channels, ...clip }],
});

test("plain nodes and keys make a model with markers, a prefix and poses", () => {
  const rust = { node: 0, path: "weights", morph: "rust", times: Float32Array.of(0, 1), values: [0, 1] };
  const markers = [{ name: "clang", time: 2 }];
  const model = createModel(gate([lift, rust], { markers }), { prefix: "castle/" });
  expect(model.catalog.get("castle/raise")).toMatchObject({ duration: 2, markers });
  const pose = model.pose([layer(model.clips[0], 0.5)]);
  expect([...pose.worldMatrix("Gate").slice(12, 15)]).toEqual([5, 0.75, 0].map((x) => expect.closeTo(x)));
  expect([...pose.morphWeights("Gate")]).toEqual([0, 0.5]);
});

test("the version is that of the same keys in a file, and changes with them", async () => {
  const bytes = Buffer.from(Float32Array.from([...lift.times, ...lift.values]).buffer);
  const file = {
    asset: { version: "2.0" },
    nodes: [{ name: "Gate" }],
    buffers: [{ byteLength: 32, uri: `data:application/octet-stream;base64,${bytes.toString("base64")}` }],
    bufferViews: [{ buffer: 0, byteLength: 32 }],
    accessors: ["SCALAR", "VEC3"].map((type, i) => ({
      bufferView: 0,
      byteOffset: 8 * i,
      componentType: 5126,
      count: 2,
      type,
    })),
    animations: [
      {
        name: "raise",
        samplers: [{ input: 0, output: 1 }],
        channels: [{ sampler: 0, target: { node: 0, path: "translation" } }],
      },
    ],
  };
  const { version } = (await loadModel(new TextEncoder().encode(JSON.stringify(file)))).clips[0];
  expect(createModel(gate()).clips[0].version).toBe(version);
  expect(createModel(gate([{ ...lift, times: [0, 2.5] }])).clips[0].version).not.toBe(version);
});

test.each([
  [gate([{ ...lift, node: "Gat" }]), /channels\[0\].node is "Gat".*"Gate"/],
  [gate([{ ...lift, node: 2 }]), /node is 2, which does not exist/],
  [gate([{ ...lift, path: "position" }]), /path must be "translation" or/],
  [gate([{ ...lift, interpolate: "STEP" }]), /interpolate/],
  [gate([{ ...lift, values: [0, 0, 0] }]), /"Gate" has 3 numbers, but its 2 keys need 6/],
  [gate([{ ...lift, values: [0, 0, 0, 0, NaN, 0] }]), /values\[4\]/],
  [gate([{ ...lift, times: [2, 1] }]), /out of order/],
  [gate([{ ...lift, times: [-1, 1] }]), /before 0/],
  [gate([{ ...lift, times: [], values: [] }]), /no keys/],
  [gate([lift, lift]), /twice/],
  [gate([{ ...lift, path: "weights", morph: "dnet" }]), /"dnet".*"dent"/],
  [gate([lift], { markers: [{ name: "late", time: 9 }] }), /late/],
  [{ ...gate(), clips: [...gate().clips, ...gate().clips] }, /Two clips are named "raise"/],
  [{ nodes: [{ parent: 1 }, { parent: 0 }], clips: [] }, /cycle/],
  [{ nodes: [{ name: "a" }, { name: "a" }, { parent: "a" }], clips: [] }, /several/],
  [undefined, /description is missing/],
])("bad data is refused by its place: %#", (description, message) => {
  expect(() => createModel(description)).toThrow(message);
});
