import type { IncomingMessage } from "node:http";
import { badArgument } from "../../base/checks.ts";
import type { ServeOptions } from "./types.ts";

const LOOPBACK_NAME = /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\])$/;
const LOOPBACK_ADDRESS = /^(::1$|(::ffff:)?127\.)/;

export function checkOrigins(origins: unknown): void {
  if (origins === "*" || typeof origins === "function") return;
  if (!Array.isArray(origins)) throw badArgument("origins", 'an array, "*" or a function', origins);
  for (const origin of origins) {
    if (typeof origin !== "string" || !/^[a-z][\w+.-]*:\/\/[^/*?#]+\/?$/i.test(origin) || !URL.canParse(origin)) {
      throw badArgument("Each of origins", 'a scheme and a host, like "https://game.example"', origin);
    }
  }
}

/** Browsers let any page open a WebSocket to any server, with the user's cookies. Other programs send no origin. */
export function isOriginAllowed(request: IncomingMessage, origins: ServeOptions["origins"]): boolean {
  const { origin, host } = request.headers;
  if (origin === undefined || origins === "*") return true;
  if (typeof origins === "function") return origins(origin) === true;
  if (!URL.canParse(origin)) return false;
  const page = new URL(origin);
  if (origins) return origins.map((text) => new URL(text)).some((url) => isSameOrigin(url, page));
  if (LOOPBACK_NAME.test(page.hostname)) return true;
  // On loopback a matching name proves nothing: any site can point its own name at 127.0.0.1.
  if (LOOPBACK_ADDRESS.test(request.socket.localAddress ?? "")) return false;
  return page.hostname === host?.toLowerCase().replace(/:\d+$/, "");
}

/** `URL.origin` is "null" for the schemes that app shells use. */
function isSameOrigin(a: URL, b: URL): boolean {
  return a.protocol === b.protocol && a.host === b.host;
}
