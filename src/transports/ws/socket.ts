import { badArgument } from "../../base/checks.ts";
import { PlayheadError } from "../../base/errors.ts";
import type { Socket } from "./types.ts";

export type SocketClass = new (url: string, protocols: string[]) => Socket;

/** The default `createSocket`. */
export function socketFactory(Platform: SocketClass | undefined): (url: string, protocols: string[]) => Socket {
  if (!Platform) throw new PlayheadError("unsupported", "This platform has no WebSocket. Pass createSocket.");
  return (url, protocols) => new Platform(url, protocols);
}

/** Takes http(s) for ws(s), and in a page a path on the page's own server. */
export function socketUrl(given: unknown): URL {
  const page = globalThis.location?.href;
  const url = (typeof given === "string" || given instanceof URL) && parse(given, page);
  if (!url || !/^(ws|http)s?:$/.test(url.protocol)) {
    throw badArgument("The server's URL", 'like "ws://127.0.0.1:8080"', given);
  }
  url.protocol = url.protocol.replace("http", "ws");
  url.hash = "";
  return url;
}

function parse(url: string | URL, base: string | undefined): URL | undefined {
  try {
    return new URL(url, base);
  } catch {
    return undefined;
  }
}
