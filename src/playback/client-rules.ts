import { quote } from "../base/errors.ts";
import type { Catalog } from "../catalog/catalog.ts";
import { PLAY_OPTIONS } from "../catalog/options.ts";
import type { Pin } from "../catalog/pin.ts";
import type { ClipInfo, PlayOptions, Right } from "../catalog/types.ts";
import { applyNextChange, nextChangeAt } from "./advance.ts";
import type { Command, PlayCommand } from "./commands.ts";
import { touchedBy, traitsOf } from "./commands.ts";
import { makeIntent } from "./intent.ts";
import type { Intent, PlaybackRecord, Records } from "./record.ts";
import { NONE } from "./record.ts";
import { reduce } from "./reduce.ts";
import { guardedBeside, recordOf } from "./track.ts";

// What a client may do, whatever `authorize` says. The authority enforces it, and an owner predicts by it.

/** What the rules need to know besides the host's records. */
export interface RuleContext {
  readonly catalog: Catalog;
  /** Whether the authority has an `authorize` function. */
  readonly hasAuthorize: boolean;
}

/** Why a client may not give the command at `at`, or undefined. `records` must have been advanced to then. */
export function objectionTo(command: Command, records: Records, at: number, context: RuleContext): string | undefined {
  for (const { intent } of touchedBy(records, command)) {
    if (intent.locked) return `${quote(intent.pin.info.name)} on track ${quote(intent.track)} is locked`;
    if (intent.pin.guarded && !context.hasAuthorize) return needsAuthorize(intent.pin.info);
  }
  if ("intent" in command) return objectionToPlay(command, records, at, context);
  const record = recordOf(records, command.epoch);
  if (!record) return undefined;
  if (command.type === "resume" && isAuthoritysPause(record, command.reason)) {
    return `The pause ${quote(command.reason)} is the authority's`;
  }
  if (!record.intent.pin.guarded) {
    const speed = "speed" in command ? command.speed : 0;
    return objectionToTravel(record.intent.pin, speed, traitsOf(command).right === "seek", context);
  }
  const movesAgain =
    record.phase === "holding" && recordOf(reduce(records, command, at), record.epoch)?.phase === "playing";
  return (
    lackOf(traitsOf(command).right, record.intent.pin.info) ??
    (movesAgain ? rivalOf(record.intent, records) : undefined)
  );
}

export function isAuthoritysPause({ pauses }: PlaybackRecord, reason: string): boolean {
  const named = pauses.filter((pause) => pause.reason === reason);
  return named.length > 0 && !named.some(({ byClient }) => byClient);
}

function objectionToPlay(command: PlayCommand, records: Records, at: number, context: RuleContext): string | undefined {
  const { intent } = command;
  const { pin } = intent;
  if (intent.locked !== (pin.info.defaults?.locked ?? false)) return "A client cannot lock or unlock a playback";
  if (!pin.guarded) return objectionToTravel(pin, intent.speed, changesMotion(command, "from"), context);
  if (!context.hasAuthorize) return needsAuthorize(pin.info);
  if (context.catalog.find(pin.info.name) !== pin) {
    return `${quote(pin.info.name)} is guarded, so a client plays only its current version`;
  }
  for (const [option, { right }] of Object.entries(PLAY_OPTIONS)) {
    const lack = lackOf(right, pin.info);
    if (lack && changesMotion(command, option as keyof PlayOptions)) return lack;
  }
  return rivalOf(intent, atStartOf(command, records, at));
}

/** Without `authorize` nobody else would keep a client from gaining ground. */
function objectionToTravel(pin: Pin, speed: number, seeks: boolean, { hasAuthorize }: RuleContext): string | undefined {
  if (!pin.hasTravel || hasAuthorize) return undefined;
  const hurries = Math.abs(speed) > Math.abs(pin.info.defaults?.speed ?? 1);
  return (
    lackOf(hurries ? "speed" : undefined, pin.info, "travels") ??
    lackOf(seeks ? "seek" : undefined, pin.info, "travels")
  );
}

/** Whether the playback would move otherwise had the caller left that option to the catalog. */
function changesMotion({ intent: { pin }, given }: PlayCommand, option: keyof PlayOptions): boolean {
  if (!(option in given)) return false;
  const { defaults } = pin.info;
  const motionOf = (options: PlayOptions) => {
    const { speed, cycles, start, pingPong } = makeIntent(pin, options, 0, true);
    return [speed, cycles, start.time, pingPong, options.blend ?? pin.info.points?.[0].at].join();
  };
  const options = { ...defaults, ...given };
  return motionOf(options) !== motionOf({ ...options, [option]: (defaults as PlayOptions | undefined)?.[option] });
}

function lackOf(right: Right | undefined, { name, clientMay }: ClipInfo, why = "is guarded"): string | undefined {
  if (!right || clientMay?.includes(right)) return undefined;
  return `${quote(name)} ${why}, and its clientMay does not list "${right}"`;
}

function rivalOf(intent: Intent, records: Records): string | undefined {
  const rival = guardedBeside(records, intent)?.intent;
  if (!rival) return undefined;
  const other = `the guarded ${quote(rival.pin.info.name)} plays on track ${quote(rival.track)}`;
  return `${quote(intent.pin.info.name)} is guarded, and ${other}`;
}

function needsAuthorize({ name }: ClipInfo): string {
  return `${quote(name)} has gameplay or claim markers, so the authority needs an authorize function`;
}

/** The host's records just as the new playback would start, if nothing else is done until then. */
function atStartOf(command: PlayCommand, records: Records, at: number): Records {
  let state = reduce(records, command, at);
  while (recordOf(state, command.epoch)?.phase === "scheduled") {
    if (nextChangeAt(state) === Infinity) return NONE;
    state = applyNextChange(state);
  }
  return state;
}
