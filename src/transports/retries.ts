import type { PlayheadError } from "../base/errors.ts";

/** How long to wait between attempts, in seconds. */
export interface RetryOptions {
  /** The longest wait before the first new attempt. It doubles with each failure. Default 0.25. */
  minDelay?: number;
  /** Where the doubling stops. Default 5. */
  maxDelay?: number;
}

/** Another attempt would end the same way, or take the id back from whoever has it now. */
const FINAL_CODES = ["replaced", "refused", "closed", "unsupported"];
/** One bad packet may be an accident. This many in a row mean that the two ends differ in version. */
const MAX_PROTOCOL_ERRORS = 3;
/** Only a line that lasts this long resets the backoff, so a server that accepts and then drops is not hammered. */
const STABLE_MS = 5000;

/** Decides whether, and when, a client tries again. */
export class RetryPolicy {
  /** The first client id. Nobody has to await it. */
  readonly ready: Promise<string>;
  readonly #options: RetryOptions;
  #settle!: { resolve(id: string): void; reject(error: PlayheadError): void };
  #failures = 0;
  #protocolErrors = 0;
  #openSince = Number.POSITIVE_INFINITY;

  constructor(options: RetryOptions) {
    this.#options = options;
    this.ready = new Promise((resolve, reject) => {
      this.#settle = { resolve, reject };
    });
    this.ready.catch(() => {});
  }

  opened(id: string): void {
    this.#openSince = performance.now();
    this.#settle.resolve(id);
  }

  /** Counts the end of a line or an attempt, and says whether another is worth making. */
  allows(error: PlayheadError): boolean {
    if (performance.now() - this.#openSince > STABLE_MS) this.reset();
    this.#openSince = Number.POSITIVE_INFINITY;
    if (error.code === "protocol") this.#protocolErrors++;
    return !FINAL_CODES.includes(error.code) && this.#protocolErrors < MAX_PROTOCOL_ERRORS;
  }

  /** In seconds. Jitter keeps a crowd from coming back all at once. */
  nextDelay(): number {
    const { minDelay = 0.25, maxDelay = 5 } = this.#options;
    return Math.min(maxDelay, minDelay * 2 ** this.#failures++) * (0.5 + Math.random() / 2);
  }

  reset(): void {
    this.#failures = this.#protocolErrors = 0;
    this.#openSince = Number.POSITIVE_INFINITY;
  }

  gaveUp(error: PlayheadError): void {
    this.#settle.reject(error);
  }
}
