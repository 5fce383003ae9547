import { describeCause } from "../../../base/errors.ts";
import { isKick, JoinErrorCode } from "../close-codes.ts";

const REFUSALS: number[] = [JoinErrorCode.noSuchType, JoinErrorCode.authFailed, JoinErrorCode.applicationError];
/** Statuses from 400 to 499 that a proxy gives while it is busy, or has no server behind it. */
const PASSING_STATUSES = [404, 408, 425, 429];
/** How Colyseus and ioredis word their own troubles, which share a code with what a room throws. */
const INFRASTRUCTURE = /timed out|timeout|shutting down|no processId|already full|max retries|connection is closed/i;
/** An unclear failure that comes this many times in a row is taken to be meant. */
const MOST_REPEATS = 4;

/** Tells a join that the room denied from one that failed by accident. */
export class JoinFailures {
  #lastMessage = "";
  #repeats = 0;

  /** Counts one failed join, and says whether another would be denied too. */
  isRefusal(cause: unknown): boolean {
    const message = describeCause(cause);
    this.#repeats = message === this.#lastMessage ? this.#repeats + 1 : 1;
    this.#lastMessage = message;
    const code = (cause as { code?: unknown } | undefined)?.code;
    if (typeof code !== "number") return false;
    // A static `onAuth` that throws a plain Error looks just like an `onCreate` that failed.
    if (code === JoinErrorCode.unhandled) return this.#repeats >= MOST_REPEATS && !INFRASTRUCTURE.test(message);
    if (code >= 400 && code < 500) return !PASSING_STATUSES.includes(code);
    // A socket that is closed during `onJoin` gives its close code.
    return REFUSALS.includes(code) || isKick(code);
  }

  /** A join has succeeded. */
  reset(): void {
    this.#repeats = 0;
  }
}
