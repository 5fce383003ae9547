// The parts of glTF that animation needs. Each is checked only when it is used, so a fault elsewhere harms nothing.
import * as v from "valibot";
import { anyList, float, floats, natural } from "../files/numbers.ts";
import { badModel, conform } from "../files/refusal.ts";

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
  buffers: v.object({ uri: v.nullish(v.string()) }),
};

export type Entry<List extends keyof typeof SCHEMAS> = v.InferOutput<(typeof SCHEMAS)[List]>;

/** One checked entry of one of the file's lists. */
export function entry<List extends keyof typeof SCHEMAS>(root: Root, list: List, index: number): Entry<List> {
  const what = `${list}[${index}]`;
  if (index >= root[list].length) throw badModel(`${what} is used but does not exist`);
  return conform(SCHEMAS[list], root[list][index], what, "bad-model");
}
