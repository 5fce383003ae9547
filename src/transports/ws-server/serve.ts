import type { Server as HttpServer } from "node:http";
import { Server as TlsServer } from "node:tls";
import type { Authority } from "../../authority/authority.ts";
import { PlayheadError } from "../../base/errors.ts";
import { anAuthority } from "../options.ts";
import { Reporter } from "../reporter.ts";
import { Gateway } from "./gateway.ts";
import { resolveSettings } from "./settings.ts";
import { exitOnSignal } from "./signals.ts";
import { standAlone } from "./stand-alone.ts";
import type { ServeOptions, Server } from "./types.ts";
import { refuseUpgrade, routeUpgrades } from "./upgrades.ts";

/**
 * Serves an authority over WebSockets and ticks it, on a port of its own or on your HTTP server.
 *
 * @example
 * const server = await serve(authority, {
 *   port: 8080,
 *   onJoin: ({ client }) => authority.host(client) ?? authority.spawn(client, { owner: client }),
 * });
 */
export async function serve(authority: Authority, options: ServeOptions): Promise<Server> {
  anAuthority(authority, "The first argument of serve");
  const settings = resolveSettings(options);
  const log = settings.log === true ? (await import("pino")).pino({ name: "playhead" }) : settings.log || undefined;
  const reporter = new Reporter(log, settings.onError);
  let closing: Promise<void> | undefined;

  const http = settings.server ?? (await standAlone(authority, settings, reporter, () => closing !== undefined));
  const gateway = new Gateway(authority, settings, reporter);
  const unroute = routeUpgrades(http, settings.path, (request, socket, head) => {
    if (closing) refuseUpgrade(socket, 503);
    else gateway.upgrade(request, socket, head);
  });
  const tick = () => reporter.guard("authority.update", () => authority.update());
  const ticker = settings.tickRate > 0 ? setInterval(tick, 1000 / settings.tickRate) : undefined;
  const stopWatching = gateway.watchLines();
  const stopLogging = log && authority.on("error", ({ code, message }) => log.warn({ code }, message));
  const ignoreSignals = settings.exitOnSignal ? exitOnSignal(close) : undefined;
  let url = urlOf(http, settings.path);
  log?.info({ url, path: settings.path, tickRate: settings.tickRate }, "serving");

  async function shutDown(): Promise<void> {
    log?.info({ peers: gateway.peers.size }, "stopping");
    clearInterval(ticker);
    gateway.dropWaiting();
    try {
      await settings.beforeClose?.();
    } catch (cause) {
      reporter.failed("beforeClose", cause);
      throw cause;
    } finally {
      stopWatching();
      await gateway.dropAll();
      unroute();
      if (!settings.server) await new Promise((closed) => http.close(closed).closeAllConnections());
      stopLogging?.();
      ignoreSignals?.();
      log?.info({}, "stopped");
    }
  }

  function close(): Promise<void> {
    // Deferred, so that a callback that runs during the shutdown finds it already begun.
    closing ??= Promise.resolve().then(shutDown);
    return closing;
  }

  return {
    get url() {
      url = urlOf(http, settings.path) ?? url;
      if (url) return url;
      throw new PlayheadError("not-listening", "The HTTP server has no port yet. Read url once it is listening.");
    },
    peers: gateway.peers,
    kick: (client, reason = "kicked") => gateway.kick(client, String(reason)),
    close,
  };
}

function urlOf(http: HttpServer, path: string): string | undefined {
  const bound = http.address();
  if (!bound || typeof bound === "string") return undefined;
  const { address, port } = bound;
  const isEverywhere = address === "::" || address === "0.0.0.0";
  const host = isEverywhere ? "127.0.0.1" : address.includes(":") ? `[${address}]` : address;
  return `${http instanceof TlsServer ? "wss" : "ws"}://${host}:${port}${path === "/" ? "" : path}`;
}
