import { PlayheadError, quote } from "./errors.ts";
import { type Limits, overLimit } from "./limits.ts";
import { suggestNames } from "./nearest.ts";

/** Keeps sums and products of times, weights and speeds finite. As a time it is over 30 years. */
export const LARGEST_NUMBER = 1e9;

export function badArgument(what: string, expected: string, value: unknown): PlayheadError {
  const isPlain = value === null || (typeof value !== "object" && typeof value !== "function");
  const type = Array.isArray(value) ? "an array" : `a value of type ${typeof value}`;
  const kind = value instanceof Promise ? "a promise, which needs an await" : type;
  const shown = typeof value === "string" ? quote(value) : isPlain ? String(value) : kind;
  return new PlayheadError("bad-argument", `${what} must be ${expected}, but is ${shown}`);
}

export function checkFinite(value: unknown, what: string): number {
  if (typeof value !== "number" || !Number.isFinite(value)) throw badArgument(what, "a finite number", value);
  if (Math.abs(value) > LARGEST_NUMBER) throw badArgument(what, `within ±${LARGEST_NUMBER}`, value);
  return value + 0;
}

export function checkNonNegative(value: unknown, what: string): number {
  const number = checkFinite(value, what);
  if (number < 0) throw badArgument(what, "0 or more", value);
  return number;
}

export function checkBoolean(value: unknown, what: string): boolean {
  if (typeof value !== "boolean") throw badArgument(what, "true or false", value);
  return value;
}

export function checkOneOf<T extends string>(value: unknown, what: string, allowed: readonly T[]): T {
  if (!allowed.includes(value as T)) throw badArgument(what, `one of ${allowed.join(", ")}`, value);
  return value as T;
}

export function checkArray(value: unknown, what: string): readonly unknown[] {
  if (!Array.isArray(value)) throw badArgument(what, "an array", value);
  return Array.from(value);
}

export function checkObject(value: unknown, what: string): Record<string, unknown> {
  if (typeof value !== "object" || value === null || Array.isArray(value)) throw badArgument(what, "an object", value);
  return value as Record<string, unknown>;
}

export function checkFunction(value: unknown, what: string): void {
  if (typeof value !== "function") throw badArgument(what, "a function", value);
}

/** A misspelt option would otherwise do nothing, silently. */
export function unknownKey(key: string, what: string, known: Iterable<string>): PlayheadError {
  return new PlayheadError("bad-argument", `${what} has no option ${quote(key)}.${suggestNames(key, known)}`);
}

const encoder = new TextEncoder();

export function utf8Length(text: string): number {
  return encoder.encode(text).length;
}

export function checkName(value: unknown, what: string, limits: Readonly<Limits>): string {
  if (typeof value !== "string" || value === "") throw badArgument(what, "a string that is not empty", value);
  // Half a surrogate pair has no UTF-8 form, so it would reach other machines as another name.
  if (/\p{Cs}/u.test(value)) throw badArgument(what, "well-formed Unicode", value);
  if (value.length * 3 > limits.nameBytes && utf8Length(value) > limits.nameBytes) {
    throw overLimit(`The length in bytes of ${what} ${quote(value)}`, limits, "nameBytes");
  }
  return value;
}

/** The numeric options named in `defaults`, checked. `others` names the options that the caller checks itself. */
export function checkSettings<T extends Record<string, number>>(
  given: unknown,
  what: string,
  defaults: T,
  others: readonly string[],
): T {
  const settings: Record<string, number> = { ...defaults };
  for (const [key, value] of Object.entries(checkObject(given, what))) {
    if (value === undefined || others.includes(key)) continue;
    if (!Object.hasOwn(defaults, key)) throw unknownKey(key, what, [...Object.keys(defaults), ...others]);
    if (typeof value !== "number" || !(value >= 0)) throw badArgument(key, "a number, 0 or more", value);
    settings[key] = value;
  }
  return settings as T;
}
