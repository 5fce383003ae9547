import { type Server as HttpServer, type IncomingMessage, STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";
import { PlayheadError, quote } from "../../base/errors.ts";

type UpgradeHandler = (request: IncomingMessage, socket: Duplex, head: Buffer) => void;

/** One listener for each HTTP server, so that it can tell when a path is nobody's. */
const routers = new WeakMap<HttpServer, { routes: Map<string, UpgradeHandler>; listener: UpgradeHandler }>();

/** The request's path, with no query and no slash at its end. */
export function pathOf(url = ""): string {
  return url.split("?", 1)[0].replace(/\/$/, "");
}

/** Sends the upgrades for one path to `handler`. Returns the function that undoes it. */
export function routeUpgrades(server: HttpServer, path: string, handler: UpgradeHandler): () => void {
  const { routes, listener } = routers.get(server) ?? addRouter(server);
  if (routes.has(pathOf(path))) {
    throw new PlayheadError("path-in-use", `An authority is already served at ${quote(path)}. Give each its own path.`);
  }
  routes.set(pathOf(path), handler);
  return () => {
    routes.delete(pathOf(path));
    if (routes.size > 0) return;
    server.off("upgrade", listener);
    routers.delete(server);
  };
}

export function refuseUpgrade(socket: Duplex, status: number): void {
  socket.on("error", () => socket.destroy());
  const response = `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\nContent-Length: 0\r\n\r\n`;
  socket.end(response, () => socket.destroy());
}

function addRouter(server: HttpServer) {
  const routes = new Map<string, UpgradeHandler>();
  const listener: UpgradeHandler = (request, socket, head) => {
    const handler = routes.get(pathOf(request.url));
    if (handler) handler(request, socket, head);
    else if (server.listenerCount("upgrade") === 1) refuseUpgrade(socket, 404);
  };
  server.on("upgrade", listener);
  routers.set(server, { routes, listener });
  return { routes, listener };
}
