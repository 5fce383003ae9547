import type { Limits } from "../base/limits.ts";
import { checkName } from "../base/names.ts";
import { checkPlayOptions } from "../catalog/options.ts";
import type { Pin } from "../catalog/pin.ts";
import { isPlaceholder } from "../catalog/pin.ts";
import type { PlayOptions } from "../catalog/types.ts";
import type { Command, PlayCommand } from "./commands.ts";
import { checkCommand } from "./commands.ts";
import { makeIntent } from "./intent.ts";
import type { PlaybackRecord, Records } from "./record.ts";
import { isActive, isLive } from "./record.ts";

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
  const options = checkPlayOptions(given ?? {}, `${type}: options`, limits, type);
  return { type, clip: checkName(clip, "a clip's name", limits), options };
}

/** The command that a call makes once its clip is known. `maker` gives the parts of the new playback's id. */
export function playCommand(
  call: PlayCall,
  pin: Pin,
  maker: { run: number; epoch: number; byClient: boolean },
  limits: Readonly<Limits>,
): PlayCommand {
  const options = pin.info.defaults ? { ...pin.info.defaults, ...call.options } : call.options;
  const intent = makeIntent(pin, options, maker.run, maker.byClient);
  const point = options.blend ?? pin.info.points?.[0].at;
  const command = {
    type: call.type,
    epoch: maker.epoch,
    intent,
    delay: options.delay ?? 0,
    point,
    target: options.target,
    given: call.options,
  };
  return checkCommand(command, intent, limits);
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

/** A play that was given before the catalog had come, now with its pin. Throws as `play` would have. */
export function withPin(
  command: PlayCommand,
  resolve: (name: string, version?: string) => Pin,
  limits: Readonly<Limits>,
): PlayCommand {
  const { type, epoch, intent, given } = command;
  const call = { type, clip: intent.pin.info.name, options: given };
  return playCommand(
    call,
    resolve(call.clip, given.version),
    { run: intent.run, epoch, byClient: intent.byClient },
    limits,
  );
}

export function awaitsPin(command: Pick<Command, "type"> | PlayCommand): command is PlayCommand {
  return "intent" in command && isPlaceholder(command.intent.pin);
}
