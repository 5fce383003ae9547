import { BufferUtils } from "@gltf-transform/core";
import { describeCause } from "../base/errors.ts";
import { badModel } from "../files/refusal.ts";
import { labelOf } from "../files/source.ts";
import type { Container } from "./container.ts";
import { entry, type Meshopt } from "./schema.ts";

/** Counts bytes that are about to be allocated, and throws once they are over the limit. */
export type Spend = (bytes: number) => void;

export interface View {
  bytes: Uint8Array;
  /** 0 when elements follow each other with no gap. */
  stride: number;
}

/** At best meshopt takes two bits for 256 bytes. */
const MESHOPT_BEST_RATIO = 1024;

/** A file's buffer views. Only those asked for are read, so meshes and textures never are. */
export class Buffers {
  readonly #container: Container;
  readonly #readExternal: (uri: string) => Promise<Uint8Array>;
  readonly #spend: Spend;
  readonly #byUri = new Map<string, Uint8Array>();
  readonly #views = new Map<number, View>();

  constructor(container: Container, readExternal: (uri: string) => Promise<Uint8Array>, spend: Spend) {
    this.#container = container;
    this.#readExternal = readExternal;
    this.#spend = spend;
  }

  async view(index: number): Promise<View> {
    const known = this.#views.get(index);
    if (known) return known;
    const given = entry(this.#container.root, "bufferViews", index);
    const packed = given.extensions?.EXT_meshopt_compression ?? given.extensions?.KHR_meshopt_compression;
    const { buffer, byteOffset, byteLength } = packed ?? given;
    const whole = await this.#buffer(buffer);
    const what = `bufferViews[${index}]`;
    if (byteOffset + byteLength > whole.length) {
      const { uri } = entry(this.#container.root, "buffers", buffer);
      const name = uri && !/^data:/i.test(uri) ? `its buffer ${labelOf(uri)}` : `buffers[${buffer}]`;
      throw badModel(`${what} ends at byte ${byteOffset + byteLength}, but ${name} is cut off at ${whole.length}`);
    }
    const stored = whole.subarray(byteOffset, byteOffset + byteLength);
    const view = { bytes: packed ? await this.#unpack(stored, packed, what) : stored, stride: given.byteStride };
    this.#views.set(index, view);
    return view;
  }

  async #buffer(index: number): Promise<Uint8Array> {
    const { uri } = entry(this.#container.root, "buffers", index);
    if (!uri) {
      if (!this.#container.binary) throw badModel(`buffers[${index}] has no uri, and the file has no binary chunk`);
      return this.#container.binary;
    }
    const bytes =
      this.#byUri.get(uri) ?? (/^data:/i.test(uri) ? decodeDataUri(uri, index) : await this.#readExternal(uri));
    this.#byUri.set(uri, bytes);
    return bytes;
  }

  async #unpack(stored: Uint8Array, { count, byteStride, mode, filter }: Meshopt, what: string): Promise<Uint8Array> {
    const length = count * byteStride;
    if (length > stored.length * MESHOPT_BEST_RATIO || !meshoptStrideFits(byteStride, count, mode, filter)) {
      throw badModel(`${what} has a meshopt count or byteStride that cannot be right`);
    }
    this.#spend(length);
    const { MeshoptDecoder } = await import("meshoptimizer/decoder");
    try {
      await MeshoptDecoder.ready;
      return await MeshoptDecoder.decodeGltfBufferAsync(count, byteStride, stored, mode, filter);
    } catch (cause) {
      throw badModel(`${what} cannot be unpacked with meshopt (${describeCause(cause)})`);
    }
  }
}

/** The decoder trusts these, and would write outside its buffers. */
function meshoptStrideFits(stride: number, count: number, mode: Meshopt["mode"], filter: Meshopt["filter"]): boolean {
  if (mode !== "ATTRIBUTES")
    return filter === "NONE" && [2, 4].includes(stride) && (mode === "INDICES" || count % 3 === 0);
  if (filter === "QUATERNION") return stride === 8;
  return filter === "NONE" || filter === "EXPONENTIAL" ? stride % 4 === 0 : stride === 4 || stride === 8;
}

function decodeDataUri(uri: string, index: number): Uint8Array {
  const problem = `buffers[${index}] has a data URI that is not base64`;
  // Node skips stray characters where browsers throw, which would shift every key after them.
  const data = /^data:[^,]*;base64,/i.test(uri) ? uri.slice(uri.indexOf(",") + 1) : "?";
  if (/[^A-Za-z0-9+/=\s]/.test(data)) throw badModel(problem);
  try {
    return BufferUtils.createBufferFromDataURI(`data:;base64,${data}`);
  } catch {
    throw badModel(problem);
  }
}
