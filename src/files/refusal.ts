import * as v from "valibot";
import { PlayheadError, printable, quote } from "../base/errors.ts";

/** The same refusal with `context` before its message. A value that came from a file is that file's fault: `code`. */
export function inContext(context: string, error: unknown, code: string): unknown {
  if (!(error instanceof PlayheadError)) return error;
  return new PlayheadError(error.code === "limit" ? "limit" : code, `${context}: ${error.message}`, { cause: error });
}

export function badModel(problem: string): PlayheadError {
  return new PlayheadError("bad-model", problem);
}

/** `value` as `schema` reads it, or else a refusal that names the field. */
export function conform<S extends v.GenericSchema>(schema: S, value: unknown, what: string, code: string) {
  const result = v.safeParse(schema, value, { abortEarly: true });
  if (result.success) return result.output as v.InferOutput<S>;
  const [issue] = result.issues;
  throw new PlayheadError(code, `${pathText([what, ...pathOf(issue)])} ${describeIssue(issue)}`);
}

export type Path = readonly (string | number)[];

export function pathOf(issue: v.BaseIssue<unknown>): Path {
  return issue.path?.map((step) => step.key as string | number) ?? [];
}

/** As in `clips["Run fast"].markers[2]`. */
export function pathText([first, ...rest]: Path): string {
  const step = (key: string | number) =>
    typeof key === "number" ? `[${key}]` : /^[a-z_]\w{0,79}$/i.test(key) ? `.${key}` : `[${quote(key)}]`;
  return (first + rest.map(step).join("")).replace(/^\./, "");
}

const TYPE_WORDS: Record<string, string | undefined> = {
  number: "a number",
  safe_integer: "a whole number",
  string: "text in quotes",
  array: "a list",
  object: "an object",
};

/** The rest of a sentence about the field at fault. */
export function describeIssue(issue: v.BaseIssue<unknown>): string {
  if (issue.input === undefined) return "is missing";
  const found = typeof issue.input === "string" ? quote(issue.input) : printable(issue.received.slice(0, 80));
  const word = issue.type === "custom" ? issue.message : TYPE_WORDS[issue.type];
  const expected = word ?? issue.expected?.replace(/^\((.*)\)$/, "$1").replaceAll(" | ", " or ");
  if (issue.type === "length") return `must have ${expected} items, but has ${found}`;
  return expected ? `must be ${expected}, but is ${found}` : `cannot be ${found}`;
}
