import { advance } from "../playback/advance.ts";
import { type Command, touchedBy } from "../playback/commands.ts";
import { type HostClock, hostTime } from "../playback/host-clock.ts";
import type { Records } from "../playback/record.ts";
import { reduce } from "../playback/reduce.ts";
import { lastChangeOn, recordOf } from "../playback/track.ts";
import type { RemoteRun } from "./link/remote-run.ts";
import type { Pending } from "./pending.ts";

/** The authority's state with the unanswered commands on top. A refusal only drops its command, and undoes nothing. */
export function overlay(
  told: Records,
  pending: readonly Pending[],
  run: RemoteRun | undefined,
  clock: HostClock,
): Records {
  let records = told;
  for (const request of pending) {
    const command = request.command(records);
    if (command) records = predict(records, command, hostTime(clock, request.timeOn(run)));
  }
  return records;
}

/** As the authority will run it: no earlier than the track's last change, and not at all against a lock. */
export function predict(before: Records, command: Command, givenAt: number): Records {
  const intent = "intent" in command ? command.intent : recordOf(before, command.epoch)?.intent;
  if (!intent) return before;
  const at = Math.max(givenAt, lastChangeOn(before, intent.track));
  const records = advance(before, at);
  return touchedBy(records, command).some((record) => record.intent.locked) ? records : reduce(records, command, at);
}
