import { PlayheadError } from "../../base/errors.ts";
import type { Outcome, RefusalReason } from "../../wire/types.ts";

const DETAIL_LENGTH = 256;

/** Thrown by the checks of a request, and answered as its outcome. It is no Error, since no stack is wanted. */
export class Refusal {
  readonly reason: RefusalReason;
  readonly detail: string | undefined;

  constructor(reason: RefusalReason, detail?: string) {
    this.reason = reason;
    this.detail = detail;
  }
}

export interface RefusalCounts {
  /** How many requests have been refused, for the metrics. */
  readonly refusals: Partial<Record<RefusalReason, number>>;
}

/** Counts the refusal, and words it for the client. */
export function refuse(room: RefusalCounts, cause: unknown): Outcome {
  const { reason, detail } = cause instanceof Refusal ? cause : asRefusal(cause);
  room.refusals[reason] = (room.refusals[reason] ?? 0) + 1;
  return detail ? { ok: false, reason, detail: detail.slice(0, DETAIL_LENGTH) } : { ok: false, reason };
}

function asRefusal(cause: unknown): Refusal {
  if (!(cause instanceof PlayheadError)) throw cause;
  return new Refusal(cause.code === "unknown-clip" ? "unknown-clip" : "denied", cause.message);
}
