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

export function askAuthorize({ authorize, events }: RequestContext, request: CommandRequest): void {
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
  const detail = (verdict as { deny?: unknown } | undefined)?.deny;
  if (verdict !== true) throw new Refusal("denied", typeof detail === "string" ? detail : undefined);
}
