// Reads the files that a catalog names, and checks each against its hash.
import { PlayheadError, quote } from "../base/errors.ts";
import type { ClipInfo } from "../catalog/types.ts";
import { badClip, checkClipHeader, PLAIN_FORMAT } from "../files/clip-header.ts";
import { contentHashAsync, shortHex } from "../files/hash-async.ts";
import { describePackedClip, HASH_BYTES } from "../files/packed/packed-clip.ts";
import { type ReadOptions, tooLarge } from "../files/reading.ts";
import { labelOf, parseUrl, readBeside, readUrl } from "../files/source.ts";
import type { SkeletonData } from "../pose/data.ts";
import { CLIPS, resolveUri, rigFileName } from "./folder.ts";
import { parseSkeletonFile } from "./skeleton-file.ts";

export interface ClipFile {
  bytes: Uint8Array;
  /** About what its keys take once they are read. */
  unpackedBytes: number;
  /** The skeleton that it was made for, if it names one. */
  rig?: { hash: string; fetch(options: ReadOptions): Promise<SkeletonFile> };
}

export interface SkeletonFile {
  skeleton: SkeletonData;
  bytes: number;
}

/** The file of exactly this pin. */
export async function fetchClipFile(clip: ClipInfo, catalog: URL, options: ReadOptions): Promise<ClipFile> {
  const owner = `clip ${quote(clip.name)}`;
  if (!clip.uri) {
    throw badClip(`Clip ${quote(clip.name)} has no uri. Give the authority the catalog that "playhead bake" wrote.`);
  }
  const url = await resolveUri(clip.uri, catalog, owner, "bad-clip");
  const label = `The file of ${owner} (${labelOf(url)})`;
  const bytes = await readUrl(url, label, options);
  const expectHash = (found: string, wanted: string) => {
    if (found === wanted) return;
    const hashes = `its hash is ${quote(found)}, not ${quote(wanted)}`;
    throw badClip(`${label} is altered or of another version: ${hashes}. Upload it again.`);
  };
  if (checkClipHeader(bytes, label) === PLAIN_FORMAT) {
    expectHash(await contentHashAsync(bytes), clip.version);
    return { bytes, unpackedBytes: bytes.length };
  }

  const hash = await contentHashAsync(bytes.subarray(0, -HASH_BYTES));
  expectHash(hash, shortHex(bytes.subarray(-HASH_BYTES)));
  // The hash inside tells of damage. The one in the uri comes from the authority, so it also tells of a forgery.
  expectHash(hash, /\/([\da-f]{16})\.clip$/.exec(url.pathname)?.[1] ?? hash);
  const { version, unpackedBytes, rig } = describePackedClip(bytes, label);
  expectHash(version, clip.version);
  if (unpackedBytes > options.maxBytes) throw tooLarge(`${label}, unpacked,`, options);
  if (rig === undefined) return { bytes, unpackedBytes };

  // A uri may be a web address of any form, and then the rig is not beside it but in the folder.
  const [beside, inFolder] = [parseUrl(".", url), new URL(`${CLIPS}/`, catalog)];
  const places = { url: inFolder, movedTo: beside?.href === inFolder.href ? undefined : beside };
  const fetch = (reading: ReadOptions) =>
    readBeside(places, (base) =>
      fetchSkeletonFile(new URL(rigFileName(rig), base), rig, `The rig of ${owner}`, reading),
    );
  return { bytes, unpackedBytes, rig: { hash: rig, fetch } };
}

/** `what` begins a message, as in "The skeleton". */
export async function fetchSkeletonFile(
  url: URL,
  hash: string,
  what: string,
  options: ReadOptions,
): Promise<SkeletonFile> {
  const label = `${what} (${labelOf(url)})`;
  const bytes = await readUrl(url, label, options);
  const skeleton = parseSkeletonFile(bytes, label);
  if ((await contentHashAsync(bytes)) === hash) return { skeleton, bytes: bytes.length };
  throw new PlayheadError("bad-catalog", `${label} is altered: its hash is not ${quote(hash)}. Bake it again.`);
}
