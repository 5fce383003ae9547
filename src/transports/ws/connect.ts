import { checkNonNegative } from "../../base/checks.ts";
import { describeCause, PlayheadError } from "../../base/errors.ts";
import type { Replica } from "../../replica/replica.ts";
import { connectWithTimer } from "../hidden-tab.ts";
import { checkKey, keyOf } from "../key.ts";
import { aReplica, callback, checkOptions, seconds } from "../options.ts";
import { RetryPolicy } from "../retries.ts";
import { KEY_PREFIX, SUBPROTOCOL } from "./framing.ts";
import { Line } from "./line.ts";
import { type SocketClass, socketFactory, socketUrl } from "./socket.ts";
import type { Connection, ConnectOptions } from "./types.ts";

/** `connect`, given the WebSocket class of the platform. */
export function connectWith<Content>(
  Platform: SocketClass | undefined,
  replica: Replica<Content>,
  url: string | URL | (() => string | URL | Promise<string | URL>),
  options: ConnectOptions = {},
): Connection {
  aReplica(replica, "The first argument of connect");
  checkOptions(options, "connect", {
    key: checkKey,
    connectTimeout: seconds,
    minDelay: seconds,
    maxDelay: seconds,
    onOpen: callback,
    onClose: callback,
    intercept: callback,
    createSocket: callback,
  });
  if (typeof url !== "function") socketUrl(url);
  const { key = keyOf(replica), connectTimeout = 10, createSocket = socketFactory(Platform) } = options;

  let state: Connection["state"] = "connecting";
  let id: string | undefined;
  let line: Line | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let generation = 0;
  const retries = new RetryPolicy(options);

  /** Gives up the line, the attempt or the wait. */
  function abandon(next: Connection["state"]): void {
    state = next;
    generation++;
    clearTimeout(timer);
    line?.close();
    line = undefined;
  }

  async function attempt(): Promise<void> {
    const mine = generation;
    const giveUp = (why: string, cause?: unknown) => {
      if (mine === generation) ended(new PlayheadError("connection-failed", why, { cause }));
    };
    timer = setTimeout(() => giveUp(`The server did not answer within ${connectTimeout} s.`), connectTimeout * 1000);
    try {
      const target = socketUrl(await (typeof url === "function" ? url() : url));
      if (mine !== generation) return;
      line = new Line(createSocket(target.href, [SUBPROTOCOL, KEY_PREFIX + key]), {
        // Without the query, which may hold a token.
        address: target.origin + target.pathname,
        intercept: options.intercept,
        link: (channel) => connectWithTimer(replica, channel),
        opened,
        ended,
      });
    } catch (cause) {
      giveUp(`Could not start to connect: ${describeCause(cause)}`, cause);
    }
  }

  function opened(client: string): void {
    clearTimeout(timer);
    state = "open";
    id = client;
    retries.opened(client);
    options.onOpen?.(client);
  }

  function ended(error: PlayheadError): void {
    const willRetry = retries.allows(error);
    abandon(willRetry ? "connecting" : "closed");
    if (willRetry) timer = setTimeout(attempt, retries.nextDelay() * 1000);
    else retries.gaveUp(error);
    options.onClose?.(error, willRetry);
  }

  attempt();
  return {
    get state() {
      return state;
    },
    get id() {
      return id;
    },
    key,
    ready: retries.ready,
    reconnect(delay = 0) {
      checkNonNegative(delay, "delay");
      abandon("connecting");
      retries.reset();
      timer = setTimeout(attempt, delay * 1000);
    },
    close() {
      abandon("closed");
      retries.gaveUp(new PlayheadError("closed", "The connection was closed before the server accepted it."));
    },
  };
}
