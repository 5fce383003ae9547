import { PlayheadError, quote } from "./errors.ts";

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
