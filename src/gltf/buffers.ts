import type { Spend } from "../files/reading.ts";
import { badModel } from "../files/refusal.ts";
import { labelOf } from "../files/source.ts";
import type { Container } from "./container.ts";
import { type Entry, entry, type Meshopt } from "./schema.ts";

type ViewEntry = Entry<"bufferViews">;

export interface View {
  /** Of its whole buffer, since a DataView of its own would cost more than reading most views. */
  data: DataView;
  start: number;
  length: number;
  /** 0 when elements follow each other with no gap. */
  stride: number;
}

/** A file's buffer views. Only those asked for are read, so meshes and textures never are. */
export class Buffers {
  readonly #container: Container;
  readonly #readExternal: (uri: string) => Promise<Uint8Array>;
  readonly #spend: Spend;
  readonly #byUri = new Map<string, Uint8Array>();
  readonly #byIndex = new Map<number, DataView>();
  readonly #reserved = new Map<number, ViewEntry>();
  readonly #loaded = new Map<number, View>();

  constructor(container: Container, readExternal: (uri: string) => Promise<Uint8Array>, spend: Spend) {
    this.#container = container;
    this.#readExternal = readExternal;
    this.#spend = spend;
  }

  /** Checks a view's entry, and counts what it unpacks to. */
  reserve(index: number): ViewEntry {
    let view = this.#reserved.get(index);
    if (view) return view;
    view = entry(this.#container.root, "bufferViews", index);
    const packing = packingOf(view);
    if (packing) this.#spend(packing.count * packing.byteStride);
    this.#reserved.set(index, view);
    return view;
  }

  /** Reads and unpacks views that were reserved. */
  async load(indices: Iterable<number>): Promise<void> {
    for (const index of indices) {
      if (this.#loaded.has(index)) continue;
      const view = this.#reserved.get(index) as ViewEntry;
      const packing = packingOf(view);
      const { buffer, byteOffset, byteLength } = packing ?? view;
      const whole = this.#byIndex.get(buffer) ?? dataOf(await this.#readBuffer(buffer));
      this.#byIndex.set(buffer, whole);
      const end = byteOffset + byteLength;
      if (end > whole.byteLength) {
        const { uri } = entry(this.#container.root, "buffers", buffer);
        const name = uri && !/^data:/i.test(uri) ? `its buffer ${labelOf(uri)}` : `buffers[${buffer}]`;
        throw badModel(`bufferViews[${index}] ends at byte ${end}, but ${name} is cut off at ${whole.byteLength}`);
      }
      const stride = view.byteStride;
      if (packing) {
        const { unpack } = await import("./meshopt.ts");
        const stored = new Uint8Array(whole.buffer, whole.byteOffset + byteOffset, byteLength);
        const data = dataOf(await unpack(stored, packing, `bufferViews[${index}]`));
        this.#loaded.set(index, { data, start: 0, length: data.byteLength, stride });
      } else {
        this.#loaded.set(index, { data: whole, start: byteOffset, length: byteLength, stride });
      }
    }
  }

  /** A view that was loaded. */
  view(index: number): View {
    return this.#loaded.get(index) as View;
  }

  async #readBuffer(index: number): Promise<Uint8Array> {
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
}

function packingOf({ extensions }: ViewEntry): Meshopt | undefined {
  return extensions?.EXT_meshopt_compression ?? extensions?.KHR_meshopt_compression;
}

function dataOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

function decodeDataUri(uri: string, index: number): Uint8Array {
  let text: string;
  try {
    text = atob(/^data:[^,]*;base64,/i.test(uri) ? uri.slice(uri.indexOf(",") + 1) : "?");
  } catch {
    throw badModel(`buffers[${index}] has a data URI that is not base64`);
  }
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}
