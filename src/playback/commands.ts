import { checkFinite, checkNonNegative } from "../base/checks.ts";
import type { Limits } from "../base/limits.ts";
import { checkName } from "../base/names.ts";
import { checkSpeed } from "../catalog/options.ts";
import type { PlayOptions, Point, Right } from "../catalog/types.ts";
import type { Draft } from "./draft.ts";
import {
  addPause,
  changeSpeed,
  finishLoop,
  liftPause,
  rampBlend,
  rampTarget,
  rampWeight,
  schedule,
  seek,
  stopPlayback,
} from "./effects.ts";
import { checkBlendPoint, checkCrossings, checkTakesTarget } from "./intent.ts";
import type { Intent, PlaybackRecord, Records } from "./record.ts";
import { isEndless, isLive } from "./record.ts";
import { chainFrom, lastOn, recordOf } from "./track.ts";

/** Makes a new playback. */
export interface PlayCommand {
  readonly type: "play" | "queue";
  readonly epoch: number;
  readonly intent: Intent;
  readonly delay: number;
  /** Only for a blend space. */
  readonly point: readonly number[] | undefined;
  /** Only for a control. */
  readonly target: Point | undefined;
  /** The options that the caller gave, without the clip's defaults. */
  readonly given: PlayOptions;
}

/** A command on a playback that exists. */
export type Adjustment =
  | { readonly type: "seek"; readonly time: number }
  | { readonly type: "setSpeed"; readonly speed: number }
  | { readonly type: "setWeight"; readonly weight: number; readonly fade: number }
  | { readonly type: "setBlend"; readonly at: readonly number[]; readonly fade: number }
  | { readonly type: "setTarget"; readonly target: Point; readonly fade: number }
  | { readonly type: "finishLoop" }
  | { readonly type: "pause" | "resume"; readonly reason: string; readonly byClient: boolean }
  | { readonly type: "stop"; readonly fade: number | undefined };

/** With the epoch of the playback that it is for. */
export type Addressed<C> = C & { readonly epoch: number };

export type Command = PlayCommand | Addressed<Adjustment>;

/** All that the core knows of one kind of command. Its bytes are in wire/request-codecs.ts. */
export interface CommandTraits<C> {
  /** Throws at a bad value, whether it comes from a caller or off the wire. `intent` is that of its playback. */
  check(command: C, intent: Intent, limits: Readonly<Limits>): void;
  /** Changes the draft, or leaves it as it is when there is nothing to do. */
  apply(draft: Draft, command: Addressed<C>): void;
  /** What a guarded clip's `clientMay` must list before a client may give it. */
  readonly right: Right | undefined;
  /** It sets a value that the next call overwrites, so the last of several calls can stand for all. */
  readonly merges: boolean;
  /** Replicas ease towards its value, so an authority may send a stream of them less often. */
  readonly isEased: boolean;
  /** It can move the playback's end, and with that the start of what is queued behind it. */
  readonly movesQueue: boolean;
  /** It can keep a playback from reaching its next marker. */
  readonly mayPreventMarker: boolean;
}

type Kinds = PlayCommand | Adjustment;

/** An `apply` for a command that only a scheduled, playing or holding playback takes. */
function ifLive<C>(apply: (draft: Draft, record: PlaybackRecord, command: C) => void): CommandTraits<C>["apply"] {
  return (draft, command) => {
    const record = recordOf(draft.records, command.epoch);
    if (record && isLive(record)) apply(draft, record, command);
  };
}

function checkPlay({ point, target }: PlayCommand, intent: Intent, limits: Readonly<Limits>): void {
  if (point) checkBlendPoint(intent.pin, point);
  if (target) checkTakesTarget(intent.pin);
  checkCrossings(intent, intent.speed, limits);
}

/** Every command. The reducer, the rules for clients, prediction and the authority all read their traits here. */
const COMMANDS: { readonly [Type in Kinds["type"]]: CommandTraits<Kinds & { readonly type: Type }> } = {
  play: {
    check: checkPlay,
    apply: (draft, command) => schedule(draft, command, undefined),
    right: undefined,
    merges: false,
    isEased: false,
    movesQueue: true,
    mayPreventMarker: true,
  },
  queue: {
    check: checkPlay,
    apply: (draft, command) => schedule(draft, command, lastOn(draft.records, command.intent.track)),
    right: undefined,
    merges: false,
    isEased: false,
    movesQueue: false,
    mayPreventMarker: false,
  },
  seek: {
    check: ({ time }) => checkFinite(time, "seek: time"),
    apply: ifLive((draft, record, { time }) => seek(draft, record, time)),
    right: "seek",
    merges: true,
    isEased: false,
    movesQueue: true,
    mayPreventMarker: true,
  },
  setSpeed: {
    check: ({ speed }, intent, limits) => checkCrossings(intent, checkSpeed(speed, "speed", limits), limits),
    apply: ifLive((draft, record, { speed }) => changeSpeed(draft, record, speed + 0)),
    right: "speed",
    merges: true,
    isEased: false,
    movesQueue: true,
    mayPreventMarker: true,
  },
  setWeight: {
    check({ weight, fade }) {
      checkNonNegative(weight, "weight");
      checkNonNegative(fade, "setWeight: fade");
    },
    apply: ifLive((draft, record, { weight, fade }) => rampWeight(draft, record, weight + 0, fade)),
    right: undefined,
    merges: true,
    isEased: false,
    movesQueue: false,
    mayPreventMarker: false,
  },
  setBlend: {
    check({ at, fade }, { pin }) {
      checkBlendPoint(pin, at);
      checkNonNegative(fade, "setBlend: fade");
    },
    apply: ifLive((draft, record, { at, fade }) => rampBlend(draft, record, at, fade)),
    // A blend's point sets its pace, and which clip's markers count.
    right: "speed",
    merges: true,
    isEased: true,
    movesQueue: true,
    mayPreventMarker: false,
  },
  setTarget: {
    check({ fade }, { pin }) {
      checkTakesTarget(pin);
      checkNonNegative(fade, "setTarget: fade");
    },
    apply: ifLive((draft, record, { target, fade }) => rampTarget(draft, record, target, fade)),
    right: undefined,
    merges: true,
    isEased: true,
    movesQueue: false,
    mayPreventMarker: false,
  },
  finishLoop: {
    check() {},
    apply: ifLive(finishLoop),
    right: "loop",
    merges: false,
    isEased: false,
    movesQueue: true,
    mayPreventMarker: true,
  },
  pause: {
    check: ({ reason }, _, limits) => checkName(reason, "a pause reason", limits),
    apply: ifLive(addPause),
    right: "pause",
    merges: false,
    isEased: false,
    movesQueue: true,
    mayPreventMarker: true,
  },
  resume: {
    check: ({ reason }, _, limits) => checkName(reason, "a pause reason", limits),
    apply: ifLive(liftPause),
    right: "pause",
    merges: false,
    isEased: false,
    movesQueue: true,
    mayPreventMarker: true,
  },
  stop: {
    check: ({ fade }) => fade === undefined || checkNonNegative(fade, "stop: fade"),
    apply: (draft, { epoch, fade }) => stopPlayback(draft, epoch, fade),
    right: undefined,
    merges: false,
    isEased: false,
    movesQueue: true,
    mayPreventMarker: true,
  },
};

export function traitsOf<C extends Kinds>(command: C): CommandTraits<C> {
  return COMMANDS[command.type] as CommandTraits<Kinds>;
}

/** Returns the command, or throws at a bad value. */
export function checkCommand<C extends Kinds>(command: C, intent: Intent, limits: Readonly<Limits>): C {
  traitsOf(command).check(command, intent, limits);
  return command;
}

/** The playbacks that the command would end, change, hurry or hold up. */
export function touchedBy(records: Records, command: Command): PlaybackRecord[] {
  if (!("intent" in command)) {
    const chain = chainFrom(records, recordOf(records, command.epoch));
    return traitsOf(command).movesQueue ? chain : chain.slice(0, 1);
  }
  const { track } = command.intent;
  const before = command.type === "queue" ? lastOn(records, track) : undefined;
  if (before) return isEndless(before) || before.intent.hold ? [before] : [];
  return records.filter((record) => isLive(record) && record.intent.track === track);
}
