import { assert } from "../base/assert.ts";
import type { Command } from "./commands.ts";
import { traitsOf } from "./commands.ts";
import { Draft } from "./draft.ts";
import type { Records } from "./record.ts";

/**
 * The one way in which a command changes playbacks: on the authority, on local hosts and in prediction.
 * `records` must have been advanced to `at`. A command that does nothing returns the same array.
 */
export function reduce(records: Records, command: Command, at: number): Records {
  assert(Number.isFinite(at), "a command has an instant");
  const draft = new Draft(records, at);
  traitsOf(command).apply(draft, command);
  return draft.isChanged ? draft.records : records;
}
