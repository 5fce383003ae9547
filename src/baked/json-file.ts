// What the catalog file and the skeleton file share.
import { describeCause, PlayheadError } from "../base/errors.ts";
import { describeForeign } from "../files/foreign.ts";
import { checkJsonSize } from "../files/json.ts";
import { conform, type Shape } from "../files/shape.ts";

const FORMAT_VERSION = 1;

/** One entry of a list to a line, which keeps a diff of two bakes short. */
export function encodeJsonFile(format: string, fields: Record<string, unknown>): Uint8Array {
  const lines = Object.entries({ format, formatVersion: FORMAT_VERSION, ...fields }).map(
    ([key, value]: [string, unknown]) => {
      const isTable = Array.isArray(value) && typeof value[0] === "object";
      const text = isTable
        ? `[\n${value.map((row) => `    ${JSON.stringify(row)}`).join(",\n")}\n  ]`
        : JSON.stringify(value);
      return `  "${key}": ${text}`;
    },
  );
  return new TextEncoder().encode(`{\n${lines.join(",\n")}\n}\n`);
}

export function parseJsonFile<T>(bytes: Uint8Array, label: string, format: string, shape: Shape<T>) {
  const refuse = (problem: string) => new PlayheadError("bad-catalog", `${label} ${problem}`);
  const notOurs = `is not a ${format} file. Name the folder that "playhead bake" wrote.`;
  checkJsonSize(bytes, label);
  const text = new TextDecoder().decode(bytes);
  if (!/^\s*\{/.test(text)) throw refuse(describeForeign(bytes) ?? notOurs);
  let json: { format?: unknown; formatVersion?: unknown };
  try {
    json = JSON.parse(text);
  } catch (cause) {
    throw refuse(`is cut off or damaged (${describeCause(cause)}). Restore it from a copy.`);
  }
  if (json.format !== format || typeof json.formatVersion !== "number") throw refuse(notOurs);
  if (json.formatVersion !== FORMAT_VERSION) {
    throw refuse(
      `has format version ${json.formatVersion}, but this Playhead reads ${FORMAT_VERSION}. Update Playhead.`,
    );
  }
  return conform(shape, json, "bad-catalog", `${label}: file`);
}
