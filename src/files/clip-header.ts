// What clip files of every format begin with: a header, and a description in JSON.
import { PlayheadError } from "../base/errors.ts";
import { describeForeign } from "./foreign.ts";
import { checkJsonSize } from "./json.ts";
import { conform, type Shape } from "./shape.ts";

/** "PHCL" */
const MAGIC = 0x4c434850;
/** Magic, format version, the file's length and the description's, each a little-endian uint32. */
const HEADER_BYTES = 16;
/** Format 1 holds keys as floats, and its hash is a clip's version. Format 2 is the small one that a bake writes. */
export const [PLAIN_FORMAT, PACKED_FORMAT] = [1, 2];

/** A file with its header and description written. The last `bodyBytes` are left for the caller to fill. */
export function startClipFile(format: number, description: object, bodyBytes: number): Uint8Array {
  const text = new TextEncoder().encode(JSON.stringify(description));
  const padded = Math.ceil(text.length / 4) * 4;
  const bytes = new Uint8Array(HEADER_BYTES + padded + bodyBytes);
  const view = new DataView(bytes.buffer);
  for (const [i, word] of [MAGIC, format, bytes.length, padded].entries()) view.setUint32(i * 4, word, true);
  bytes.fill(0x20, HEADER_BYTES, HEADER_BYTES + padded).set(text, HEADER_BYTES);
  return bytes;
}

/** The file's format. Refuses what is plainly not one whole clip file, without reading further than its header. */
export function checkClipHeader(bytes: Uint8Array, label: string): number {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  if (bytes.length < 4 || view.getUint32(0, true) !== MAGIC) {
    const problem = describeForeign(bytes) ?? 'is not a clip file. Check the address, or run "playhead bake".';
    throw badClip(`${label} ${problem}`);
  }
  if (bytes.length < HEADER_BYTES) throw badClip(`${label} is cut off after ${bytes.length} bytes. Upload it again.`);
  const format = view.getUint32(4, true);
  if (format !== PLAIN_FORMAT && format !== PACKED_FORMAT) {
    const problem = `has format version ${format}, but this Playhead reads up to ${PACKED_FORMAT}`;
    throw badClip(`${label} ${problem}. Update Playhead.`);
  }
  const length = view.getUint32(8, true);
  if (bytes.length < length) {
    throw badClip(`${label} is cut off: it has ${bytes.length} of ${length} bytes. Upload it again.`);
  }
  return format;
}

/** The description of a file whose header is checked, and all that follows it. */
export function splitClipFile<T>(bytes: Uint8Array, label: string, shape: Shape<T>) {
  const end = HEADER_BYTES + new DataView(bytes.buffer, bytes.byteOffset).getUint32(12, true);
  const text = bytes.subarray(HEADER_BYTES, end);
  checkJsonSize(text, label);
  let json: unknown;
  try {
    json = JSON.parse(new TextDecoder().decode(text));
  } catch {
    throw damagedClip(label, "its description is not JSON");
  }
  return {
    description: conform(shape, json, "bad-clip", `${label} is damaged: description`),
    body: bytes.subarray(end),
  };
}

export function badClip(message: string): PlayheadError {
  return new PlayheadError("bad-clip", message);
}

export function damagedClip(label: string, problem: string): PlayheadError {
  return badClip(`${label} is damaged: ${problem}`);
}
