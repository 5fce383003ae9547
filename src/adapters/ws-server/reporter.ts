import { describeCause, PlayheadError } from "../../base/errors.ts";
import type { Logger, ServeOptions } from "./types.ts";

/** Where a server's news goes. It is silent unless asked, except that a callback that throws is never hidden. */
export class Reporter {
  readonly log: Logger | undefined;
  readonly #onError: ServeOptions["onError"];
  readonly #warned = new Set<string>();

  static async create({ log, onError }: ServeOptions): Promise<Reporter> {
    return new Reporter(log === true ? (await import("pino")).pino({ name: "playhead" }) : log || undefined, onError);
  }

  private constructor(log: Logger | undefined, onError: ServeOptions["onError"]) {
    this.log = log;
    this.#onError = onError;
  }

  /** Runs a user's callback. If it throws or rejects, reports that and calls `onFailure`. */
  guard(name: string, run: () => unknown, onFailure?: () => void): void {
    const fail = (cause: unknown) => {
      this.failed(name, cause);
      onFailure?.();
    };
    try {
      const result = run();
      if (result instanceof Promise) result.catch(fail);
    } catch (cause) {
      fail(cause);
    }
  }

  failed(name: string, cause: unknown): void {
    const error = new PlayheadError("callback-failed", `${name} failed: ${describeCause(cause)}`, { cause });
    this.log?.error({ code: error.code, err: cause }, error.message);
    if (this.#onError && name !== "onError") this.guard("onError", () => this.#onError?.(error));
    else if (!this.log && !this.#warned.has(name)) {
      this.#warned.add(name);
      process.emitWarning(error);
    }
  }
}
