import { resolveReading } from "../files/reading.ts";
import { decodeEscapes, openFile } from "../files/source.ts";
import { parseContainer } from "../gltf/container.ts";
import { linkedUris, readLinked } from "../gltf/linked-files.ts";

/**
 * Reads a model for a page. The result gives the file itself for "", and one of its buffers or textures for that one's
 * uri, escaped or not. Nothing else of its folder can be had, and nothing outside it.
 */
export async function servedModel(place: string): Promise<(path: string) => Promise<Uint8Array | undefined>> {
  const reading = resolveReading({});
  const model = await openFile(place, "model", reading);
  const uris = linkedUris(parseContainer(model.bytes, model.label).root);
  // A browser tidies "./" and escapes out of a uri before it asks for it.
  const asRequested = (uri: string) => decodeEscapes(new URL(`./${uri}`, "http://model/").pathname);
  const byRequest = new Map([...uris.keys()].map((uri) => [asRequested(uri), uri]));
  return async (path) => {
    if (path === "") return model.bytes;
    const uri = uris.has(decodeEscapes(path)) ? decodeEscapes(path) : byRequest.get(asRequested(path));
    // A file that is missing, or outside the folder, is one that the page does without.
    return uri === undefined ? undefined : readLinked(model, uri, "file", reading).catch(() => undefined);
  };
}
