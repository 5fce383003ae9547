import { badArgument, checkArray, checkBoolean, checkFinite, checkNonNegative, checkOneOf } from "../base/checks.ts";
import { type Limits, overLimit } from "../base/limits.ts";
import { checkName } from "../base/names.ts";
import { checkOptionNames } from "../base/options.ts";
import type { LateBind, Layering, PlayOptions, Point, Right } from "./types.ts";

export const LATE_BINDS: readonly LateBind[] = ["phaseAligned", "replayOnce", "expireIfMissed"];
export const RIGHTS: readonly Right[] = ["speed", "seek", "loop", "pause", "overlap"];
export const MASK_FIELDS = ["include", "exclude", "space"];

/** The places that take play options. */
export type OptionPlace = "play" | "queue" | "defaults";

interface OptionTraits<Value> {
  /** Returns the value as it is kept, or throws. */
  readonly check: (value: unknown, what: string, limits: Readonly<Limits>) => Value;
  readonly allowedIn: readonly OptionPlace[];
  /** What a guarded clip's `clientMay` must list before a client may depart from the catalog's value. */
  readonly right: Right | undefined;
}

const ANYWHERE: readonly OptionPlace[] = ["play", "queue", "defaults"];

/** Every play option. One that lasts is also a field of `Intent`, and so has a codec in wire/intent-codecs.ts. */
export const PLAY_OPTIONS: { readonly [Key in keyof Required<PlayOptions>]: OptionTraits<PlayOptions[Key]> } = {
  track: { check: checkName, allowedIn: ANYWHERE, right: undefined },
  version: { check: checkName, allowedIn: ["play", "queue"], right: undefined },
  speed: { check: checkSpeed, allowedIn: ANYWHERE, right: "speed" },
  loop: { check: checkLoop, allowedIn: ANYWHERE, right: "loop" },
  weight: { check: checkNonNegative, allowedIn: ANYWHERE, right: undefined },
  from: { check: checkFinite, allowedIn: ANYWHERE, right: "seek" },
  fadeIn: { check: checkNonNegative, allowedIn: ANYWHERE, right: undefined },
  fadeOut: { check: checkNonNegative, allowedIn: ANYWHERE, right: undefined },
  hold: { check: checkBoolean, allowedIn: ANYWHERE, right: undefined },
  lateBind: { check: checkLateBind, allowedIn: ANYWHERE, right: undefined },
  missedAfter: { check: checkNonNegative, allowedIn: ANYWHERE, right: undefined },
  restart: { check: checkBoolean, allowedIn: ["play"], right: undefined },
  locked: { check: checkBoolean, allowedIn: ANYWHERE, right: undefined },
  delay: { check: checkNonNegative, allowedIn: ["play"], right: undefined },
  // A blend's point sets its pace, and which clip's markers count.
  blend: { check: checkPoint, allowedIn: ANYWHERE, right: "speed" },
  priority: { check: checkFinite, allowedIn: ANYWHERE, right: undefined },
  mask: { check: checkMask, allowedIn: ANYWHERE, right: undefined },
  pingPong: { check: checkBoolean, allowedIn: ANYWHERE, right: "loop" },
  target: { check: checkTarget, allowedIn: ANYWHERE, right: undefined },
  additive: { check: checkBoolean, allowedIn: ANYWHERE, right: undefined },
};

const namesIn = (place: OptionPlace) =>
  Object.entries(PLAY_OPTIONS).flatMap(([name, { allowedIn }]) => (allowedIn.includes(place) ? name : []));

/** The names of the options that each place takes. */
const OPTION_NAMES = { play: namesIn("play"), queue: namesIn("queue"), defaults: namesIn("defaults") };

/** A checked copy that holds only the options that were given. */
export function checkPlayOptions(
  given: unknown,
  what: string,
  limits: Readonly<Limits>,
  place: OptionPlace,
): PlayOptions {
  const options: Record<string, unknown> = {};
  for (const [key, value] of checkOptionNames(given, what, OPTION_NAMES[place])) {
    options[key] = PLAY_OPTIONS[key as keyof PlayOptions].check(value, `${what}.${key}`, limits);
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
  return checkCoordinates(value, what, 1, 2);
}

/** A control's target. */
export function checkTarget(value: unknown, what: string): Point {
  return checkCoordinates(value, what, 3, 3) as Point;
}

/** Returns a copy. Setters come here on every frame, so it is a plain loop. */
function checkCoordinates(value: unknown, what: string, least: number, most: number): readonly number[] {
  if (!Array.isArray(value)) throw badArgument(what, "an array", value);
  if (value.length < least || value.length > most) {
    throw badArgument(
      `The count of coordinates in ${what}`,
      least < most ? `${least} or ${most}` : `${least}`,
      value.length,
    );
  }
  const point = value.slice();
  for (let axis = 0; axis < point.length; axis++) point[axis] = checkFinite(point[axis], what);
  return point;
}

function checkLateBind(value: unknown, what: string): LateBind {
  return checkOneOf(value, what, LATE_BINDS);
}

function checkLoop(value: unknown, what: string): boolean | number {
  if (typeof value === "boolean") return value;
  if (!Number.isInteger(value) || (value as number) < 1)
    throw badArgument(what, "true, false or a count of 1 or more", value);
  return checkFinite(value, what);
}

export function checkMask(value: unknown, what: string, limits: Readonly<Limits>): Layering["mask"] {
  const mask: Record<string, unknown> = {};
  let count = 0;
  for (const [key, given] of checkOptionNames(value, what, MASK_FIELDS)) {
    if (key === "space") {
      mask.space = checkOneOf(given, `${what}.space`, ["local", "model"]);
      continue;
    }
    const joints = checkArray(given, `${what}.${key}`);
    count += joints.length;
    if (count > limits.maskJoints) throw overLimit(`The count of joints in ${what}`, limits, "maskJoints");
    mask[key] = Object.freeze(joints.map((joint) => checkName(joint, `a joint in ${what}.${key}`, limits)));
  }
  return Object.freeze(mask);
}
