import { describeCause } from "../../src/base/errors.ts";
import type { ClipInfo } from "../../src/catalog/types.ts";
import { parseClipFile } from "../../src/files/clip-file.ts";
import { Clip, controlClip } from "../../src/pose/clip.ts";
import { download, notify } from "./notices.ts";

/** The content of the recording's clips, each fetched when it is first asked for. */
export class Clips {
  readonly #byQuery = new Map<string, Clip | "absent" | undefined>();
  readonly #onLoad: () => void;

  constructor(onLoad: () => void) {
    this.#onLoad = onLoad;
  }

  /** Undefined until the command has answered, and "absent" if it does not have the clip. */
  get(clip: ClipInfo): Clip | "absent" | undefined {
    if (clip.control) return controlClip(clip);
    const { name, version } = clip;
    const query = `?${new URLSearchParams({ name, version })}`;
    if (!this.#byQuery.has(query)) {
      this.#byQuery.set(query, undefined);
      this.#load(query).catch((error) => notify(describeCause(error)));
    }
    return this.#byQuery.get(query);
  }

  async #load(query: string): Promise<void> {
    const [file, json] = await Promise.all([download(`clip${query}`), download(`rest${query}`)]);
    const bytes = new Uint8Array(file);
    const { rest } = JSON.parse(new TextDecoder().decode(json));
    this.#byQuery.set(query, bytes.length === 0 ? "absent" : new Clip({ ...parseClipFile(bytes), rest }));
    this.#onLoad();
  }
}
