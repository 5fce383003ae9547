import { badModel } from "../files/refusal.ts";
import type { Buffers } from "./buffers.ts";
import type { Entry } from "./schema.ts";

export type AccessorEntry = Entry<"accessors">;

interface Component {
  bytes: number;
  /** The stored number that stands for 1 in a normalised accessor. glTF normalises only 8 and 16 bits. */
  one?: number;
  read(data: DataView, at: number): number;
}

/** By `componentType`. */
const COMPONENTS: Record<AccessorEntry["componentType"], Component> = {
  5120: { bytes: 1, one: 127, read: (data, at) => data.getInt8(at) },
  5121: { bytes: 1, one: 255, read: (data, at) => data.getUint8(at) },
  5122: { bytes: 2, one: 32_767, read: (data, at) => data.getInt16(at, true) },
  5123: { bytes: 2, one: 65_535, read: (data, at) => data.getUint16(at, true) },
  5125: { bytes: 4, read: (data, at) => data.getUint32(at, true) },
  5126: { bytes: 4, read: (data, at) => data.getFloat32(at, true) },
};

/** Components in one element, by `type`. */
const WIDTHS = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4 };

export function numbersIn(accessor: AccessorEntry): number {
  return accessor.count * WIDTHS[accessor.type];
}

/** Adds the indices of the buffer views that an accessor is read from. */
export function addViews({ bufferView, sparse }: AccessorEntry, views: Set<number>): void {
  if (bufferView !== undefined) views.add(bufferView);
  if (sparse?.count) views.add(sparse.indices.bufferView).add(sparse.values.bufferView);
}

/** The numbers of accessors as floats, by index. Their views must be loaded. */
export function decodeAccessors(
  accessors: ReadonlyMap<number, AccessorEntry>,
  buffers: Pick<Buffers, "view">,
): Map<number, Float32Array> {
  let total = 0;
  for (const accessor of accessors.values()) total += numbersIn(accessor);
  // One allocation, as each costs more than decoding a small accessor.
  const { buffer } = new Float32Array(total);
  const decoded = new Map<number, Float32Array>();
  let used = 0;
  accessors.forEach((accessor, index) => {
    const floats = new Float32Array(buffer, used * 4, numbersIn(accessor));
    used += floats.length;
    decodeInto(floats, accessor, index, buffers);
    decoded.set(index, floats);
  });
  return decoded;
}

function decodeInto(floats: Float32Array, accessor: AccessorEntry, index: number, buffers: Pick<Buffers, "view">) {
  const { bufferView, byteOffset, count, sparse } = accessor;
  const width = WIDTHS[accessor.type];
  const component = COMPONENTS[accessor.componentType];

  /** Fills `out` with elements of `size` components each. */
  const readInto = (out: Float32Array | Uint32Array, place: Place, { bytes, read }: Component, size: number) => {
    const { data, start, length, stride } = buffers.view(place.bufferView);
    const elements = out.length / size;
    const elementBytes = size * bytes;
    const step = stride || elementBytes;
    if (step < elementBytes || place.byteOffset + (elements - 1) * step + elementBytes > length) {
      const view = `bufferViews[${place.bufferView}]`;
      throw badModel(`accessors[${index}] has ${elements} elements, which do not fit in ${view}`);
    }
    for (let i = 0, at = start + place.byteOffset; i < out.length; at += step) {
      for (let part = 0; part < size; part++) out[i++] = read(data, at + part * bytes);
    }
  };

  if (bufferView !== undefined) readInto(floats, { bufferView, byteOffset }, component, width);
  if (sparse?.count) {
    if (sparse.count > count) throw badModel(`accessors[${index}] has more sparse values than elements`);
    const indices = new Uint32Array(sparse.count);
    const values = new Float32Array(sparse.count * width);
    readInto(indices, sparse.indices, COMPONENTS[sparse.indices.componentType], 1);
    readInto(values, sparse.values, component, width);
    // A sparse index past the end has no element to replace, and a typed array ignores the write.
    for (let i = 0; i < values.length; i++) floats[indices[Math.floor(i / width)] * width + (i % width)] = values[i];
  }
  const one = accessor.normalized && component.one;
  if (one) for (let i = 0; i < floats.length; i++) floats[i] = Math.max(floats[i] / one, -1);
}

interface Place {
  bufferView: number;
  byteOffset: number;
}
