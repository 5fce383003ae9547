// JSON.parse cannot be stopped, and a small file can fill the heap with what it builds. So text is weighed first.
import { PlayheadError } from "../base/errors.ts";
import { DEFAULT_MAX_BYTES } from "./reading.ts";

/** About what V8 takes for an object or a list, for one of their items, and for a new order of keys. */
const [CONTAINER_BYTES, ITEM_BYTES, SHAPE_BYTES] = [64, 24, 256];
/** No text weighs more than this many times its length. */
const MOST_GROWTH = 64;
const [QUOTE, BACKSLASH, COMMA, COLON, LIST, LIST_END, OBJECT, OBJECT_END] = Array.from('"\\,:[]{}', (character) =>
  character.charCodeAt(0),
);

/** Refuses JSON that would take over a quarter of `maxBytes`, or of its default if that is more, once parsed. */
export function checkJsonSize(bytes: Uint8Array, label: string, maxBytes = DEFAULT_MAX_BYTES): void {
  const budget = Math.max(maxBytes, DEFAULT_MAX_BYTES) / 4;
  if (bytes.length * MOST_GROWTH <= budget || weighJson(bytes, budget) <= budget) return;
  const limit = `${Math.round(budget / 2 ** 20)} MiB (a quarter of maxBytes)`;
  throw new PlayheadError("limit", `${label} has so many entries that its JSON would unpack to over ${limit}`);
}

/**
 * About how many bytes JSON takes once parsed. It stops counting past `budget`. The text inside strings is not counted:
 * it takes about as much room parsed as in the file.
 */
export function weighJson(bytes: Uint8Array, budget: number): number {
  // A shape is a hash of an object's keys so far. Its factor is random, so that no file can be made to collide.
  const factor = (Math.random() * 2 ** 32) | 1;
  const shapes = new Set<number>();
  const outerShapes: number[] = [];
  let shape = 0;
  let [textStart, textEnd] = [0, 0];
  let weight = 0;
  for (let at = 0; at < bytes.length && weight <= budget; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) {
      for (textStart = at++; at < bytes.length && bytes[at] !== QUOTE; at++) if (bytes[at] === BACKSLASH) at++;
      textEnd = at;
    } else if (byte === COMMA) {
      weight += ITEM_BYTES;
    } else if (byte === COLON) {
      // A key that is a number makes no shape, but a list of its own in each object.
      const isIndex = bytes[textStart + 1] <= 0x39 || bytes[textStart + 1] === BACKSLASH;
      for (; textStart < textEnd; textStart++) shape = Math.imul(shape ^ (shape >>> 15) ^ bytes[textStart], factor);
      if (isIndex || !shapes.has(shape >> 2)) weight += SHAPE_BYTES;
      shapes.add(shape >> 2);
    } else if (byte === OBJECT || byte === LIST) {
      weight += CONTAINER_BYTES;
      outerShapes.push(shape);
      shape = 0;
    } else if (byte === OBJECT_END || byte === LIST_END) {
      shape = outerShapes.pop() ?? 0;
    }
  }
  return weight;
}
