import { quote } from "../base/errors.ts";
import type { Limits } from "../base/limits.ts";
import { overLimit } from "../base/limits.ts";
import type { Command, PlayCommand } from "./commands.ts";
import type { PlaybackRecord, Records } from "./record.ts";
import { isLive } from "./record.ts";
import { lastOn, recordOf } from "./track.ts";

/** Throws when the command would take the host over a limit. `asClient` applies a client's lower ones too. */
export function checkCapacity(records: Records, command: Command, limits: Readonly<Limits>, asClient = false): void {
  if ("intent" in command) checkRoomForPlay(records, command, limits, asClient);
  else if (command.type === "pause")
    checkRoomForPause(recordOf(records, command.epoch), command.reason, limits, asClient);
}

function checkRoomForPlay(records: Records, command: PlayCommand, limits: Readonly<Limits>, asClient: boolean): void {
  const { track } = command.intent;
  if (records.length < Math.min(limits.clientTracksPerHost, limits.tracksPerHost, limits.scheduledPerTrack)) return;
  const tracks = new Set(records.filter(({ phase }) => phase !== "done").map(({ intent }) => intent.track));
  for (const limit of asClient ? (["clientTracksPerHost", "tracksPerHost"] as const) : (["tracksPerHost"] as const)) {
    if (!tracks.has(track) && tracks.size >= limits[limit]) {
      throw overLimit(`With ${quote(track)}, the count of tracks on the host`, limits, limit);
    }
  }
  const waits = command.delay > 0 || (command.type === "queue" && lastOn(records, track));
  // A client must not be able to use up the places that the authority needs.
  const waiting = records.filter(
    ({ phase, intent }) =>
      phase === "scheduled" && intent.track === track && (command.intent.byClient || !intent.byClient),
  );
  if (waits && waiting.length >= limits.scheduledPerTrack) {
    throw overLimit(`The count of scheduled and queued playbacks on ${quote(track)}`, limits, "scheduledPerTrack");
  }
}

function checkRoomForPause(
  record: PlaybackRecord | undefined,
  added: string,
  limits: Readonly<Limits>,
  asClient: boolean,
): void {
  if (!record || !isLive(record)) return;
  const others = record.pauses.filter(({ reason }) => reason !== added);
  const what = `With ${quote(added)}, the count of pause reasons`;
  if (new Set(others.map(({ reason }) => reason)).size >= limits.pauseReasons) {
    throw overLimit(what, limits, "pauseReasons");
  }
  if (asClient && others.filter(({ byClient }) => byClient).length >= limits.clientPauseReasons) {
    throw overLimit(what, limits, "clientPauseReasons");
  }
}
