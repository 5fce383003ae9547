import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { PlayheadError, quote } from "../base/errors.ts";
import { describeForeign } from "../files/foreign.ts";
import { type Path, pathText } from "../files/refusal.ts";

interface Jsonc {
  value: unknown;
  /** The file, the line and the entry, for a message. */
  where(path: Path): string;
}

const MAX_DEPTH = 64;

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
  const line = (offset: number) => `${label}, line ${text.slice(0, offset).split(/\r\n?|\n/).length}`;
  const tooDeep = () => new PlayheadError(code, `${label} is nested deeper than the limit of ${MAX_DEPTH} levels`);
  const errors: ParseError[] = [];
  let tree: Node | undefined;
  try {
    tree = parseTree(text, errors, { allowTrailingComma: true });
  } catch {
    throw tooDeep(); // The parser recurses, and throws for nothing else.
  }
  if (errors.length > 0 || !tree) {
    const { error, offset, length } = errors[0];
    const problem = printParseErrorCode(error)
      .replace(/\B[A-Z]/g, " $&")
      .toLowerCase();
    const place = length > 0 ? quote(text.slice(offset, offset + length)) : "the end";
    throw new PlayheadError(code, `${line(offset)}: not valid JSON (${problem} at ${place})`);
  }
  const visit = (node: Node, depth: number) => {
    if (depth > MAX_DEPTH) throw tooDeep();
    const keys = new Set<string>();
    for (const child of node.children ?? []) {
      const [key, value = child] = child.type === "property" ? (child.children as Node[]) : [];
      if (key && keys.has(key.value)) {
        throw new PlayheadError(code, `${line(key.offset)}: ${quote(key.value)} is given twice. Merge the two.`);
      }
      keys.add(key?.value);
      visit(value, depth + 1);
    }
  };
  visit(tree, 0);
  const lineOf = (path: Path): string => {
    const node = findNodeAtLocation(tree, [...path]);
    return node ? line((node.parent?.type === "property" ? node.parent : node).offset) : lineOf(path.slice(0, -1));
  };
  return {
    value: getNodeValue(tree),
    where: (path) => (path.length > 0 ? `${lineOf(path)}, ${pathText(["", ...path])}` : label),
  };
}
