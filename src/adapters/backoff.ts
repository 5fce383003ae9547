/** How long to wait between attempts, in seconds. */
export interface RetryOptions {
  /** The longest wait before the first new attempt. It doubles with each failure. Default 0.25. */
  minDelay?: number;
  /** Where the doubling stops. Default 5. */
  maxDelay?: number;
}

/** Seconds to wait after this many failures in a row. Jitter keeps a crowd from coming back all at once. */
export function backoff(failures: number, { minDelay = 0.25, maxDelay = 5 }: RetryOptions): number {
  return Math.min(maxDelay, minDelay * 2 ** failures) * (0.5 + Math.random() / 2);
}
