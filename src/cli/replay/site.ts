import { spawn } from "node:child_process";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { listen } from "../../transports/ws-server/listen.ts";
import { servedModel } from "../served-model.ts";
import { siteListener } from "../site.ts";
import type { OpenSession } from "./session.ts";

const PAGE = new URL("../../replay/", import.meta.url);
/** A model may name textures anywhere on the web, and the page must fetch none of them. */
const POLICY = "default-src 'self' data: blob:; script-src 'self' 'wasm-unsafe-eval'; frame-ancestors 'none'";

/** Serves the page and what it reads, on loopback, until the process ends. Returns its address. */
export async function serveSession(
  { session, bytes, character, clipFile }: OpenSession,
  port: number,
): Promise<string> {
  const modelFile = character === undefined ? undefined : await servedModel(character);
  const listener = siteListener(PAGE, { "content-security-policy": POLICY }, async ({ pathname, searchParams }) => {
    if (pathname === "/session.json") return { json: session };
    if (pathname === "/recording") return bytes;
    if (pathname.startsWith("/model/")) return modelFile?.(pathname.slice("/model/".length));
    if (pathname !== "/clip" && pathname !== "/rest") return { file: pathname };
    const clip = await clipFile(searchParams.get("name") ?? "", searchParams.get("version") ?? "");
    // Empty for a clip that no source has: the notices have said so.
    return pathname === "/clip" ? (clip?.bytes ?? new Uint8Array()) : { json: { rest: clip?.rest } };
  });
  const server = createServer(listener);
  await listen(server, "127.0.0.1", port);
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
}

/** A failure is no error, since the address has been printed. */
export function openInBrowser(url: string): void {
  const opener = process.platform === "darwin" ? "open" : process.platform === "win32" ? "explorer" : "xdg-open";
  spawn(opener, [url], { stdio: "ignore", detached: true })
    .on("error", () => {})
    .unref();
}
