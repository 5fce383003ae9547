// Everything that is served over HTTP is listed beforehand, so no request can name a file of its own choice.
import { readdir, readFile } from "node:fs/promises";
import type { IncomingMessage, RequestListener } from "node:http";
import { extname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { isInside } from "../../../src/files/source.ts";
import type { Setup } from "../messages.ts";
import { MAX_DOWNLOAD_DELAY } from "../rules.ts";
import type { Library } from "./library.ts";

const PAGES = ["/", "/lifecycle", "/arena", "/crowd"];
const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".css": "text/css",
  ".json": "application/json",
  ".wasm": "application/wasm",
};
const HEADERS = {
  "cache-control": "no-store",
  "x-content-type-options": "nosniff",
  // These two give the pages a timer that is fine enough to measure a frame with.
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-embedder-policy": "require-corp",
};

/** Serves the pages in `folder`, the baked clips, and each model as /model/N. */
export async function site(folder: URL, models: string[], library: Library, setup: Setup): Promise<RequestListener> {
  const files = new Map(PAGES.map((path) => [path, new URL("index.html", folder)]));
  files.set("/humanoid-armour.glb", new URL("humanoid-armour.glb", folder));
  for (const name of await readdir(new URL("assets", folder))) {
    files.set(`/assets/${name}`, new URL(`assets/${name}`, folder));
  }
  for (const [i, model] of models.entries()) {
    files.set(`/model/${i}`, pathToFileURL(model));
    for (const [uri, url] of await linkedFiles(pathToFileURL(model))) {
      files.set(`/model/${i}/${encodeURIComponent(uri)}`, url);
    }
  }

  async function find({ pathname, searchParams }: URL): Promise<{ body?: Uint8Array | string; type?: string }> {
    if (pathname === "/setup.json") return { body: JSON.stringify(setup), type: TYPES[".json"] };
    if (pathname.startsWith("/baked/")) {
      const delay = Math.min(Number(searchParams.get("delay")), MAX_DOWNLOAD_DELAY);
      if (delay > 0) await sleep(delay * 1000, undefined, { ref: false });
      return { body: library.files.get(pathname.slice("/baked/".length)) };
    }
    const file = files.get(pathname);
    if (!file) return {};
    const type = pathname.startsWith("/model/") ? undefined : TYPES[extname(file.pathname)];
    return { body: await readFile(file), type };
  }

  return async (request, response) => {
    const answer = (status: number, body: Uint8Array | string, type = "text/plain; charset=utf-8") =>
      response.writeHead(status, { ...HEADERS, "content-type": type }).end(body);
    if (isMisaddressed(request)) return answer(403, "Open the URL that the demo printed.\n");
    try {
      const { body, type = "application/octet-stream" } = await find(new URL(request.url ?? "/", "http://demo"));
      if (body !== undefined) return answer(200, body, type);
    } catch {
      // A file that has gone since the start is as missing as any other.
    }
    answer(404, "Not found.\n");
  };
}

/** Any site can point a name of its own at 127.0.0.1, and would then be able to read the user's model. */
function isMisaddressed({ socket, headers }: IncomingMessage): boolean {
  const isLoopback = /^(::1$|(::ffff:)?127\.)/.test(socket.localAddress ?? "");
  return isLoopback && !/^((.+\.)?localhost|[\d.]+|\[[\da-f:]+\])(:\d+)?$/i.test(headers.host ?? "");
}

/** The buffers and images that a model names, as far as they are in its folder. */
async function linkedFiles(model: URL): Promise<Map<string, URL>> {
  const bytes = await readFile(model);
  const isBinary = bytes.toString("latin1", 0, 4) === "glTF";
  const text = new TextDecoder().decode(isBinary ? bytes.subarray(20, 20 + bytes.readUInt32LE(12)) : bytes);
  const { buffers, images } = JSON.parse(text.slice(0, text.lastIndexOf("}") + 1));
  const found = new Map<string, URL>();
  for (const entry of [buffers, images].flat()) {
    const uri: unknown = entry?.uri;
    if (typeof uri !== "string" || uri.startsWith("data:") || !URL.canParse(uri, model)) continue;
    const url = new URL(uri, model);
    if (await isInside(url, new URL(".", model))) found.set(uri, url);
  }
  return found;
}
