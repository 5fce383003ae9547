// Where things are in a baked folder.
import { PlayheadError } from "../base/errors.ts";
import { asFolder, isInside, labelOf, parseUrl, toUrl } from "../files/source.ts";

export const CATALOG_FILE = "catalog.json";
export const CLIPS = "clips";
export const SKELETONS = "skeletons";

/** A rig's file lies among its clips, so that whoever uploads only that folder has all that a client needs. */
export function rigFileName(hash: string): string {
  return `${hash}.json`;
}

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
