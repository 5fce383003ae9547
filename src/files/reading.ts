// The bounds on reading one file, and the refusals that go with them.
import { badArgument } from "../base/checks.ts";
import { describeCause, PlayheadError } from "../base/errors.ts";

export interface ReadOptions {
  maxBytes: number;
  stallTimeout: number;
  signal?: AbortSignal;
  /** As for `fetch`. Spelt out, as a server may be compiled without the DOM's types. */
  cache?: "default" | "no-cache" | "reload";
}

export const DEFAULT_MAX_BYTES = 512 * 2 ** 20;

export function resolveReading(given: Partial<ReadOptions>, defaultMaxBytes = DEFAULT_MAX_BYTES): ReadOptions {
  const { maxBytes = defaultMaxBytes, stallTimeout = 20, signal } = given;
  for (const [name, value] of Object.entries({ maxBytes, stallTimeout })) {
    if (typeof value !== "number" || !(value > 0)) throw badArgument(name, "a number above 0", value);
  }
  if (signal !== undefined && typeof signal?.throwIfAborted !== "function")
    throw badArgument("signal", "an AbortSignal", signal);
  return { maxBytes, stallTimeout, signal };
}

export function tooLarge(what: string, { maxBytes }: ReadOptions): PlayheadError {
  const size = maxBytes % 2 ** 20 === 0 ? `${maxBytes / 2 ** 20} MiB` : `${maxBytes} bytes`;
  return new PlayheadError("limit", `${what} is over the limit of ${size} (maxBytes)`);
}

/** Counts bytes that are about to be allocated, and throws once they are over a limit. */
export type Spend = (bytes: number) => void;

/** Adds up what is spent, and refuses `what` once that is over `maxBytes`. */
export function budget(what: string, options: ReadOptions): Spend {
  let spent = 0;
  return (bytes) => {
    spent += bytes;
    if (spent > options.maxBytes) throw tooLarge(what, options);
  };
}

export function unreadable(message: string, cause?: unknown): PlayheadError {
  return new PlayheadError("unreadable-file", message, cause === undefined ? undefined : { cause });
}

/** Node's fetch says only "fetch failed", and keeps the reason in `cause`. */
export function why(error: unknown): string {
  return describeCause((error as Error)?.cause ?? error) || describeCause(error);
}
