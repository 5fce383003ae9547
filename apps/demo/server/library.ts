import { Catalog, type ClipInfo } from "playhead";
import { bake, packModel } from "../../../src/baked/bake.ts";
import { encodeClipFile, parseClipFile } from "../../../src/files/clip-file.ts";
import { contentHash } from "../../../src/files/hash.ts";
import type { ModelData } from "../../../src/files/model.ts";

/** A model baked in memory, with the clips that the rooms make from its own. */
export class Library {
  /** By their paths in a baked folder. */
  readonly files: Map<string, Uint8Array>;
  /** The model's clips, each with its `uri`. */
  readonly clips: readonly ClipInfo[];
  readonly #model: ModelData;

  constructor(model: ModelData) {
    this.#model = model;
    const { files, clips } = bake(model);
    this.files = files;
    this.clips = clips.filter((clip) => !clip.points);
  }

  /** A new clip with the keys of `source`, stretched to its own duration. */
  derive(source: ClipInfo, info: Omit<ClipInfo, "version" | "uri">): ClipInfo {
    const stretch = source.duration > 0 ? info.duration / source.duration : 1;
    const { channels } = parseClipFile(this.#model.content.get(source.version) as Uint8Array);
    const stretched = channels.map((channel) => {
      const times = channel.times.map((time) => time * stretch);
      if (channel.interpolation !== "CUBICSPLINE") return { ...channel, times };
      // Tangents are per second, and stand on either side of each value.
      const width = channel.values.length / times.length / 3;
      const values = channel.values.map((value, i) => (Math.floor(i / width) % 3 === 1 ? value : value / stretch));
      return { ...channel, times, values };
    });
    const file = encodeClipFile({ ...info, version: "0" }, stretched);
    const version = contentHash(file);
    const { clips, files } = packModel({
      ...this.#model,
      catalog: new Catalog([{ ...info, version }]),
      content: new Map([[version, file]]),
      rests: new Map([[version, this.#model.rests.get(source.version) ?? this.#model.skeleton]]),
    });
    for (const [path, bytes] of files) this.files.set(path, bytes);
    return clips[0];
  }
}
