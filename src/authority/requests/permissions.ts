import { quote } from "../../base/errors.ts";
import type { ClipInfo, PlayOptions } from "../../catalog/types.ts";
import { applyNextChange, nextChangeAt } from "../../playback/advance.ts";
import { type Command, checkRoomFor, type PlayCommand, touchedBy } from "../../playback/commands.ts";
import { makeIntent } from "../../playback/intent.ts";
import type { Intent, PlaybackRecord, Records } from "../../playback/record.ts";
import { reduce } from "../../playback/reduce.ts";
import { guardedBeside } from "../../playback/track.ts";
import type { CommandRequest } from "../types.ts";
import type { RequestContext } from "./context.ts";
import { Refusal } from "./refusal.ts";

// What a client may do, whatever `authorize` says. Each check throws its refusal.

type Right = NonNullable<ClipInfo["clientMay"]>[number];

/** Moving a blend changes its pace, and which clip's markers count. */
const RIGHT_FOR: Partial<Record<Command["type"], Right>> = {
  seek: "seek",
  setSpeed: "speed",
  setBlend: "speed",
  pause: "pause",
  resume: "pause",
};

export function checkPlay(
  room: RequestContext,
  records: Records,
  command: PlayCommand,
  options: PlayOptions,
  at: number,
): void {
  const { intent } = command;
  const { pin } = intent;
  const { name, defaults = {} } = pin.info;
  if (intent.locked !== (defaults.locked ?? false)) throw denied("A client cannot lock or unlock a playback");
  checkTouched(room, records, command);
  if (!pin.guarded) return;
  checkHasAuthorize(room, pin.info);
  if (room.catalog.find(name) !== pin)
    throw denied(`${quote(name)} is guarded, so a client plays only its current version`);
  const listed = makeIntent(pin, defaults, intent.run, true);
  if (intent.speed !== listed.speed) checkRight(pin.info, "speed");
  if (command.point?.join() !== (defaults.blend ?? pin.info.points?.[0].at)?.join()) checkRight(pin.info, "speed");
  if (intent.cycles !== listed.cycles) checkRight(pin.info, "loop");
  const listedStart = makeIntent(pin, { ...options, from: defaults.from }, intent.run, true).start;
  if (intent.start.time !== listedStart.time) checkRight(pin.info, "seek");
  checkAlone(beforeStartOf(records, command, at), intent);
}

export function checkAdjustment(
  room: RequestContext,
  records: Records,
  command: Command,
  { intent, pauses, phase }: PlaybackRecord,
): void {
  checkTouched(room, records, command);
  const right = RIGHT_FOR[command.type];
  if (intent.pin.guarded && right) checkRight(intent.pin.info, right);
  const mayMoveAgain = phase === "holding" && (command.type === "seek" || command.type === "setSpeed");
  if (intent.pin.guarded && mayMoveAgain) checkAlone(records, intent);
  if (command.type === "resume" && pauses.some(({ reason, byClient }) => reason === command.reason && !byClient)) {
    const hasOwn = pauses.some(({ reason, byClient }) => reason === command.reason && byClient);
    if (!hasOwn) throw denied(`The pause ${quote(command.reason)} is the authority's`);
  }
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

function checkTouched(room: RequestContext, records: Records, command: Command): void {
  for (const { intent } of touchedBy(records, command)) {
    if (intent.locked) throw denied(`${quote(intent.pin.info.name)} on track ${quote(intent.track)} is locked`);
    if (intent.pin.guarded) checkHasAuthorize(room, intent.pin.info);
  }
  checkRoomFor(records, command, room.limits, true);
}

function checkAlone(records: Records, { pin, track }: Intent): void {
  const other = guardedBeside(records, track)?.intent;
  if (!other) return;
  const rival = `the guarded ${quote(other.pin.info.name)} plays on track ${quote(other.track)}`;
  throw denied(`${quote(pin.info.name)} is guarded, and ${rival}`);
}

function checkHasAuthorize(room: RequestContext, { name }: ClipInfo): void {
  if (!room.authorize)
    throw denied(`${quote(name)} has gameplay or claim markers, so the authority needs an authorize function`);
}

function checkRight({ name, clientMay }: ClipInfo, right: Right): void {
  if (!clientMay?.includes(right))
    throw denied(`${quote(name)} is guarded, and its clientMay does not list "${right}"`);
}

/** The host's records just as the new playback would start, if nothing else is done until then. */
function beforeStartOf(records: Records, command: PlayCommand, at: number): Records {
  const waits = (state: Records) => state.some(({ epoch, phase }) => epoch === command.epoch && phase === "scheduled");
  let state = reduce(records, command, at);
  while (waits(state)) {
    if (nextChangeAt(state) === Infinity) return [];
    state = applyNextChange(state);
  }
  return state;
}

function denied(detail: string): Refusal {
  return new Refusal("denied", detail);
}
