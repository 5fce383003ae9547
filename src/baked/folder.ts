import { PlayheadError, quote } from "../base/errors.ts";
import type { ClipInfo } from "../catalog/types.ts";
import { badClip, checkClipHeader } from "../files/clip-file.ts";
import { contentHash } from "../files/hash.ts";
import type { ReadOptions } from "../files/reading.ts";
import { asFolder, isInside, labelOf, parseUrl, readUrl, toUrl } from "../files/source.ts";
import { CATALOG_FILE } from "./catalog-file.ts";

/** The catalog file's URL, from its own place or its folder's. */
export function catalogUrl(base: string | URL): URL {
  const url = toUrl(base, "The baked folder");
  if (/\.json$/i.test(url.pathname)) return url;
  if (!url.pathname.startsWith("/"))
    throw new PlayheadError("bad-argument", `The baked folder cannot be ${labelOf(url)}`);
  return new URL(CATALOG_FILE, asFolder(url));
}

/** A `uri` comes from the authority or from a download, so it may name a web address but no local file elsewhere. */
export async function resolveUri(uri: string, catalog: URL, owner: string, code: string): Promise<URL> {
  const url = parseUrl(uri, catalog);
  const folder = new URL(".", catalog);
  if (url && (/^https?:$/.test(url.protocol) || (await isInside(url, folder)))) return url;
  throw new PlayheadError(
    code,
    `The uri of ${owner}, ${labelOf(uri)}, is neither a web address nor inside ${labelOf(folder)}`,
  );
}

/** The bytes of exactly this pin. */
export async function fetchClipFile(clip: ClipInfo, catalog: URL, options: ReadOptions): Promise<Uint8Array> {
  if (!clip.uri) {
    throw badClip(`Clip ${quote(clip.name)} has no uri. Give the authority the catalog that "playhead bake" wrote.`);
  }
  const url = await resolveUri(clip.uri, catalog, `clip ${quote(clip.name)}`, "bad-clip");
  const label = `The file of clip ${quote(clip.name)} (${labelOf(url)})`;
  const bytes = await readUrl(url, label, options);
  checkClipHeader(bytes, label);
  const hash = contentHash(bytes);
  if (hash === clip.version) return bytes;
  throw badClip(
    `${label} is altered or of another version: its hash is ${hash}, not ${quote(clip.version)}. Upload it again.`,
  );
}
