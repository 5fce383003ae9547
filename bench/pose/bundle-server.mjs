import { once } from "node:events";
import { createServer } from "node:http";
import { build } from "vite";

export const ISOLATED = { "cross-origin-opener-policy": "same-origin", "cross-origin-embedder-policy": "require-corp" };

/**
 * Bundles a script as a user's bundler would, with no settings, and serves it on loopback. `pages` gives the headers
 * of each page that runs it, and `files` any other bytes, by path.
 */
export async function serveBundle(entry, { pages, files = {} }) {
  const options = { write: false, rolldownOptions: { input: entry } };
  const { output } = await build({
    configFile: false,
    logLevel: "error",
    resolve: { dedupe: ["three"] },
    build: options,
  });
  const routes = new Map(Object.entries(files).map(([path, body]) => [path, { body }]));
  for (const { fileName, code } of output) {
    routes.set(`/${fileName}`, { body: code, headers: { "content-type": "text/javascript" } });
  }
  const body = `<!doctype html><title>Playhead</title><script type="module" src="/${output[0].fileName}"></script>`;
  for (const [path, headers] of Object.entries(pages)) {
    routes.set(path, { body, headers: { "content-type": "text/html", ...headers } });
  }
  const server = createServer((request, response) => {
    const route = routes.get(request.url);
    response.writeHead(route ? 200 : 204, route?.headers).end(route?.body);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return { url: `http://127.0.0.1:${server.address().port}`, close: () => server.close().closeAllConnections() };
}
