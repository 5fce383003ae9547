// Valid files to start from: small, so that a mutation is likely to hit what matters, and with every feature in them.
import { MeshoptEncoder } from "meshoptimizer/encoder";
import { makeParts } from "../gltf/make-gltf.js";

await MeshoptEncoder.ready;

const nodes = [
  { name: "hips", children: [1, 2], translation: [0, 1, 0], rotation: [0, 0, 0, 1], scale: [1, 1, 1] },
  { name: "hand.r", matrix: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 0, 0, 1] },
  { name: "face", mesh: 0, skin: 0, weights: [0, 1] },
];
const rest = {
  nodes,
  scenes: [{ nodes: [0] }],
  skins: [{ joints: [0, 1] }],
  meshes: [{ primitives: [{ attributes: {}, targets: [{}, {}] }], weights: [0, 0] }],
};
const slide = { node: 0, times: [0, 1], values: [0, 0, 0, 2, 0, 0] };
const turn = { node: 1, path: "rotation", times: [0, 0.5], values: Int16Array.of(0, 0, 0, 32767, 0, 32767, 0, 0) };
const smile = { node: 2, path: "weights", interpolation: "STEP", times: [0, 1], values: [0, 1, 1, 0] };
const swell = { node: 0, path: "scale", interpolation: "CUBICSPLINE", times: [0, 2], values: Array(18).fill(1) };
const extras = { markers: [{ name: "hit", time: 0.4, kind: "gameplay", duration: 0.1, data: { damage: 7 } }] };

function sparse() {
  const parts = makeParts({ nodes: [{ name: "hips" }], clips: [{ name: "walk", channels: [slide] }] });
  const indices = { bufferView: 0, componentType: 5121 };
  parts.json.accessors[1] = { componentType: 5126, type: "VEC3", count: 2 };
  parts.json.accessors[1].sparse = { count: 1, indices, values: { bufferView: 1, byteOffset: 12 } };
  return parts;
}

function meshopt() {
  const { json, binary } = makeParts({ nodes: [{ name: "hips" }], clips: [{ name: "walk", channels: [slide] }] });
  const packed = MeshoptEncoder.encodeGltfBuffer(binary.subarray(8), 2, 12, "ATTRIBUTES");
  const place = { buffer: 0, byteOffset: binary.length, byteLength: packed.length };
  json.bufferViews[1].extensions = {
    EXT_meshopt_compression: { ...place, count: 2, byteStride: 12, mode: "ATTRIBUTES" },
  };
  json.extensionsUsed = ["EXT_meshopt_compression"];
  json.buffers[0].byteLength += packed.length;
  return { json, binary: Buffer.concat([binary, packed]) };
}

/** Each is `{ json, binary }`. The first has the clips that `MARKERS` speaks of. */
export const MODELS = [
  makeParts({
    ...rest,
    clips: [
      { name: "walk", channels: [slide, turn], extras },
      { name: "run", channels: [smile, swell] },
    ],
  }),
  makeParts({ ...rest, clips: [{ channels: [turn], extras }] }),
  sparse(),
  meshopt(),
];

export const MARKERS = {
  formatVersion: 1,
  fps: 30,
  clips: {
    walk: {
      markers: [
        { name: "left", time: 0.25, data: { foot: [1, "l"] } },
        { name: "chain", frame: 12, frames: 6, kind: "claim" },
      ],
      defaults: {
        loop: true,
        speed: 1,
        fadeIn: 0.1,
        track: "legs",
        mask: { include: ["hips"] },
        lateBind: "replayOnce",
      },
      clientMay: ["speed", "overlap"],
      rootMotion: true,
    },
    start: {
      source: "walk",
      range: [0.1, 0.6],
      rootMotion: { joint: "hips", turn: true, vertical: true },
      defaults: { pingPong: true, mask: { include: ["hand.r"], space: "model" } },
    },
    grin: { source: "run", range: [0.5, 1.5], reference: { clip: "start", time: 0.2 }, defaults: { additive: true } },
  },
  blendSpaces: {
    move: {
      points: [
        { clip: "walk", at: [0, 0] },
        { clip: "run", at: [1, 0.5] },
      ],
      defaults: { blend: [0, 1] },
      sync: "left",
    },
  },
  controls: {
    look: { aim: { joints: ["hips", "face"], limit: 1 }, defaults: { target: [1, 2, 3] } },
    grab: { reach: { joint: "@rightHand", relative: true } },
    blink: { morph: "blink" },
  },
};

/** A .glb of this JSON text and binary chunk. */
export function packGlb(text, binary) {
  const padded = (bytes, fill) => Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3, fill)]);
  const [json, data] = [padded(Buffer.from(text), " "), padded(binary, 0)];
  const words = (...numbers) => Buffer.from(Uint32Array.from(numbers).buffer);
  const header = words(0x46546c67, 2, 28 + json.length + data.length, json.length, 0x4e4f534a);
  return Buffer.concat([header, json, words(data.length, 0x4e4942), data]);
}
