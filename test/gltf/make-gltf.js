// Small glTF files, written by hand so that tests can break any part of them.
import { MeshoptEncoder } from "meshoptimizer/encoder";

await MeshoptEncoder.ready;

const TYPES = { translation: "VEC3", rotation: "VEC4", scale: "VEC3", weights: "SCALAR" };
const SIZES = { SCALAR: 1, VEC3: 3, VEC4: 4 };

/** A channel that takes a node from x = 0 to `x` in `seconds`. */
export const slide = (x = 2, seconds = 1, node = 0) => ({ node, times: [0, seconds], values: [0, 0, 0, x, 0, 0] });

/** The JSON and the one buffer of a model. `clips` are `{ name, channels, extras }`. */
export function makeParts({
  nodes = [{ name: "hips" }],
  clips = [{ name: "move", channels: [slide()] }],
  ...rest
} = {}) {
  const json = { asset: { version: "2.0" }, nodes: structuredClone(nodes), accessors: [], bufferViews: [], ...rest };
  const chunks = [];
  let byteLength = 0;
  const addAccessor = (numbers, type) => {
    const array = ArrayBuffer.isView(numbers) ? numbers : new Float32Array(numbers);
    const bufferView = json.bufferViews.push({ buffer: 0, byteOffset: byteLength, byteLength: array.byteLength }) - 1;
    chunks.push(Buffer.from(array.buffer));
    byteLength += array.byteLength;
    const format = array instanceof Int16Array ? { componentType: 5122, normalized: true } : { componentType: 5126 };
    return json.accessors.push({ bufferView, ...format, type, count: Math.floor(array.length / SIZES[type]) }) - 1;
  };
  json.animations = clips.map(({ channels = [slide()], ...clip }) => ({
    ...clip,
    channels: channels.map(({ node, path = "translation" }, sampler) => ({ sampler, target: { node, path } })),
    samplers: channels.map(({ path = "translation", times, values, interpolation }) => ({
      input: addAccessor(times, "SCALAR"),
      output: addAccessor(values, TYPES[path] ?? "VEC3"),
      interpolation,
    })),
  }));
  json.buffers = [{ byteLength }];
  return { json, binary: Buffer.concat(chunks) };
}

/** A .gltf with its buffer embedded. `edit` may change the JSON first. */
export function makeGltf(model, edit) {
  const { json, binary } = makeParts(model);
  json.buffers[0].uri = `data:application/octet-stream;base64,${binary.toString("base64")}`;
  edit?.(json);
  return Buffer.from(JSON.stringify(json));
}

export function makeGlb(model) {
  const { json, binary } = makeParts(model);
  const text = Buffer.from(JSON.stringify(json));
  const padded = Buffer.concat([text, Buffer.alloc(-text.length & 3, " ")]);
  const words = (...numbers) => Buffer.from(new Uint32Array(numbers).buffer);
  const total = 28 + padded.length + binary.length;
  return Buffer.concat([
    words(0x46546c67, 2, total, padded.length, 0x4e4f534a),
    padded,
    words(binary.length, 0x4e4942),
    binary,
  ]);
}

/** Its clip, "move", slides to x = 6. */
export function makeMeshoptGltf() {
  const keys = new Uint8Array(new Float32Array([0, 0, 0, 6, 0, 0]).buffer);
  const packed = Buffer.from(MeshoptEncoder.encodeGltfBuffer(keys, 2, 12, "ATTRIBUTES"));
  return makeGltf(undefined, (json) => {
    json.buffers.push({ uri: `data:;base64,${packed.toString("base64")}` }, { byteLength: 24 });
    const EXT_meshopt_compression = {
      buffer: 1,
      byteLength: packed.length,
      byteStride: 12,
      count: 2,
      mode: "ATTRIBUTES",
    };
    json.bufferViews[1] = { buffer: 2, byteLength: 24, extensions: { EXT_meshopt_compression } };
  });
}

/** The world matrix of a node in one of a model's clips. */
export function matrixAt(model, clip, time, node = 0) {
  return model.pose([{ content: model.catalog.get(clip), track: "base", time, weight: 1 }]).worldMatrix(node);
}

export const xAt = (...args) => matrixAt(...args)[12];
