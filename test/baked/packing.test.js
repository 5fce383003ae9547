import fc from "fast-check";
import { loadBakedModel } from "playhead/baked";
import { loadModel } from "playhead/gltf";
import { expect, test } from "vitest";
import { bake } from "../../src/baked/bake.ts";
import { BitWriter } from "../../src/baked/packing/bit-writer.ts";
import { packClip } from "../../src/baked/packing/pack-clip.ts";
import { parseClipFile } from "../../src/files/clip-file.ts";
import { BitReader } from "../../src/files/packed/bit-reader.ts";
import { readModel } from "../../src/gltf/read-model.ts";
import { makeGlb } from "../gltf/make-gltf.js";
import { scratch } from "../support/scratch.js";
import { worstDistance } from "./distance.js";

const KEYS = 40;
const times = Array.from({ length: KEYS }, (_, key) => key / 30);

/** A limb of 1.8 m in all, whose joints all turn, slide and swell. Lengths are in `unit`, which its root scales back. */
function limb({ joints, unit = 1, speed = 1 }) {
  const length = 1.8 / joints / unit;
  const nodes = [{ name: "armature", scale: [unit, unit, unit], children: [1] }];
  const channels = [];
  for (let node = 1; node <= joints; node++) {
    nodes.push({ name: `joint${node}`, translation: [0, length, 0], children: node < joints ? [node + 1] : [] });
    const keyed = (path, valueAt) => channels.push({ node, path, times, values: times.flatMap(valueAt) });
    keyed("translation", (time) => [(length * Math.sin(time + node)) / 20, length, 0]);
    keyed("scale", (time) => Array(3).fill(1 + Math.sin(3 * time + node) / 50));
    keyed("rotation", (time) => {
      const angle = Math.sin(time * 2 + node) * speed;
      return [Math.sin(angle) * Math.cos(node), 0, Math.sin(angle) * Math.sin(node), Math.cos(angle)];
    });
  }
  return makeGlb({ nodes, clips: [{ name: "move", channels }] });
}

const bakedModel = async (file) => loadBakedModel(scratch(Object.fromEntries(bake(await readModel(file)).files))());

test.each([
  { joints: 1 },
  { joints: 12, speed: 0.05 },
  { joints: 12, speed: 4 },
  { joints: 60, speed: 0.01 },
  { joints: 8, speed: 0.1, unit: 0.01 },
  { joints: 8, speed: 0.1, unit: 100 },
])("a baked limb of %o is within 0.1 mm of the model's", async (shape) => {
  const [model, baked] = [await loadModel(limb(shape)), await bakedModel(limb(shape))];
  expect(baked.clips[0].version).toBe(model.clips[0].version);
  expect(worstDistance(model, baked, "move", shape.joints + 1)).toBeLessThan(0.0001);
});

test("a baked clip takes under a third of its floats", async () => {
  const model = await readModel(limb({ joints: 12, speed: 0.3 }));
  const { files, clips } = bake(model);
  expect(files.get(clips[0].uri).length).toBeLessThan(model.content.get(clips[0].version).length / 3);
});

test("any series of 32-bit numbers is read as it was written", () => {
  const series = fc.array(fc.oneof(fc.integer(), fc.integer({ min: -2, max: 2 })), { minLength: 1 });
  const property = fc.property(fc.array(series), (lists) => {
    const writer = new BitWriter();
    for (const list of lists) writer.series(Float64Array.from(list));
    const reader = new BitReader(writer.bytes, "");
    expect(lists.map(({ length }) => [...reader.series(length)])).toEqual(lists);
    expect(reader.isAtEnd).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("times, and numbers too large or too small to round, are kept exactly", () => {
  const rest = { translation: [0, 0, 0], rotation: [0, 0, 0, 1], scale: [1, 1, 1], weights: [0, 0] };
  const skeleton = { nodes: [{ name: "a", children: [], ...rest }], roots: [0] };
  const base = { node: "a", occurrence: 0, interpolation: "STEP", times: Float32Array.of(1e-9, 0.1) };
  const channels = [
    { ...base, path: "translation", values: Float32Array.of(3e38, -1e30, 0.1, 0, 0, 0) },
    { ...base, path: "scale", values: Float32Array.of(1e-30, 1, 1, 0, 0, 0) },
    { ...base, path: "weights", morph: 1, values: Float32Array.of(0, 1) },
    { ...base, node: "not in the rig", path: "translation", values: Float32Array.of(0.1, 0.2, 0.3, 0, 0, 0) },
  ];
  const clip = { name: "odd", duration: 1, channels };
  expect(parseClipFile(packClip(clip, "1", { skeleton, hash: "0".repeat(16) }).bytes)).toEqual(clip);
});
