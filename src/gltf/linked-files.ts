// The buffers and images that a model keeps in other files.
import { describeStandIn } from "../files/foreign.ts";
import type { ReadOptions } from "../files/reading.ts";
import { badModel } from "../files/refusal.ts";
import { isInside, labelOf, type OpenFile, parseUrl, readBeside, readUrl } from "../files/source.ts";
import type { Root } from "./schema.ts";

export interface LinkOptions extends ReadOptions {
  /** A folder that the files may be in, besides the model's own. */
  bufferFolder?: URL | undefined;
  /** Told of each file before it is read. */
  onBuffer?: (url: URL) => void;
}

/** What each `uri` in a model names, such as "buffer". Embedded data is left out. */
export function linkedUris({ buffers, images }: Root): Map<string, "buffer" | "image"> {
  const urisIn = (list: readonly unknown[], kind: "buffer" | "image") =>
    list.flatMap((item) => {
      const uri = (item as { uri?: unknown } | null)?.uri;
      return typeof uri === "string" && uri !== "" && !/^data:/i.test(uri) ? [[uri, kind] as const] : [];
    });
  return new Map([...urisIn(buffers, "buffer"), ...urisIn(images, "image")]);
}

/** Reads a file that `model` names. A refusal begins with "its", to follow the model's name. */
export function readLinked(model: OpenFile, uri: string, kind: string, options: LinkOptions): Promise<Uint8Array> {
  const what = `its ${kind} ${labelOf(uri)}`;
  return readBeside(model, async (place) => {
    const url = await locate(uri, what, place, options.bufferFolder);
    options.onBuffer?.(url);
    const bytes = await readUrl(url, what, options);
    const standIn = describeStandIn(bytes);
    if (standIn) throw badModel(`${what} ${standIn}`);
    return bytes;
  });
}

/** A model may come from anyone, so it can name only files in the allowed folder. */
async function locate(uri: string, what: string, model: URL | undefined, allowed: URL | undefined): Promise<URL> {
  const base = (model && parseUrl(".", model)) ?? allowed;
  if (!base) throw badModel(`${what} is a separate file. Load the model by its path or URL, or give bufferFolder.`);
  // Exporters often write a file's name as it is, unescaped.
  const escaped = uri.replace(
    base.protocol === "file:" ? /[#?]|%(?![\da-f]{2})/gi : /#|%(?![\da-f]{2})/gi,
    encodeURIComponent,
  );
  const url = parseUrl(escaped, base);
  if (url && ((await isInside(url, base)) || (allowed && (await isInside(url, allowed))))) return url;
  throw badModel(`${what} is outside the model's folder. Move it there, or allow its folder with bufferFolder.`);
}
