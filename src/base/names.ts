import { badArgument } from "./checks.ts";
import { quote } from "./errors.ts";
import type { Limits } from "./limits.ts";
import { overLimit } from "./limits.ts";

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
