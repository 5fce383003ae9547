import { checkNonNegative } from "../../base/checks.ts";
import { describeCause, PlayheadError } from "../../base/errors.ts";
import type { Replica } from "../../replica/replica.ts";
import { backoff } from "../backoff.ts";
import { aReplica, callback, checkOptions, seconds } from "../options.ts";
import { KEY_PREFIX, SUBPROTOCOL } from "./framing.ts";
import { checkKey, keyOf } from "./key.ts";
import { Line } from "./line.ts";
import { platformSocket, socketUrl } from "./socket.ts";
import type { Connection, ConnectOptions } from "./types.ts";

/** Another attempt would end the same way, or take the id back from whoever has it now. */
const FINAL_CODES = ["replaced", "refused", "closed"];
/** One bad packet may be an accident. This many in a row mean that the two ends differ in version. */
const MAX_PROTOCOL_ERRORS = 3;
/** Only a line that lasts this long resets the backoff, so a server that accepts and then drops is not hammered. */
const STABLE_MS = 5000;

/**
 * Connects a replica to a `playhead/ws-server`, in a browser or in Node, and reconnects under the same id until closed.
 * `url` may be a function, which is asked before each attempt: the place for a fresh token.
 *
 * @example
 * const connection = connect(replica, "ws://127.0.0.1:8080");
 * const hero = replica.host(await connection.ready);
 */
export function connect<Content>(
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
  const { key = keyOf(replica), connectTimeout = 10, createSocket = platformSocket() } = options;

  let state: Connection["state"] = "connecting";
  let id: string | undefined;
  let line: Line | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let generation = 0;
  let failures = 0;
  let protocolErrors = 0;
  let settle: { resolve(id: string): void; reject(error: PlayheadError): void };
  const ready = new Promise<string>((resolve, reject) => {
    settle = { resolve, reject };
  });
  ready.catch(() => {});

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
        link: (channel) => replica.connect(channel),
        opened,
        ended,
      });
    } catch (cause) {
      giveUp(`Could not start to connect: ${describeCause(cause)}`, cause);
    }
  }

  function opened(client: string): void {
    clearTimeout(timer);
    timer = setTimeout(() => {
      failures = protocolErrors = 0;
    }, STABLE_MS);
    state = "open";
    id = client;
    settle.resolve(client);
    options.onOpen?.(client);
  }

  function ended(error: PlayheadError): void {
    if (error.code === "protocol") protocolErrors++;
    const willRetry = !FINAL_CODES.includes(error.code) && protocolErrors < MAX_PROTOCOL_ERRORS;
    abandon(willRetry ? "connecting" : "closed");
    if (willRetry) timer = setTimeout(attempt, backoff(failures++, options) * 1000);
    else settle.reject(error);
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
    ready,
    reconnect(delay = 0) {
      checkNonNegative(delay, "delay");
      abandon("connecting");
      failures = protocolErrors = 0;
      timer = setTimeout(attempt, delay * 1000);
    },
    close() {
      abandon("closed");
      settle.reject(new PlayheadError("closed", "The connection was closed before the server accepted it."));
    },
  };
}
