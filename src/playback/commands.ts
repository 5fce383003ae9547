import { quote } from "../base/errors.ts";
import { type Limits, overLimit } from "../base/limits.ts";
import { checkName } from "../base/names.ts";
import { checkPlayOptions } from "../catalog/options.ts";
import type { Pin } from "../catalog/pin.ts";
import type { PlayOptions } from "../catalog/types.ts";
import { checkBlendPoint, checkCrossings, makeIntent } from "./intent.ts";
import { type Intent, isActive, isLive, type PlaybackRecord, type Records } from "./record.ts";
import { chainFrom, lastOn, recordOf } from "./track.ts";

export interface PlayCommand {
  readonly type: "play" | "queue";
  readonly epoch: number;
  readonly intent: Intent;
  readonly delay: number;
  /** Only for a blend space. */
  readonly point: readonly number[] | undefined;
}

/** A command on a playback that exists. */
export type Adjustment =
  | { readonly type: "seek"; readonly time: number }
  | { readonly type: "setSpeed"; readonly speed: number }
  | { readonly type: "setWeight"; readonly weight: number; readonly fade: number }
  | { readonly type: "setBlend"; readonly at: readonly number[]; readonly fade: number }
  | { readonly type: "pause" | "resume"; readonly reason: string; readonly byClient: boolean }
  | { readonly type: "stop"; readonly fade: number | undefined };

export type Command = PlayCommand | (Adjustment & { readonly epoch: number });

/** A call of `play` or `queue`, checked as far as that can be done without the catalog. */
export interface PlayCall {
  readonly type: "play" | "queue";
  readonly clip: string;
  readonly options: PlayOptions;
}

export function checkPlayCall(
  type: PlayCall["type"],
  clip: unknown,
  given: unknown,
  limits: Readonly<Limits>,
): PlayCall {
  const without = type === "queue" ? ["delay", "restart"] : [];
  const options = checkPlayOptions(given ?? {}, `${type}: options`, limits, without);
  return { type, clip: checkName(clip, "a clip's name", limits), options };
}

export function playCommand(
  call: PlayCall,
  pin: Pin,
  maker: { run: number; epoch: number; byClient: boolean },
  limits: Readonly<Limits>,
): PlayCommand {
  const options = { ...pin.info.defaults, ...call.options };
  const intent = makeIntent(pin, options, maker.run, maker.byClient);
  const point = options.blend ?? pin.info.points?.[0].at;
  if (point) checkBlendPoint(pin, point);
  checkCrossings(intent, intent.speed, limits);
  return { type: call.type, epoch: maker.epoch, intent, delay: options.delay ?? 0, point };
}

/** The playback that `restart: false` returns. */
export function alreadyPlaying(records: Records, call: PlayCall, command: PlayCommand): PlaybackRecord | undefined {
  if (call.options.restart !== false) return undefined;
  return records.find((record) => {
    const { name, version } = record.intent.pin.info;
    const isSame = name === call.clip && version === (call.options.version ?? version);
    return isSame && record.intent.track === command.intent.track && (command.delay > 0 ? isLive : isActive)(record);
  });
}

/** Throws when the command would take the host over a limit. `asClient` applies a client's lower ones too. */
export function checkRoomFor(records: Records, command: Command, limits: Readonly<Limits>, asClient = false): void {
  if ("intent" in command) {
    const { track } = command.intent;
    if (records.length < Math.min(limits.clientTracksPerHost, limits.tracksPerHost, limits.scheduledPerTrack)) return;
    const tracks = new Set(records.filter(({ phase }) => phase !== "done").map(({ intent }) => intent.track));
    for (const limit of asClient ? (["clientTracksPerHost", "tracksPerHost"] as const) : (["tracksPerHost"] as const)) {
      if (!tracks.has(track) && tracks.size >= limits[limit]) {
        throw overLimit(`With ${quote(track)}, the count of tracks on the host`, limits, limit);
      }
    }
    const waits = command.delay > 0 || (command.type === "queue" && lastOn(records, track));
    // A client must not be able to use up the authority's room.
    const waiting = records.filter(
      ({ phase, intent }) =>
        phase === "scheduled" && intent.track === track && (command.intent.byClient || !intent.byClient),
    );
    if (waits && waiting.length >= limits.scheduledPerTrack) {
      throw overLimit(`The count of scheduled and queued playbacks on ${quote(track)}`, limits, "scheduledPerTrack");
    }
  } else if (command.type === "pause") {
    const record = recordOf(records, command.epoch);
    if (!record || !isLive(record)) return;
    const others = record.pauses.filter(({ reason }) => reason !== command.reason);
    const what = `With ${quote(command.reason)}, the count of pause reasons`;
    if (new Set(others.map(({ reason }) => reason)).size >= limits.pauseReasons) {
      throw overLimit(what, limits, "pauseReasons");
    }
    if (asClient && others.filter(({ byClient }) => byClient).length >= limits.clientPauseReasons) {
      throw overLimit(what, limits, "clientPauseReasons");
    }
  }
}

/** The playbacks that the command would end, change, hurry or hold up. */
export function touchedBy(records: Records, command: Command): PlaybackRecord[] {
  if (!("intent" in command)) {
    const target = recordOf(records, command.epoch);
    return command.type === "setWeight" ? (target ? [target] : []) : chainFrom(records, target);
  }
  const { track } = command.intent;
  const before = command.type === "queue" ? lastOn(records, track) : undefined;
  if (before) return before.intent.cycles === Infinity || before.intent.hold ? [before] : [];
  return records.filter((record) => isLive(record) && record.intent.track === track);
}
