import { advance } from "../../playback/advance.ts";
import { objectionTo } from "../../playback/client-rules.ts";
import type { Command } from "../../playback/commands.ts";
import { hostTime, NEVER_PAUSED } from "../../playback/host-clock.ts";
import type { Records } from "../../playback/record.ts";
import { NONE } from "../../playback/record.ts";
import { reduce } from "../../playback/reduce.ts";
import { lastChangeOn, recordOf } from "../../playback/track.ts";
import type { Odometer } from "../../playback/travel.ts";
import { travelUntil, UNTRAVELLED } from "../../playback/travel.ts";
import type { HostSnapshot } from "../hosts/host-snapshot.ts";
import type { RemoteRun } from "../link/remote-run.ts";
import type { PendingRequest } from "./pending-request.ts";

/** A host's records, and how far it had travelled by their last change. */
export interface HostState {
  readonly records: Records;
  readonly odometer: Odometer;
}

/** The authority's state with the unanswered commands on top. A refusal only drops its command, and undoes nothing. */
export function overlay(
  snapshot: HostSnapshot | undefined,
  pending: readonly PendingRequest[],
  run: RemoteRun | undefined,
): HostState {
  let { records, odometer } = snapshot ?? { records: NONE, odometer: UNTRAVELLED };
  for (const request of pending) {
    const command = request.command(records);
    if (!command) continue;
    const givenAt = hostTime(snapshot?.clock ?? NEVER_PAUSED, request.timeOn(run) - request.viewLag);
    const at = startOf(command, records, givenAt);
    odometer = travelUntil(odometer, records, at);
    records = predict(records, command, at, snapshot, run);
  }
  return { records, odometer };
}

/** As the authority will run it: no earlier than the track's last change, and not at all if it is sure to be refused. */
export function predict(
  before: Records,
  command: Command,
  givenAt: number,
  snapshot: HostSnapshot | undefined,
  run: RemoteRun | undefined,
): Records {
  const at = startOf(command, before, givenAt);
  const records = advance(before, at);
  // A replica cannot know whether the authority has an `authorize`, nor what that will say.
  const isRefused =
    snapshot?.isOwned === false ||
    (run && objectionTo(command, records, at, { catalog: run.catalog, hasAuthorize: true }));
  return isRefused ? records : reduce(records, command, at);
}

function startOf(command: Command, records: Records, givenAt: number): number {
  const intent = "intent" in command ? command.intent : recordOf(records, command.epoch)?.intent;
  return intent ? Math.max(givenAt, lastChangeOn(records, intent.track)) : givenAt;
}
