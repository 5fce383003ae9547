import { PlayheadError, quote } from "../base/errors.ts";

/** The same refusal with `context` before its message. A value that came from a file is that file's fault: `code`. */
export function inContext(context: string, error: unknown, code: string): unknown {
  if (!(error instanceof PlayheadError)) return error;
  return new PlayheadError(error.code === "limit" ? "limit" : code, `${context}: ${error.message}`, { cause: error });
}

export function badModel(problem: string): PlayheadError {
  return new PlayheadError("bad-model", problem);
}

export type Path = readonly (string | number)[];

/** As in `clips["Run fast"].markers[2]`. */
export function pathText([first, ...rest]: Path): string {
  const step = (key: string | number) =>
    typeof key === "number" ? `[${key}]` : /^[a-z_]\w{0,79}$/i.test(key) ? `.${key}` : `[${quote(key)}]`;
  return (first + rest.map(step).join("")).replace(/^\./, "");
}
