import { badArgument } from "../base/checks.ts";
import { PlayheadError, quote } from "../base/errors.ts";
import { type Limits, overLimit } from "../base/limits.ts";
import { clamp } from "../base/numbers.ts";
import { isPlaceholder, type Pin } from "../catalog/pin.ts";
import type { PlayOptions } from "../catalog/types.ts";
import { type Intent, type Leg, steadyRamp } from "./record.ts";
import { mirrorIf } from "./timeline.ts";

export const DEFAULT_TRACK = "base";

const FIRST_FRAME: Leg = { index: 0, seeks: 0, turned: false, cycle: 0, time: 0 };

const lastIntents = new WeakMap<Pin, Intent>();

/** `options` are checked, and hold the clip's defaults already. */
export function makeIntent(pin: Pin, options: PlayOptions, run: number, byClient: boolean): Intent {
  const { loop = false, speed = 1 } = options;
  const cycles = cyclesOf(pin, loop === true ? Infinity : loop || 1);
  const backwards = speed < 0;
  const cycle = backwards && cycles < Infinity ? cycles - 1 : 0;
  const { from, pingPong = false } = options;
  const shown = from === undefined ? undefined : mirrorIf(pingPong && cycle % 2 === 1, from, pin.duration);
  const time = intoClip(
    shown ?? (backwards ? pin.duration : 0),
    pin.duration,
    cycles === Infinity && !options.pingPong,
    backwards,
  );
  return shared({
    run,
    track: options.track ?? DEFAULT_TRACK,
    pin,
    cycles,
    hold: options.hold ?? false,
    fadeIn: options.fadeIn ?? 0,
    fadeOut: options.fadeOut ?? 0,
    lateBind: options.lateBind ?? "phaseAligned",
    missedAfter: options.missedAfter ?? Infinity,
    locked: options.locked ?? false,
    byClient,
    priority: options.priority ?? 0,
    mask: options.mask,
    additive: options.additive ?? false,
    pingPong,
    speed,
    weight: steadyRamp(options.weight ?? 1),
    start: cycle === 0 && time === 0 ? FIRST_FRAME : { ...FIRST_FRAME, cycle, time },
  });
}

/** A crowd's plays are mostly alike, and an intent is a sixth of an idle playback's memory. */
function shared(intent: Intent): Intent {
  const last = lastIntents.get(intent.pin);
  let key: keyof Intent;
  for (key in intent) {
    if (intent[key] === last?.[key]) continue;
    lastIntents.set(intent.pin, intent);
    return intent;
  }
  return last ?? intent;
}

/** Any count of a pose's cycles takes no time, and its markers fire once. A control lasts until it is stopped. */
export function cyclesOf(pin: Pin, wanted: number): number {
  if (pin.info.control) return Infinity;
  return pin.isPose && wanted < Infinity ? 1 : wanted;
}

/** An endless loop wraps, to the side from which the cycle is still to run. Any other playback clamps. */
export function intoClip(time: number, duration: number, wraps: boolean, backwards: boolean): number {
  if (!wraps || duration === 0) return clamp(time, 0, duration);
  const rest = time % duration;
  const wrapped = rest < 0 ? rest + duration : rest + 0;
  return backwards && wrapped === 0 ? duration : wrapped;
}

/** Keeps the work of one second of scanning bounded. */
export function checkCrossings({ pin, cycles }: Intent, speed: number, limits: Readonly<Limits>): void {
  for (const part of pin.parts) {
    // Beside a pose a blend space's cycles get very short, which matters where the authority must follow them.
    const duration = part.duration || (pin.hasWindows || pin.guarded ? pin.shortestCycle : Infinity);
    const perSecond = Math.min(cycles, Math.abs(speed) / duration) * Math.max(1, part.markers.length);
    if (perSecond > limits.crossingsPerSecond) {
      const what = `The count of markers or cycles that ${quote(part.info.name)} would pass in a second at speed ${speed}`;
      throw overLimit(what, limits, "crossingsPerSecond");
    }
  }
}

export function checkBlendPoint(pin: Pin, point: readonly number[]): void {
  if (isPlaceholder(pin)) return;
  const { name, points } = pin.info;
  if (!points) throw new PlayheadError("bad-argument", `Clip ${quote(name)} is no blend space, so it takes no blend`);
  const dimensions = points[0].at.length;
  if (point.length !== dimensions) {
    throw badArgument(`The count of coordinates in a blend of ${quote(name)}`, `${dimensions}`, point.length);
  }
}

export function checkTakesTarget(pin: Pin): void {
  if (isPlaceholder(pin) || pin.info.control) return;
  throw new PlayheadError("bad-argument", `Clip ${quote(pin.info.name)} is no control, so it takes no target`);
}
