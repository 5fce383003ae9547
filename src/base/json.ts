import { PlayheadError } from "./errors.ts";

/** What `JSON.stringify` keeps unchanged. */
export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

/** A frozen deep copy with sorted keys, so that equal values have equal text. Refuses what JSON would change. */
export function frozenJson(value: unknown, what: string, maxDepth: number): Json {
  const copy = (item: unknown, depth: number): Json => {
    if (item === null || typeof item === "string" || typeof item === "boolean") return item;
    if (typeof item === "number" && Number.isFinite(item)) return item;
    if (
      typeof item !== "object" ||
      (!Array.isArray(item) && Object.prototype.toString.call(item) !== "[object Object]")
    ) {
      throw new PlayheadError(
        "bad-argument",
        `${what} must be JSON, but holds ${typeof item === "number" ? item : `a value of type ${typeof item}`}`,
      );
    }
    if (depth >= maxDepth)
      throw new PlayheadError("limit", `${what} is nested deeper than the limit of ${maxDepth} levels`);
    const result = Array.isArray(item)
      ? Array.from(item, (element) => copy(element, depth + 1))
      : Object.fromEntries(
          Object.entries(item)
            .filter(([, field]) => field !== undefined)
            .sort(([a], [b]) => (a < b ? -1 : 1))
            .map(([key, field]) => [key, copy(field, depth + 1)]),
        );
    return Object.freeze(result) as Json;
  };
  return copy(value, 0);
}
