import { resolveReading } from "../../files/reading.ts";
import { isInside, labelOf, readUrl, toUrl } from "../../files/source.ts";

const READING = resolveReading({});

/**
 * Reads a model for the page: "" is the file itself, and a relative uri is one of its buffers or textures. Nothing
 * else of its folder can be had, and nothing outside it.
 */
export async function modelFiles(model: string): Promise<(path: string) => Promise<Uint8Array | undefined>> {
  const url = toUrl(model, "The model");
  const bytes = await readUrl(url, labelOf(url), READING);
  const named = new Set(urisIn(bytes).flatMap((uri) => (URL.canParse(uri, url) ? new URL(uri, url).href : [])));
  return async (path) => {
    if (path === "") return bytes;
    const file = new URL(`./${path}`, url);
    if (named.has(file.href) && (await isInside(file, new URL(".", url)))) return readUrl(file, labelOf(file), READING);
    return undefined;
  };
}

/** The model has been read as glTF already, so its JSON is sound. */
function urisIn(bytes: Uint8Array): string[] {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const json = file.toString("latin1", 0, 4) === "glTF" ? file.subarray(20, 20 + file.readUInt32LE(12)) : file;
  const text = new TextDecoder().decode(json);
  const { buffers, images } = JSON.parse(text.slice(0, text.lastIndexOf("}") + 1));
  const uris: unknown[] = [buffers, images].flat().map((entry) => entry?.uri);
  return uris.filter((uri): uri is string => typeof uri === "string" && !uri.startsWith("data:"));
}
