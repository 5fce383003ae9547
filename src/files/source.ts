import { badArgument } from "../base/checks.ts";
import { PlayheadError, quote } from "../base/errors.ts";
import { type Download, download } from "./download.ts";
import { type ReadOptions, tooLarge, unreadable, why } from "./reading.ts";

/** A URL, a file path (in Node) or a file's bytes. */
export type FileSource = string | URL | Uint8Array | ArrayBuffer;

/** Node's modules are looked up while running, so a bundler sees no import of them. */
function nodeFiles() {
  if (typeof globalThis.process?.getBuiltinModule !== "function") return undefined;
  return { ...process.getBuiltinModule("node:fs/promises"), ...process.getBuiltinModule("node:url") };
}

export function toUrl(place: unknown, what: string): URL {
  if (place instanceof URL) return place;
  if (typeof place !== "string" || place === "") throw badArgument(what, "a URL or a file path", place);
  const node = nodeFiles();
  if (node && !/^(https?|file|data|blob):/i.test(place)) return node.pathToFileURL(place);
  try {
    return new URL(place, globalThis.document?.baseURI ?? globalThis.location?.href);
  } catch {
    throw badArgument(what, "a URL or a file path", place);
  }
}

/** Undefined for text that is no URL. `URL.parse` and `URL.canParse` are missing before Safari 17. */
export function parseUrl(text: string, base: URL): URL | undefined {
  try {
    return new URL(text, base);
  } catch {
    return undefined;
  }
}

/** `url` with a slash at its end, so that names resolve inside it. */
export function asFolder(url: URL): URL {
  const folder = new URL(url);
  if (!folder.pathname.endsWith("/")) folder.pathname += "/";
  return folder;
}

/** Whether `url` lies in `folder` or below it, also after following a local file's links. */
export async function isInside(url: URL, folder: URL): Promise<boolean> {
  if (url.protocol !== folder.protocol || url.host !== folder.host) return false;
  if (!decodeEscapes(url.pathname).startsWith(decodeEscapes(folder.pathname))) return false;
  // A server may read an escaped slash as a real one.
  if (/%2f|%5c/i.test(url.pathname.slice(folder.pathname.length))) return false;
  const node = nodeFiles();
  if (url.protocol !== "file:" || !node) return true;
  const real = async (link: URL) => node.pathToFileURL(await node.realpath(link));
  // A file that is not there is reported by whoever reads it.
  return Promise.all([real(url), real(folder)]).then(
    ([file, root]) => file.href.startsWith(asFolder(root).href),
    () => true,
  );
}

export function decodeEscapes(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** A place for a message. It keeps the end of a long path, and leaves out a URL's password and query. */
export function labelOf(place: string | URL): string {
  let text = String(place);
  if (/^(data|blob):/i.test(text)) return `a ${text.slice(0, 5)} URL`;
  if (/^file:/i.test(text)) text = decodeEscapes(text.replace(/^file:(\/\/)?/i, ""));
  else if (/^https?:/i.test(text)) text = text.replace(/[?#].*/s, "").replace(/\/\/[^/]*@/, "//");
  return quote(text.length > 80 ? `…${text.slice(-79)}` : text);
}

export interface OpenFile extends Download {
  /** The address that was asked for. Undefined when the bytes were given. */
  url: URL | undefined;
  label: string;
}

/** `what` says what the file is for, as in "model". */
export async function openFile(source: FileSource, what: string, options: ReadOptions): Promise<OpenFile> {
  if (ArrayBuffer.isView(source) || source instanceof ArrayBuffer) {
    const label = `The ${what}`;
    if (source.byteLength > options.maxBytes) throw tooLarge(label, options);
    const bytes = ArrayBuffer.isView(source)
      ? new Uint8Array(source.buffer, source.byteOffset, source.byteLength)
      : new Uint8Array(source);
    return { bytes, url: undefined, label };
  }
  if (typeof source !== "string" && !(source instanceof URL)) {
    throw badArgument(`The ${what}`, "a URL, a file path, or bytes in a Uint8Array or an ArrayBuffer", source);
  }
  const url = toUrl(source, `The ${what}`);
  const label = labelOf(source);
  return { ...(await openUrl(url, label, options)), url, label };
}

/**
 * Reads a file that another file names. After a redirect, `read` is given the new address, as in a browser. If the file
 * is not there it is given the old one, for hosts that redirect each file to a signed address of its own.
 */
export async function readBeside<Base, T>(
  { url, movedTo }: { url: Base; movedTo?: URL },
  read: (base: Base | URL) => Promise<T>,
): Promise<T> {
  if (!movedTo) return read(url);
  try {
    return await read(movedTo);
  } catch (error) {
    if (!(error instanceof PlayheadError) || error.code === "limit") throw error;
    return read(url).catch((second) => Promise.reject(second instanceof PlayheadError ? error : second));
  }
}

export async function readUrl(url: URL, label: string, options: ReadOptions): Promise<Uint8Array> {
  return (await openUrl(url, label, options)).bytes;
}

/** Rejects with the signal's reason once it aborts, and otherwise only with a PlayheadError. */
export async function openUrl(url: URL, label: string, options: ReadOptions): Promise<Download> {
  options.signal?.throwIfAborted();
  try {
    const node = url.protocol === "file:" && nodeFiles();
    if (!node) return await download(url, label, options);
    const entry = await node.stat(url);
    if (entry.isDirectory()) throw unreadable(`${label} is a folder, not a file. Name the file that is in it.`);
    if (!entry.isFile()) throw unreadable(`${label} is a pipe or a device. Save it to a file first.`);
    if (entry.size > options.maxBytes) throw tooLarge(label, options);
    return { bytes: await node.readFile(url, { signal: options.signal }) };
  } catch (cause) {
    options.signal?.throwIfAborted();
    if (cause instanceof PlayheadError) throw cause;
    const isMissing = ["ENOENT", "ENOTDIR"].includes((cause as { code: string })?.code);
    throw unreadable(
      isMissing ? `${label} does not exist. Check the path.` : `${label} cannot be read: ${why(cause)}`,
      cause,
    );
  }
}
