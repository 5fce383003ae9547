import { describeCause } from "../../src/base/errors.ts";
import type { ClipInfo } from "../../src/catalog/types.ts";
import { parseClipFile } from "../../src/files/clip-file.ts";
import { Clip } from "../../src/pose/clip.ts";
import { download, notify } from "./notices.ts";

/** The content of the recording's clips, each fetched when it is first asked for. */
export class Clips {
  readonly #byPath = new Map<string, Clip | "absent" | undefined>();
  readonly #onLoad: () => void;

  constructor(onLoad: () => void) {
    this.#onLoad = onLoad;
  }

  /** Undefined until the command has answered, and "absent" if it does not have the clip. */
  get({ name, version }: ClipInfo): Clip | "absent" | undefined {
    const path = `clip?${new URLSearchParams({ name, version })}`;
    if (!this.#byPath.has(path)) {
      this.#byPath.set(path, undefined);
      this.#load(path).catch((error) => notify(describeCause(error)));
    }
    return this.#byPath.get(path);
  }

  async #load(path: string): Promise<void> {
    const bytes = new Uint8Array(await download(path));
    this.#byPath.set(path, bytes.length === 0 ? "absent" : new Clip(parseClipFile(bytes)));
    this.#onLoad();
  }
}
