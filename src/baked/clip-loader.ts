import { checkOptionNames } from "../base/options.ts";
import type { ClipInfo } from "../catalog/types.ts";
import { parseClipFile } from "../files/clip-file.ts";
import { findRedirect } from "../files/download.ts";
import { type ReadOptions, resolveReading } from "../files/reading.ts";
import { labelOf, readBeside } from "../files/source.ts";
import { Clip, controlClip } from "../pose/clip.ts";
import type { SkeletonData } from "../pose/data.ts";
import { type ClipFile, fetchClipFile } from "./fetch-files.ts";
import { catalogUrl } from "./folder.ts";

/** The options of `clipLoader`. */
export interface ClipLoaderOptions {
  /** Bounds each clip file, and the keys that it unpacks to. Default 64 MiB. */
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
  const fetchFile = clipFetcher(catalogUrl(base));
  const rigs = new Map<string, Promise<SkeletonData>>();
  const failed = new WeakSet<ClipInfo>();
  return async (clip, signal) => {
    if (clip.control) return controlClip(clip);
    try {
      // Clip files are cached for long, so a retry that asked the cache would get the same bad bytes.
      const cache = failed.delete(clip) ? "reload" : "default";
      const { bytes, rig } = await fetchFile(clip, { ...reading, signal, cache });
      if (rig && !rigs.has(rig.hash)) {
        // Clips share the download, so it does not take the signal of one.
        const loading = rig.fetch({ ...reading, cache }).then(({ skeleton }) => skeleton);
        loading.catch(() => rigs.delete(rig.hash));
        rigs.set(rig.hash, loading);
      }
      const rest = rig && (await untilAborted(rigs.get(rig.hash) as Promise<SkeletonData>, signal));
      signal?.throwIfAborted();
      return new Clip({ ...parseClipFile(bytes, labelOf(clip.uri as string)), rest });
    } catch (error) {
      if (!signal?.aborted) failed.add(clip);
      throw error;
    }
  };
}

/** A client never reads the catalog file, so it learns that this has moved only by asking, when a clip is not found. */
function clipFetcher(url: URL): (clip: ClipInfo, options: ReadOptions) => Promise<ClipFile> {
  let known: URL | undefined;
  return async (clip, options) => {
    const movedTo = known;
    try {
      return await readBeside({ url, movedTo }, (base) => fetchClipFile(clip, base, options));
    } catch (error) {
      options.signal?.throwIfAborted();
      known = await findRedirect(url);
      if (!known || known.href === movedTo?.href) throw error;
      return fetchClipFile(clip, known, options);
    }
  };
}

function untilAborted<T>(promise: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal?.reason);
    signal?.throwIfAborted();
    signal?.addEventListener("abort", abort);
    promise.then(resolve, reject).finally(() => signal?.removeEventListener("abort", abort));
  });
}
