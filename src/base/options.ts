import { badArgument, checkObject } from "./checks.ts";
import { PlayheadError, quote } from "./errors.ts";
import { suggestNames } from "./nearest.ts";

/** Refuses a misspelt option, which would otherwise do nothing in silence. Returns the options that have a value. */
export function checkOptionNames(options: unknown, what: string, known: readonly string[]): [string, unknown][] {
  const given = Object.entries(checkObject(options, `The options of ${what}`)).filter(
    ([, value]) => value !== undefined,
  );
  for (const [key] of given) {
    if (known.includes(key)) continue;
    throw new PlayheadError("bad-argument", `${what} has no option ${quote(key)}.${suggestNames(key, known)}`);
  }
  return given;
}

/** The numeric options named in `defaults`, checked. `others` names the options that the caller checks itself. */
export function checkSettings<T extends Record<string, number>>(
  given: unknown,
  what: string,
  defaults: T,
  others: readonly string[],
): T {
  const settings: Record<string, number> = { ...defaults };
  for (const [key, value] of checkOptionNames(given, what, [...Object.keys(defaults), ...others])) {
    if (others.includes(key)) continue;
    if (typeof value !== "number" || !(value >= 0)) throw badArgument(key, "a number, 0 or more", value);
    settings[key] = value;
  }
  return settings as T;
}
