import { badArgument, checkArray, checkBoolean, checkNonNegative } from "../base/checks.ts";
import { PlayheadError, quote } from "../base/errors.ts";
import type { Limits } from "../base/limits.ts";
import { checkName } from "../base/names.ts";
import { checkOptionNames } from "../base/options.ts";
import type { ControlAction } from "./types.ts";

const KINDS = ["aim", "reach", "morph"];
const MOST_AIM_JOINTS = 32;

/** A checked copy. `what` names the control. */
export function checkControlAction(given: unknown, what: string, limits: Readonly<Limits>): ControlAction {
  const kinds = checkOptionNames(given, what, KINDS);
  if (kinds.length !== 1) throw new PlayheadError("bad-argument", `${what} must have one of ${KINDS.join(", ")}`);
  const [[kind, value]] = kinds;
  const where = `${what}: ${kind}`;
  if (kind === "morph") return { morph: checkName(value, where, limits) };
  return kind === "aim" ? { aim: checkAim(value, where, limits) } : { reach: checkReach(value, where, limits) };
}

function checkAim(given: unknown, what: string, limits: Readonly<Limits>) {
  const { joints, limit } = Object.fromEntries(checkOptionNames(given, what, ["joints", "limit"]));
  const names = checkArray(joints, `${what}.joints`).map((joint) => checkName(joint, `${what}: a joint`, limits));
  if (names.length < 1 || names.length > MOST_AIM_JOINTS) {
    throw badArgument(`${what}: the count of joints`, `from 1 to ${MOST_AIM_JOINTS}`, names.length);
  }
  const twice = names.find((name, i) => names.indexOf(name) < i);
  if (twice) throw new PlayheadError("bad-argument", `${what} names the joint ${quote(twice)} twice`);
  if (limit === undefined) return { joints: names };
  const radians = checkNonNegative(limit, `${what}.limit`);
  // More than a full turn is surely in degrees.
  if (radians > 2 * Math.PI) throw badArgument(`${what}.limit`, "an angle in radians", limit);
  return { joints: names, limit: radians };
}

function checkReach(given: unknown, what: string, limits: Readonly<Limits>) {
  const { joint, relative } = Object.fromEntries(checkOptionNames(given, what, ["joint", "relative"]));
  return {
    joint: checkName(joint, `${what}.joint`, limits),
    relative: relative === undefined ? undefined : checkBoolean(relative, `${what}.relative`),
  };
}
