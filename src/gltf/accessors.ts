import { Accessor, type GLTF, type JSONDocument, MathUtils, type TypedArray, WebIO } from "@gltf-transform/core";
import { badModel } from "../files/refusal.ts";
import type { Buffers, Spend } from "./buffers.ts";
import type { Entry } from "./schema.ts";

export type AccessorEntry = Entry<"accessors">;

export function numbersIn(accessor: AccessorEntry): number {
  return accessor.count * Accessor.getElementSize(accessor.type);
}

/**
 * Decodes accessors to floats, by index. glTF-Transform trusts every offset and count, so it is given a document that
 * holds these accessors alone, with each range checked.
 */
export async function decodeAccessors(
  accessors: ReadonlyMap<number, AccessorEntry>,
  buffers: Buffers,
  spend: Spend,
): Promise<Map<number, Float32Array>> {
  const json = { asset: { version: "2.0" }, accessors: [], bufferViews: [], buffers: [] } as Checked;
  const resources: JSONDocument["resources"] = {};
  for (const [index, accessor] of accessors) {
    const { componentType, type, count, sparse } = accessor;
    const size = Accessor.getElementSize(type) * Accessor.getComponentSize(componentType);
    const range = async (bufferView: number, byteOffset: number, elements: number, elementSize: number) => {
      const { bytes, stride } = await buffers.view(bufferView);
      const step = stride || elementSize;
      if (step < elementSize || byteOffset + (elements - 1) * step + elementSize > bytes.length) {
        throw badModel(`accessors[${index}] has ${elements} elements, which do not fit in bufferViews[${bufferView}]`);
      }
      const uri = `view${bufferView}`;
      resources[uri] = bytes as Uint8Array<ArrayBuffer>;
      const buffer = json.buffers.push({ uri, byteLength: bytes.length }) - 1;
      return {
        bufferView: json.bufferViews.push({ buffer, byteLength: bytes.length, byteStride: step }) - 1,
        byteOffset,
      };
    };
    const checked: GLTF.IAccessor = { componentType, type, count };
    if (accessor.bufferView != null)
      Object.assign(checked, await range(accessor.bufferView, accessor.byteOffset, count, size));
    if (sparse && sparse.count > 0) {
      const { indices, values } = sparse;
      if (sparse.count > count) throw badModel(`accessors[${index}] has more sparse values than elements`);
      const indexSize = Accessor.getComponentSize(indices.componentType);
      checked.sparse = {
        count: sparse.count,
        indices: { ...indices, ...(await range(indices.bufferView, indices.byteOffset, sparse.count, indexSize)) },
        values: await range(values.bufferView, values.byteOffset, sparse.count, size),
      };
    }
    spend(numbersIn(accessor) * 4);
    json.accessors.push(checked);
  }
  const decoded = (await new WebIO().readJSON({ json, resources })).getRoot().listAccessors();
  return new Map(
    [...accessors].map(([index, given], i) => [index, toFloats(decoded[i].getArray() as TypedArray, given)]),
  );
}

type Checked = GLTF.IGLTF & Required<Pick<GLTF.IGLTF, "accessors" | "bufferViews" | "buffers">>;

function toFloats(array: TypedArray, { normalized, componentType }: AccessorEntry): Float32Array {
  if (array instanceof Float32Array) return array;
  const floats = new Float32Array(array);
  if (!normalized || array instanceof Uint32Array) return floats;
  return floats.map((value) => MathUtils.decodeNormalizedInt(value, componentType));
}
