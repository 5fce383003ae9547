// The HTTP side of `playhead replay` and of the demo.
import type { IncomingMessage, RequestListener } from "node:http";
import { fileURLToPath } from "node:url";
import send from "send";
import { describeCause } from "../base/errors.ts";

/** What to answer with: a file in the site's folder, JSON, bytes, or undefined for "not found". */
export type Content = { file: string } | { json: unknown } | Uint8Array | undefined;

/** A request listener that answers what `route` gives, with `headers` on every answer. */
export function siteListener(
  folder: URL,
  headers: Record<string, string>,
  route: (url: URL) => Promise<Content>,
): RequestListener {
  const root = fileURLToPath(folder);
  const allHeaders = Object.entries({ "cache-control": "no-store", "x-content-type-options": "nosniff", ...headers });
  return async (request, response) => {
    for (const [name, value] of allHeaders) response.setHeader(name, value);
    const answer = (status: number, body: Uint8Array | string, type = "text/plain; charset=utf-8") =>
      response.writeHead(status, { "content-type": type }).end(body);
    if (isMisaddressed(request)) return answer(403, "Open the address that was printed.\n");
    try {
      const content = await route(new URL(request.url ?? "/", "http://localhost"));
      if (!content) answer(404, "Not found.\n");
      else if (content instanceof Uint8Array) answer(200, content, "application/octet-stream");
      else if ("json" in content) answer(200, JSON.stringify(content.json), "application/json");
      else send(request, content.file, { root }).pipe(response);
    } catch (error) {
      // The cause may name files of this machine, which are no business of a visitor from another.
      answer(500, isLoopback(request) ? describeCause(error) : "This cannot be served.\n");
    }
  };
}

function isLoopback({ socket }: IncomingMessage): boolean {
  return /^(::1$|(::ffff:)?127\.)/.test(socket.localAddress ?? "");
}

/** Any site can point a name of its own at 127.0.0.1, and would then be able to read the user's files. */
function isMisaddressed(request: IncomingMessage): boolean {
  return isLoopback(request) && !/^((.+\.)?localhost|[\d.]+|\[[\da-f:]+\])(:\d+)?$/i.test(request.headers.host ?? "");
}
