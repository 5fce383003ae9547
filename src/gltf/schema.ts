// The parts of glTF that animation needs. Each is checked only when it is used, so a fault elsewhere harms nothing.
import { INTERPOLATIONS } from "../files/keys.ts";
import { badModel } from "../files/refusal.ts";
import {
  anyList,
  anyObject,
  anything,
  conform,
  fields,
  float,
  lenient,
  list,
  natural,
  oneOf,
  optional,
  type Shape,
  text,
  where,
} from "../files/shape.ts";

const NONE: readonly never[] = [];
const index = optional(natural);
const offset = optional(natural, 0);
const name = lenient(text, "");
const entries: Shape<readonly unknown[]> = optional(anyList, NONE);
const indices: Shape<readonly number[]> = optional(list(natural), NONE);

export const Root = fields({
  scene: lenient(natural, 0),
  scenes: lenient(list(fields({ nodes: indices })), NONE),
  nodes: entries,
  meshes: entries,
  animations: entries,
  accessors: entries,
  bufferViews: entries,
  buffers: entries,
  images: lenient(entries, NONE),
  extensions: lenient(anyObject, {}),
  extensionsRequired: lenient(list(text), NONE),
});
export type Root = ReturnType<typeof Root>;

const Meshopt = fields({
  buffer: natural,
  byteOffset: offset,
  byteLength: natural,
  byteStride: where<number>("from 2 to 256", (value) => natural(value) >= 2 && natural(value) <= 256),
  count: natural,
  mode: oneOf(["ATTRIBUTES", "TRIANGLES", "INDICES"]),
  filter: optional(oneOf(["NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"]), "NONE" as const),
});
export type Meshopt = ReturnType<typeof Meshopt>;

const targetNames = lenient(fields({ targetNames: list(name) }));
const Mesh = fields({
  primitives: lenient(list(fields({ targets: entries, extras: targetNames })), []),
  weights: lenient(list(float), NONE),
  extras: targetNames,
});

const SHAPES = {
  nodes: fields({
    name,
    children: indices,
    matrix: optional(list(float, 16)),
    translation: optional(list(float, 3)),
    rotation: optional(list(float, 4)),
    scale: optional(list(float, 3)),
    mesh: index,
    weights: optional(list(float)),
  }),
  meshes: lenient(Mesh, Mesh({})),
  animations: fields({ name, channels: entries, samplers: entries, extras: anything }),
  channels: fields({
    sampler: natural,
    target: fields({
      node: index,
      path: text,
      extensions: lenient(fields({ KHR_animation_pointer: fields({ pointer: text }) })),
    }),
  }),
  samplers: fields({
    input: natural,
    output: natural,
    interpolation: lenient(oneOf(INTERPOLATIONS), INTERPOLATIONS[0]),
  }),
  accessors: fields({
    bufferView: index,
    byteOffset: offset,
    componentType: oneOf([5120, 5121, 5122, 5123, 5125, 5126]),
    normalized: (value: unknown) => value === true,
    count: natural,
    type: oneOf(["SCALAR", "VEC2", "VEC3", "VEC4"]),
    sparse: optional(
      fields({
        count: natural,
        indices: fields({ bufferView: natural, byteOffset: offset, componentType: oneOf([5121, 5123, 5125]) }),
        values: fields({ bufferView: natural, byteOffset: offset }),
      }),
    ),
  }),
  bufferViews: fields({
    buffer: natural,
    byteOffset: offset,
    byteLength: natural,
    byteStride: offset,
    extensions: optional(
      fields({ EXT_meshopt_compression: optional(Meshopt), KHR_meshopt_compression: optional(Meshopt) }),
    ),
  }),
  buffers: fields({ uri: optional(text) }),
};

type ListName = keyof typeof SHAPES;
export type Entry<List extends ListName> = ReturnType<(typeof SHAPES)[List]>;

/** One checked entry of one of the lists of the file, or of an animation. */
export function entry<List extends ListName>(
  owner: Record<List, readonly unknown[]>,
  list: List,
  index: number,
): Entry<List> {
  if (index >= owner[list].length) throw badModel(`${list}[${index}] is used but does not exist`);
  return conform(SHAPES[list] as Shape<Entry<List>>, owner[list][index], "bad-model", list, index);
}
