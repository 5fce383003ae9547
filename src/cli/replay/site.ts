import { spawn } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { extname } from "node:path";
import { describeCause, quote } from "../../base/errors.ts";
import { listen } from "../../transports/ws-server/listen.ts";
import { modelFiles } from "./model-files.ts";
import type { OpenSession } from "./session.ts";

const PAGE = new URL("../../replay/", import.meta.url);
const TYPES: Record<string, string> = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };
/** A model may name textures anywhere on the web, and the page must fetch none of them. */
const POLICY = "default-src 'self' data: blob:; script-src 'self' 'wasm-unsafe-eval'; frame-ancestors 'none'";

/** Serves the page and what it reads, on loopback, until the process ends. Returns its address. */
export async function serveSession(
  { session, bytes, character, clipFile }: OpenSession,
  port: number,
): Promise<string> {
  const page = new Map(readdirSync(PAGE).map((name) => [`/${name}`, readFileSync(new URL(name, PAGE))]));
  const modelFile = character === undefined ? undefined : await modelFiles(character);

  async function route(target: string, response: ServerResponse): Promise<void> {
    const { pathname, searchParams } = new URL(target, "http://localhost");
    const path = pathname === "/" ? "/index.html" : pathname;
    const name = searchParams.get("name") ?? "";
    let body: Uint8Array | string | undefined = page.get(path);
    if (body) return answer(response, 200, body, TYPES[extname(path)]);
    if (path === "/session.json") body = JSON.stringify(session);
    else if (path === "/recording") body = bytes;
    else if (path.startsWith("/model/")) body = await modelFile?.(path.slice("/model/".length));
    // Empty for a clip that no source has: the notices have said so.
    else if (path === "/clip") body = (await clipFile(name, searchParams.get("version") ?? "")) ?? "";
    if (body === undefined) answer(response, 404, `There is no ${quote(path)}`);
    else answer(response, 200, body, "application/octet-stream");
  }

  const server = createServer((request, response) => {
    // Any site can point a name of its own at 127.0.0.1, and would then be allowed to read the answer.
    if (!/^(127\.0\.0\.1|localhost)(:\d+)?$/.test(request.headers.host ?? "")) answer(response, 403, "Use 127.0.0.1");
    else route(request.url ?? "/", response).catch((error) => answer(response, 500, describeCause(error)));
  });
  await listen(server, "127.0.0.1", port);
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
}

function answer(response: ServerResponse, status: number, body: Uint8Array | string, type = "text/plain"): void {
  response.writeHead(status, {
    "content-type": type.startsWith("text/") ? `${type}; charset=utf-8` : type,
    "content-security-policy": POLICY,
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
  });
  response.end(body);
}

/** A failure is no error, since the address has been printed. */
export function openInBrowser(url: string): void {
  const opener = process.platform === "darwin" ? "open" : process.platform === "win32" ? "explorer" : "xdg-open";
  spawn(opener, [url], { stdio: "ignore", detached: true })
    .on("error", () => {})
    .unref();
}
