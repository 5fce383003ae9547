import { describeCause } from "../../src/base/errors.ts";
import type { ClipInfo } from "../../src/catalog/types.ts";
import { parseClipFile } from "../../src/files/clip-file.ts";
import { Clip } from "../../src/pose/clip.ts";
import { download, notify } from "./notices.ts";

/** The content of the recording's clips, each fetched when it is first asked for. */
export class Clips {
  readonly #byPath = new Map<string, Clip | undefined>();
  readonly #onLoad: () => void;

  constructor(onLoad: () => void) {
    this.#onLoad = onLoad;
  }

  /** Undefined until it is here, and for good if the command does not have it. */
  get({ name, version }: ClipInfo): Clip | undefined {
    const path = `clip?${new URLSearchParams({ name, version })}`;
    if (!this.#byPath.has(path)) {
      this.#byPath.set(path, undefined);
      this.#load(path).catch((error) => notify(describeCause(error)));
    }
    return this.#byPath.get(path);
  }

  async #load(path: string): Promise<void> {
    const bytes = new Uint8Array(await (await download(path)).arrayBuffer());
    if (bytes.length === 0) return;
    this.#byPath.set(path, new Clip(parseClipFile(bytes)));
    this.#onLoad();
  }
}
