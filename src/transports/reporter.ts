import { describeCause, PlayheadError } from "../base/errors.ts";

/** What a server uses of a pino logger. */
export type Logger = Record<"debug" | "info" | "warn" | "error", (fields: object, message: string) => void>;

/** Where a server's news goes. It is silent unless asked, except that a failure is never hidden. */
export class Reporter {
  readonly log: Logger | undefined;
  readonly #onError: ((error: PlayheadError) => void) | undefined;
  readonly #warned = new Set<string>();

  constructor(log: Logger | undefined, onError: ((error: PlayheadError) => void) | undefined) {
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
    this.report(new PlayheadError("callback-failed", `${name} failed: ${describeCause(cause)}`, { cause }), name);
  }

  /** With nobody listening, each `topic` becomes one process warning. */
  report(error: PlayheadError, topic = error.code): void {
    this.log?.error({ code: error.code, err: error.cause }, error.message);
    if (this.#onError && topic !== "onError") this.guard("onError", () => this.#onError?.(error));
    else if (!this.log && !this.#warned.has(topic)) {
      this.#warned.add(topic);
      process.emitWarning(error);
    }
  }
}
