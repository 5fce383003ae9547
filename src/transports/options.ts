import { badArgument, checkFinite, checkFunction } from "../base/checks.ts";
import { checkOptionNames } from "../base/options.ts";

export type Check = (value: unknown, what: string) => unknown;

/** Timers hold 32 bits of milliseconds, and fire at once when given more. */
const LONGEST_TIMER = 2_000_000;

/** Refuses unknown options, and runs each given one through its check. */
export function checkOptions<T>(options: T, what: string, checks: Record<keyof T, Check>): void {
  for (const [key, value] of checkOptionNames(options, what, Object.keys(checks))) {
    checks[key as keyof T](value, key);
  }
}

export function between(least: number, most: number): Check {
  return (value, what) => {
    const number = checkFinite(value, what);
    if (number < least || number > most) throw badArgument(what, `from ${least} to ${most}`, value);
  };
}

export function wholeBetween(least: number, most: number): Check {
  return (value, what) => {
    between(least, most)(value, what);
    if (!Number.isInteger(value)) throw badArgument(what, "a whole number", value);
  };
}

export function matching(pattern: RegExp, expected: string): Check {
  return (value, what) => {
    if (typeof value !== "string" || !pattern.test(value)) throw badArgument(what, expected, value);
  };
}

/** Catches the wrong object in an argument's place, by the methods that will be called on it. */
export function withMethods(expected: string, ...methods: string[]): Check {
  return (value, what) => {
    const object = value as Record<string, unknown> | undefined;
    if (methods.some((name) => typeof object?.[name] !== "function")) throw badArgument(what, expected, value);
  };
}

export const seconds = between(0.001, LONGEST_TIMER);
export const callback: Check = checkFunction;
export const text = matching(/./su, "a string that is not empty");
export const anAuthority = withMethods("an Authority", "accept", "update");
export const aReplica = withMethods("a Replica", "connect");
export const count = wholeBetween(1, 1e9);
export const aTickRate: Check = (value, what) => value === 0 || between(0.001, 1000)(value, what);
