// Checks of what JSON from a file holds. Every client downloads these, and a model has tens of thousands of entries,
// which is why they are not valibot's: that was four times the size, and a third of the time of a load.
import { PlayheadError, quote } from "../base/errors.ts";
import { type Path, pathText } from "./refusal.ts";

/** Returns the value as it is to be used, or throws a `Mismatch`. */
export type Shape<T> = (value: unknown) => T;

type Shapes = Record<string, Shape<unknown>> | readonly Shape<unknown>[];
type Shaped<S> = { -readonly [Key in keyof S]: S[Key] extends Shape<infer T> ? T : never };

/** Not an Error, whose stack would be costly where `lenient` expects many. */
class Mismatch {
  path: Path = [];
  readonly wanted: string;
  readonly found: unknown;

  constructor(wanted: string, found: unknown) {
    this.wanted = wanted;
    this.found = found;
  }
}

/** `value` as `shape` reads it, or else a refusal that names the field. `what` names the value, with its index if any. */
export function conform<T>(shape: Shape<T>, value: unknown, code: string, what: string, index?: number): T {
  try {
    return shape(value);
  } catch (error) {
    if (!(error instanceof Mismatch)) throw error;
    const { path, wanted, found } = error;
    const problem = found === undefined ? "is missing" : `must be ${wanted}, but is ${describe(found)}`;
    throw new PlayheadError(
      code,
      `${pathText(index === undefined ? [what, ...path] : [what, index, ...path])} ${problem}`,
    );
  }
}

function describe(value: unknown): string {
  if (typeof value === "string") return quote(value);
  if (Array.isArray(value)) return `a list of ${value.length}`;
  return typeof value === "object" && value !== null ? "an object" : String(value);
}

/** `wanted` follows "must be" in a message. */
export function where<T>(wanted: string, isRight: (value: unknown) => boolean): Shape<T> {
  return (value) => {
    if (isRight(value)) return value as T;
    throw new Mismatch(wanted, value);
  };
}

export const anything: Shape<unknown> = (value) => value;
export const text = where<string>("text in quotes", (value) => typeof value === "string");
export const anyList = where<unknown[]>("a list", Array.isArray);
export const anyObject = where<Record<string, unknown>>("an object", (value) => typeof value === "object" && !!value);
export const natural = where<number>(
  "a whole number of 0 or more",
  (value) => Number.isSafeInteger(value) && (value as number) >= 0,
);
export const float = where<number>(
  "a number that fits in 32 bits",
  (value) => typeof value === "number" && Number.isFinite(Math.fround(value)),
);
export const seconds = where<number>(
  "from 0 to 1e9",
  (value) => typeof value === "number" && value >= 0 && value <= 1e9,
);

export function oneOf<const T>(choices: readonly T[]): Shape<T> {
  return where(choices.map((choice) => JSON.stringify(choice)).join(" or "), (value) => choices.includes(value as T));
}

/** Null counts as missing, as exporters write it for that. */
export function optional<T, Default = undefined>(shape: Shape<T>, ifMissing?: Default): Shape<T | NoInfer<Default>> {
  return (value) => (value == null ? (ifMissing as Default) : shape(value));
}

/** For what a load can do without: a value of another shape counts as missing. */
export function lenient<T, Default = undefined>(shape: Shape<T>, otherwise?: Default): Shape<T | NoInfer<Default>> {
  return (value) => {
    try {
      return value == null ? (otherwise as Default) : shape(value);
    } catch {
      return otherwise as Default;
    }
  };
}

export function list<T>(item: Shape<T>, length?: number): Shape<T[]> {
  return (value) => {
    const items = anyList(value);
    if (items.length !== (length ?? items.length)) throw new Mismatch(`a list of ${length}`, value);
    const result: T[] = [];
    // Not `map`, which would pass over the holes of a list made in code.
    for (let index = 0; index < items.length; index++) result.push(inside(index, item, items[index]));
    return result;
  };
}

/** An object with these fields, or a list with these items. Others are dropped. */
export function fields<const S extends Shapes>(shapes: S): Shape<Shaped<S>> {
  const isList = Array.isArray(shapes);
  const keys = isList ? [...shapes.keys()] : Object.keys(shapes);
  const each = Object.values(shapes);
  return (value) => {
    const given = (isList ? anyList(value) : anyObject(value)) as Record<string, unknown>;
    const result = (isList ? [] : {}) as Record<string, unknown>;
    for (let i = 0; i < keys.length; i++) result[keys[i]] = inside(keys[i], each[i], given[keys[i]]);
    return result as Shaped<S>;
  };
}

/** As `fields`, for what a programmer writes: a field that is not listed is a mistake. */
export function onlyFields<const S extends Record<string, Shape<unknown>>>(shapes: S): Shape<Shaped<S>> {
  const read = fields(shapes);
  const absent = where(`left out, as the fields are ${Object.keys(shapes).join(", ")}`, (value) => value === undefined);
  return (value) => {
    for (const [key, item] of Object.entries(anyObject(value)))
      if (!Object.hasOwn(shapes, key)) inside(key, absent, item);
    return read(value);
  };
}

function inside<T>(key: string | number, shape: Shape<T>, value: unknown): T {
  try {
    return shape(value);
  } catch (error) {
    if (error instanceof Mismatch) error.path = [key, ...error.path];
    throw error;
  }
}
