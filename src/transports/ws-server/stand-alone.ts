import { createServer, type Server as HttpServer, type ServerResponse } from "node:http";
import { Registry } from "prom-client";
import type { Authority } from "../../authority/authority.ts";
import type { Reporter } from "../reporter.ts";
import { CHECKS_PER_TIMEOUT } from "../ws/framing.ts";
import { listen } from "./listen.ts";
import { registerMetrics } from "./metrics.ts";
import type { Settings } from "./settings.ts";
import { pathOf } from "./upgrades.ts";

/** Leaves room for probes and pages when every WebSocket is taken. */
const SPARE_CONNECTIONS = 1024;

/** Node's default, in seconds. */
const LONGEST_WAIT_FOR_HEADERS = 60;

/** The HTTP server of `serve({ port })`, listening. */
export async function standAlone(
  authority: Authority,
  settings: Settings,
  reporter: Reporter,
  isClosing: () => boolean,
): Promise<HttpServer> {
  const registry = new Registry();
  registerMetrics(authority, registry);
  // A socket that sends no request is given up like one that says no hello.
  const headersTimeout = Math.ceil(Math.min(settings.timeout, LONGEST_WAIT_FOR_HEADERS) * 1000);
  const patience = { headersTimeout, connectionsCheckingInterval: Math.ceil(headersTimeout / CHECKS_PER_TIMEOUT) };
  const server = createServer(patience, (request, response) => {
    const path = pathOf(request.url);
    const route = async () => {
      if (path === "/health") answer(response, isClosing() ? 503 : 200, isClosing() ? "stopping\n" : "ok\n");
      else if (path === "/metrics" && settings.metrics)
        answer(response, 200, await registry.metrics(), registry.contentType);
      else if (settings.onRequest) await settings.onRequest(request, response);
      else answer(response, 404, "This is a Playhead server. Connect to it with playhead/ws.\n");
    };
    reporter.guard("onRequest", route, () => (response.headersSent ? response.destroy() : answer(response, 500, "")));
  });
  server.maxConnections = settings.maxConnections + SPARE_CONNECTIONS;
  await listen(server, settings.host, settings.port ?? 0);
  // Running out of file descriptors is reported here, and passes.
  return server.on("error", (cause) => reporter.failed("Accepting a connection", cause));
}

function answer(response: ServerResponse, status: number, body: string, type = "text/plain; charset=utf-8"): void {
  response.writeHead(status, { "content-type": type, "cache-control": "no-store" }).end(body);
}
