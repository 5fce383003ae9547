import { checkCapacity } from "../../playback/capacity.ts";
import { objectionTo } from "../../playback/client-rules.ts";
import type { Command } from "../../playback/commands.ts";
import type { Records } from "../../playback/record.ts";
import type { CommandRequest } from "../types.ts";
import type { RequestContext } from "./context.ts";
import { Refusal } from "./refusal.ts";

/** Throws the refusal of a command that no client may give, whatever `authorize` says. */
export function checkAllowed(room: RequestContext, records: Records, command: Command, at: number): void {
  const objection = objectionTo(command, records, at, {
    catalog: room.catalog,
    hasAuthorize: room.authorize !== undefined,
  });
  if (objection) throw new Refusal("denied", objection);
  checkCapacity(records, command, room.limits, true);
}

/** Throws a denial. Returns the instant to wait for, or undefined when the request is allowed. */
export function askAuthorize({ authorize, events }: RequestContext, request: CommandRequest): number | undefined {
  let verdict: unknown;
  try {
    verdict = authorize?.(request);
    if (verdict instanceof Promise) {
      verdict.catch(() => {});
      throw new Error("it must answer at once, but returned a promise");
    }
  } catch (cause) {
    events.reportThrow("authorize-failed", "authorize", cause);
    verdict = false;
  }
  if (verdict === true) return undefined;
  const { deny, waitUntil } = (verdict ?? {}) as { deny?: unknown; waitUntil?: unknown };
  if (deny === undefined && typeof waitUntil === "number" && !Number.isNaN(waitUntil)) return waitUntil;
  throw new Refusal("denied", typeof deny === "string" ? deny : undefined);
}
