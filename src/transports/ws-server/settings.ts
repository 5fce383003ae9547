import { checkBoolean } from "../../base/checks.ts";
import { PlayheadError } from "../../base/errors.ts";
import {
  aTickRate,
  callback,
  checkOptions,
  count,
  matching,
  seconds,
  text,
  wholeBetween,
  withMethods,
} from "../options.ts";
import { checkOrigins } from "./origins.ts";
import type { ServeOptions } from "./types.ts";

const DEFAULTS = {
  host: "127.0.0.1",
  metrics: false,
  tickRate: 30,
  maxConnections: 10_000,
  maxConnectionsPerAddress: 256,
  maxPayload: 64 * 1024,
  maxMessagesPerSecond: 1000,
  maxBuffered: 64 * 1024,
  timeout: 10,
};

export type Settings = ServeOptions & typeof DEFAULTS & { path: string };

const aLogger = withMethods("true, false or a logger", "debug", "info", "warn", "error");

export function resolveSettings(options: ServeOptions): Settings {
  checkOptions(options, "serve", {
    port: wholeBetween(0, 65_535),
    host: text,
    onRequest: callback,
    metrics: checkBoolean,
    server: withMethods("an HTTP server (with Express, what app.listen() returns)", "address", "on"),
    path: matching(/^\/[\w\-.~%!$&'()*+,;=:@/]*$/, 'a URL path such as "/playhead"'),
    tickRate: aTickRate,
    origins: checkOrigins,
    identify: callback,
    onJoin: callback,
    onLeave: callback,
    onError: callback,
    beforeClose: callback,
    maxConnections: count,
    maxConnectionsPerAddress: count,
    maxPayload: count,
    maxMessagesPerSecond: count,
    maxBuffered: count,
    timeout: seconds,
    log: (value, what) => typeof value === "boolean" || aLogger(value, what),
    exitOnSignal: checkBoolean,
  });
  const given: ServeOptions = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
  if (!given.server && given.port === undefined) {
    throw new PlayheadError("bad-argument", "serve needs a port (0 picks a free one), or a server to attach to");
  }
  const standAloneOnly = ["port", "host", "onRequest", "metrics"].find((key) => key in given);
  if (given.server && standAloneOnly) {
    throw new PlayheadError("bad-argument", `${standAloneOnly} is for a stand-alone server. Leave out it or server.`);
  }
  return { ...DEFAULTS, path: given.server ? "/playhead" : "/", ...given };
}
