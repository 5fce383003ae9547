import { Catalog, type ClipInfo, type TravelKey } from "playhead";
import { bake, packModel } from "../../../src/baked/bake.ts";
import { encodeClipFile, parseClipFile } from "../../../src/files/clip-file.ts";
import { contentHash } from "../../../src/files/hash.ts";
import { type Model, type ModelData, modelFromData } from "../../../src/files/model.ts";
import { budget, resolveReading } from "../../../src/files/reading.ts";
import { withTravel } from "../../../src/gltf/edits/onto-model.ts";
import type { ChannelData, SkeletonData } from "../../../src/pose/data.ts";

/** A model baked in memory, with the clips that the rooms make from its own. */
export class Library {
  /** By their paths in a baked folder. */
  readonly files: Map<string, Uint8Array>;
  /** The model's clips, each with its `uri`. */
  readonly clips: readonly ClipInfo[];
  /** With the clips that were made since. */
  readonly #model: ModelData & { content: Map<string, Uint8Array>; rests: Map<string, SkeletonData> };

  constructor(model: ModelData) {
    this.#model = { ...model, content: new Map(model.content), rests: new Map(model.rests) };
    const { files, clips } = bake(model);
    this.files = files;
    this.clips = clips.filter((clip) => !clip.points);
  }

  /** A new clip with the keys of `source`, stretched to its own duration. */
  derive(source: ClipInfo, info: Omit<ClipInfo, "version" | "uri">): ClipInfo {
    const stretch = source.duration > 0 ? info.duration / source.duration : 1;
    const { channels } = this.#keysOf(source);
    const stretched = channels.map((channel) => {
      const times = channel.times.map((time) => time * stretch);
      if (channel.interpolation !== "CUBICSPLINE") return { ...channel, times };
      // Tangents are per second, and stand on either side of each value.
      const width = channel.values.length / times.length / 3;
      const values = channel.values.map((value, i) => (Math.floor(i / width) % 3 === 1 ? value : value / stretch));
      return { ...channel, times, values };
    });
    const { clips, files } = packModel({ ...this.#model, catalog: new Catalog([this.#keep(info, stretched, source)]) });
    for (const [path, bytes] of files) this.files.set(path, bytes);
    return clips[0];
  }

  /** A source for `derive` with the travel taken out of its keys, as `rootMotion` in a markers file does. */
  inPlace(source: ClipInfo): ClipInfo & { travel: readonly TravelKey[] } {
    const spend = budget("the search for travel", resolveReading({}));
    const found = withTravel(this.#keysOf(source), this.#model.skeleton, { turn: false }, spend);
    const { name, duration } = source;
    return found
      ? { ...this.#keep({ name, duration }, found.channels, source), travel: found.travel }
      : { ...source, travel: [] };
  }

  /** For posing the layers of a room with that catalog. */
  asModel(catalog: Catalog): Model {
    return modelFromData({ ...this.#model, catalog });
  }

  #keysOf({ version }: ClipInfo) {
    const { content, rests, skeleton } = this.#model;
    return { ...parseClipFile(content.get(version) as Uint8Array), rest: rests.get(version) ?? skeleton };
  }

  #keep(info: Omit<ClipInfo, "version" | "uri">, channels: readonly ChannelData[], source: ClipInfo): ClipInfo {
    const { content, rests, skeleton } = this.#model;
    const file = encodeClipFile({ ...info, version: "0" }, channels);
    const version = contentHash(file);
    content.set(version, file);
    rests.set(version, rests.get(source.version) ?? skeleton);
    return { ...info, version };
  }
}
