// The parts of glTF that animation needs. Each is checked only when it is used, so a fault elsewhere harms nothing.
import * as v from "valibot";
import { anyList, float, floats, natural } from "../files/numbers.ts";
import { badModel, conform } from "../files/refusal.ts";

const offset = v.nullish(natural, 0);
const name = v.fallback(v.string(), "");
const list = v.nullish(anyList, () => []);

export const Root = v.object({
  scene: v.fallback(natural, 0),
  scenes: v.fallback(v.array(v.object({ nodes: v.nullish(v.array(natural), () => []) })), () => []),
  nodes: list,
  meshes: list,
  animations: list,
  accessors: list,
  bufferViews: list,
  buffers: list,
  extensions: v.fallback(v.record(v.string(), v.unknown()), () => ({})),
  extensionsRequired: v.fallback(v.array(v.string()), () => []),
  images: v.fallback(list, () => []),
});
export type Root = v.InferOutput<typeof Root>;

const Meshopt = v.object({
  buffer: natural,
  byteOffset: offset,
  byteLength: natural,
  byteStride: v.pipe(natural, v.minValue(2), v.maxValue(256)),
  count: natural,
  mode: v.picklist(["ATTRIBUTES", "TRIANGLES", "INDICES"]),
  filter: v.nullish(v.picklist(["NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"]), "NONE"),
});
export type Meshopt = v.InferOutput<typeof Meshopt>;

const targetNames = v.fallback(v.optional(v.object({ targetNames: v.array(name) })), undefined);

const SCHEMAS = {
  nodes: v.object({
    name,
    children: v.nullish(v.array(natural), () => []),
    matrix: v.nullish(floats(16)),
    translation: v.nullish(floats(3)),
    rotation: v.nullish(floats(4)),
    scale: v.nullish(floats(3)),
    mesh: v.nullish(natural),
    weights: v.nullish(v.array(float)),
  }),
  meshes: v.fallback(
    v.object({
      primitives: v.fallback(v.array(v.object({ targets: list, extras: targetNames })), () => []),
      weights: v.fallback(v.array(float), () => []),
      extras: targetNames,
    }),
    () => ({ primitives: [], weights: [], extras: undefined }),
  ),
  animations: v.object({ name, channels: list, samplers: list, extras: v.optional(v.unknown()) }),
  accessors: v.object({
    bufferView: v.nullish(natural),
    byteOffset: offset,
    componentType: v.picklist([5120, 5121, 5122, 5123, 5125, 5126]),
    normalized: v.fallback(v.boolean(), false),
    count: natural,
    type: v.picklist(["SCALAR", "VEC2", "VEC3", "VEC4"]),
    sparse: v.nullish(
      v.object({
        count: natural,
        indices: v.object({ bufferView: natural, byteOffset: offset, componentType: v.picklist([5121, 5123, 5125]) }),
        values: v.object({ bufferView: natural, byteOffset: offset }),
      }),
    ),
  }),
  bufferViews: v.object({
    buffer: natural,
    byteOffset: offset,
    byteLength: natural,
    byteStride: offset,
    extensions: v.nullish(
      v.object({ EXT_meshopt_compression: v.nullish(Meshopt), KHR_meshopt_compression: v.nullish(Meshopt) }),
    ),
  }),
  buffers: v.object({ uri: v.nullish(v.string()) }),
};

export const Channel = v.object({
  sampler: natural,
  target: v.object({
    node: v.nullish(natural),
    path: v.string(),
    extensions: v.fallback(
      v.optional(v.object({ KHR_animation_pointer: v.object({ pointer: v.string() }) })),
      undefined,
    ),
  }),
});

export const Sampler = v.object({
  input: natural,
  output: natural,
  interpolation: v.fallback(v.picklist(["LINEAR", "STEP", "CUBICSPLINE"]), "LINEAR"),
});

export type Entry<List extends keyof typeof SCHEMAS> = v.InferOutput<(typeof SCHEMAS)[List]>;

/** One checked entry of one of the file's lists. */
export function entry<List extends keyof typeof SCHEMAS>(root: Root, list: List, index: number): Entry<List> {
  const what = `${list}[${index}]`;
  if (index >= root[list].length) throw badModel(`${what} is used but does not exist`);
  return conform(SCHEMAS[list], root[list][index], what, "bad-model");
}
