import { badArgument, checkArray, checkBoolean, checkFinite, checkNonNegative, checkOneOf } from "../base/checks.ts";
import { type Limits, overLimit } from "../base/limits.ts";
import { checkName } from "../base/names.ts";
import { checkOptionNames } from "../base/options.ts";
import type { LateBind, Layering, PlayOptions } from "./types.ts";

export const LATE_BINDS: readonly LateBind[] = ["phaseAligned", "replayOnce", "expireIfMissed"];

type Check = (value: unknown, what: string, limits: Readonly<Limits>) => unknown;

const CHECKS: Record<keyof PlayOptions, Check> = {
  track: checkName,
  version: checkName,
  loop: checkLoop,
  speed: checkSpeed,
  weight: checkNonNegative,
  from: checkFinite,
  fadeIn: checkNonNegative,
  fadeOut: checkNonNegative,
  hold: checkBoolean,
  lateBind: (value, what) => checkOneOf(value, what, LATE_BINDS),
  missedAfter: checkNonNegative,
  restart: checkBoolean,
  locked: checkBoolean,
  delay: checkNonNegative,
  blend: checkPoint,
  priority: checkFinite,
  mask: checkMask,
  additive: checkBoolean,
};

/** A checked copy that holds only the options that were given. `without` names those that make no sense here. */
export function checkPlayOptions(
  given: unknown,
  what: string,
  limits: Readonly<Limits>,
  without: readonly string[] = [],
): PlayOptions {
  const options: Record<string, unknown> = {};
  const known = Object.keys(CHECKS).filter((key) => !without.includes(key));
  for (const [key, value] of checkOptionNames(given, what, known)) {
    options[key] = CHECKS[key as keyof PlayOptions](value, `${what}.${key}`, limits);
  }
  return options;
}

export function checkSpeed(value: unknown, what: string, limits: Readonly<Limits>): number {
  const speed = checkFinite(value, what);
  if (Math.abs(speed) > limits.speed) throw overLimit(`${what} ${speed}`, limits, "speed");
  return speed;
}

/** A place in a blend space. */
export function checkPoint(value: unknown, what: string): readonly number[] {
  const point = checkArray(value, what);
  if (point.length < 1 || point.length > 2)
    throw badArgument(`The count of coordinates in ${what}`, "1 or 2", point.length);
  return Object.freeze(point.map((coordinate) => checkFinite(coordinate, what)));
}

function checkLoop(value: unknown, what: string): boolean | number {
  if (typeof value === "boolean") return value;
  if (!Number.isInteger(value) || (value as number) < 1)
    throw badArgument(what, "true, false or a count of 1 or more", value);
  return checkFinite(value, what);
}

function checkMask(value: unknown, what: string, limits: Readonly<Limits>): Layering["mask"] {
  const mask: Record<string, readonly string[]> = {};
  let count = 0;
  for (const [key, given] of checkOptionNames(value, what, ["include", "exclude"])) {
    const joints = checkArray(given, `${what}.${key}`);
    count += joints.length;
    if (count > limits.maskJoints) throw overLimit(`The count of joints in ${what}`, limits, "maskJoints");
    mask[key] = Object.freeze(joints.map((joint) => checkName(joint, `a joint in ${what}.${key}`, limits)));
  }
  return Object.freeze(mask);
}
