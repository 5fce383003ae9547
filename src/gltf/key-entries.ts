// The four entries that lead from an animation to its keys. A model has thousands of each, and a schema for each whole
// entry took a third of the time of a load. So their common fields are read directly.
import * as v from "valibot";
import { INTERPOLATIONS } from "../files/keys.ts";
import { natural } from "../files/numbers.ts";
import { badModel, conform } from "../files/refusal.ts";

const COMPONENT_TYPES = [5120, 5121, 5122, 5123, 5125, 5126] as const;
const ELEMENT_TYPES = ["SCALAR", "VEC2", "VEC3", "VEC4"] as const;
const offset = v.nullish(natural, 0);

const Sparse = v.object({
  count: natural,
  indices: v.object({ bufferView: natural, byteOffset: offset, componentType: v.picklist([5121, 5123, 5125]) }),
  values: v.object({ bufferView: natural, byteOffset: offset }),
});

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
export type ChannelEntry = ReturnType<typeof readChannel>;
export type SamplerEntry = ReturnType<typeof readSampler>;
export type AccessorEntry = ReturnType<typeof readAccessor>;
export type ViewEntry = ReturnType<typeof readView>;

type Json = Record<string, unknown>;

/** One entry of a list, with checks of its fields that name it when they fail. */
class Fields {
  readonly json: Json;
  readonly #list: string;
  readonly #index: number;

  constructor(entries: readonly unknown[], list: string, index: number) {
    this.#list = list;
    this.#index = index;
    if (index >= entries.length) throw badModel(`${list}[${index}] is used but does not exist`);
    this.json = this.object(entries[index], "");
  }

  conform<S extends v.GenericSchema>(schema: S, value: unknown, field: string): v.InferOutput<S> {
    return conform(schema, value, `${this.#list}[${this.#index}]${field}`, "bad-model");
  }

  object(value: unknown, field: string): Json {
    return typeof value === "object" && value !== null ? (value as Json) : this.conform(v.object({}), value, field);
  }

  natural(value: unknown, field: string): number {
    const isNatural = Number.isSafeInteger(value) && (value as number) >= 0;
    return isNatural ? (value as number) : this.conform(natural, value, field);
  }

  oneOf<T extends string | number>(choices: readonly T[], value: unknown, field: string): T {
    return choices.includes(value as T) ? (value as T) : this.conform(v.picklist(choices), value, field);
  }
}

export function readChannel(channels: readonly unknown[], index: number) {
  const fields = new Fields(channels, "channels", index);
  const { node, path, extensions } = fields.object(fields.json.target, ".target");
  const pointer = (extensions as { KHR_animation_pointer?: Json } | undefined)?.KHR_animation_pointer?.pointer;
  return {
    sampler: fields.natural(fields.json.sampler, ".sampler"),
    node: node == null ? undefined : fields.natural(node, ".target.node"),
    path: typeof path === "string" ? path : fields.conform(v.string(), path, ".target.path"),
    pointer: typeof pointer === "string" ? pointer : undefined,
  };
}

export function readSampler(samplers: readonly unknown[], index: number) {
  const fields = new Fields(samplers, "samplers", index);
  const { input, output, interpolation } = fields.json;
  return {
    input: fields.natural(input, ".input"),
    output: fields.natural(output, ".output"),
    interpolation: INTERPOLATIONS.find((known) => known === interpolation) ?? "LINEAR",
  };
}

export function readAccessor(accessors: readonly unknown[], index: number) {
  const fields = new Fields(accessors, "accessors", index);
  const { bufferView, byteOffset, componentType, normalized, count, type, sparse } = fields.json;
  return {
    bufferView: bufferView == null ? undefined : fields.natural(bufferView, ".bufferView"),
    byteOffset: fields.natural(byteOffset ?? 0, ".byteOffset"),
    componentType: fields.oneOf(COMPONENT_TYPES, componentType, ".componentType"),
    normalized: normalized === true,
    count: fields.natural(count, ".count"),
    type: fields.oneOf(ELEMENT_TYPES, type, ".type"),
    sparse: sparse == null ? undefined : fields.conform(Sparse, sparse, ".sparse"),
  };
}

export function readView(bufferViews: readonly unknown[], index: number) {
  const fields = new Fields(bufferViews, "bufferViews", index);
  const { buffer, byteOffset, byteLength, byteStride } = fields.json;
  const extensions = fields.json.extensions as Json | undefined;
  const packing = extensions?.EXT_meshopt_compression ?? extensions?.KHR_meshopt_compression;
  return {
    buffer: fields.natural(buffer, ".buffer"),
    byteOffset: fields.natural(byteOffset ?? 0, ".byteOffset"),
    byteLength: fields.natural(byteLength, ".byteLength"),
    byteStride: fields.natural(byteStride ?? 0, ".byteStride"),
    packing: packing == null ? undefined : fields.conform(Meshopt, packing, "'s meshopt compression"),
  };
}
