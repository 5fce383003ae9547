import { printParseErrorCode, visit } from "jsonc-parser";
import { PlayheadError, quote } from "../base/errors.ts";
import { describeForeign } from "../files/foreign.ts";
import { type Path, pathText } from "../files/refusal.ts";

interface Jsonc {
  value: unknown;
  /** The file, the line and the entry, for a message. */
  where(path: Path): string;
}

const MAX_DEPTH = 64;
/** Room for the most markers that a model may have, each with a few fields of data. */
const MAX_VALUES = 1_000_000;

/** JSON as people write it, with comments and trailing commas. A repeated key is refused, as one would be lost. */
export function parseJsonc(bytes: Uint8Array, label: string, code: string): Jsonc {
  const foreign = describeForeign(bytes);
  if (foreign) throw new PlayheadError(code, `${label} ${foreign}`);
  let text: string;
  try {
    // Composed, as names typed in code are.
    text = new TextDecoder("utf-8", { fatal: true }).decode(bytes).normalize();
  } catch {
    throw new PlayheadError(code, `${label} is not UTF-8 text. Save it as UTF-8.`);
  }
  const where = (path: Path) =>
    path.length > 0 ? `${label}, line ${findLine(text, path)}, ${pathText(["", ...path])}` : label;
  return { value: parseValue(text, label, code), where };
}

/** Built as the parser goes, so that a bound stops it before the memory is taken. */
function parseValue(text: string, label: string, code: string): unknown {
  const top: unknown[] = [];
  const open: (unknown[] | Record<string, unknown>)[] = [top];
  let key = "";
  let count = 0;
  const add = (value: unknown) => {
    if (++count > MAX_VALUES) throw new PlayheadError("limit", `${label} is over the limit of ${MAX_VALUES} values`);
    const parent = open[open.length - 1];
    if (Array.isArray(parent)) parent.push(value);
    // Assigning "__proto__" would set the prototype.
    else Object.defineProperty(parent, key, { value, enumerable: true, writable: true, configurable: true });
  };
  const begin = (container: (typeof open)[number]) => {
    if (open.length > MAX_DEPTH + 1) {
      throw new PlayheadError(code, `${label} is nested deeper than the limit of ${MAX_DEPTH} levels`);
    }
    add(container);
    open.push(container);
  };
  const refuse = (line: number, problem: string) => new PlayheadError(code, `${label}, line ${line + 1}: ${problem}`);
  visit(
    text,
    {
      onObjectBegin: () => begin({}),
      onArrayBegin: () => begin([]),
      onObjectEnd: () => open.pop(),
      onArrayEnd: () => open.pop(),
      onLiteralValue: add,
      onObjectProperty(name, _offset, _length, line) {
        if (Object.hasOwn(open[open.length - 1], name)) {
          throw refuse(line, `${quote(name)} is given twice. Merge the two.`);
        }
        key = name;
      },
      onError(error, offset, length, line) {
        const problem = printParseErrorCode(error).replace(/\B[A-Z]/g, " $&");
        const place = length > 0 ? quote(text.slice(offset, offset + length)) : "the end";
        throw refuse(line, `not valid JSON (${problem.toLowerCase()} at ${place})`);
      },
    },
    { allowTrailingComma: true },
  );
  return top[0];
}

/** The line, from 1, of the entry at `path`, or else of the nearest entry that holds it. */
function findLine(text: string, path: Path): number {
  let found = { depth: -1, line: 0 };
  const meet = (at: Path, line: number) => {
    const isOnTheWay = at.every((step, i) => step === path[i]);
    if (isOnTheWay && at.length > found.depth) found = { depth: at.length, line };
    return isOnTheWay; // False skips what is inside.
  };
  const onValue = (_offset: number, _length: number, line: number, _column: number, at: () => Path) => meet(at(), line);
  visit(
    text,
    {
      onObjectBegin: onValue,
      onArrayBegin: onValue,
      onLiteralValue: (_value, ...place) => onValue(...place),
      onObjectProperty: (name, _offset, _length, line, _column, at) => meet([...at(), name], line),
    },
    { allowTrailingComma: true },
  );
  return found.line + 1;
}
