import { checkOptionNames } from "../base/options.ts";
import type { ClipInfo } from "../catalog/types.ts";
import { parseClipFile } from "../files/clip-file.ts";
import { resolveReading } from "../files/reading.ts";
import { labelOf } from "../files/source.ts";
import { Clip } from "../pose/clip.ts";
import { catalogUrl, fetchClipFile } from "./folder.ts";

/** The options of `clipLoader`. */
export interface ClipLoaderOptions {
  /** Bounds each clip file. Default 64 MiB. */
  maxBytes?: number;
  /** A download that brings nothing for this many seconds fails. Default 20. */
  stallTimeout?: number;
}

/**
 * A `load` for a replica that fetches baked clips, in browsers and Node. It refuses content that is not the pin's.
 *
 * @param base The folder that `playhead bake` wrote, or its catalog.json, as a URL or (in Node) a path.
 * @example
 * const replica = new Replica({ load: clipLoader("/animations/knight") });
 */
export function clipLoader(
  base: string | URL,
  options: ClipLoaderOptions = {},
): (clip: ClipInfo, signal?: AbortSignal) => Promise<Clip> {
  checkOptionNames(options, "clipLoader", ["maxBytes", "stallTimeout"]);
  const reading = resolveReading(options, 64 * 2 ** 20);
  const catalog = catalogUrl(base);
  const failed = new WeakSet<ClipInfo>();
  return async (clip, signal) => {
    try {
      // Clip files are cached for long, so a retry that asked the cache would get the same bad bytes.
      const bytes = await fetchClipFile(clip, catalog, {
        ...reading,
        signal,
        cache: failed.delete(clip) ? "reload" : "default",
      });
      signal?.throwIfAborted();
      return new Clip(parseClipFile(bytes, labelOf(clip.uri as string)));
    } catch (error) {
      if (!signal?.aborted) failed.add(clip);
      throw error;
    }
  };
}
