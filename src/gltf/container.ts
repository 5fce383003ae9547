import { describeCause, quote } from "../base/errors.ts";
import { describeForeign } from "../files/foreign.ts";
import { checkJsonSize } from "../files/json.ts";
import { badModel } from "../files/refusal.ts";
import { conform } from "../files/shape.ts";
import { Root } from "./schema.ts";

const GLB_MAGIC = 0x46546c67;
const JSON_CHUNK = 0x4e4f534a;
const BINARY_CHUNK = 0x004e4942;
const AGAIN = "Export or download it again.";

export interface Container {
  root: Root;
  /** The whole of the JSON, unchecked. */
  json: unknown;
  /** A .glb's own buffer. */
  binary: Uint8Array | undefined;
}

/** Opens a .glb or a .gltf, whichever the bytes are. */
export function parseContainer(bytes: Uint8Array, label: string, maxBytes?: number): Container {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  if (bytes.length >= 4 && view.getUint32(0, true) === GLB_MAGIC) {
    const chunks = splitChunks(bytes, view, label);
    const json = chunks.get(JSON_CHUNK);
    if (!json) throw badModel(`${label} is a .glb with no JSON chunk. ${AGAIN}`);
    return { ...parseRoot(json, label, maxBytes), binary: chunks.get(BINARY_CHUNK) };
  }
  if (/^\s*\{/.test(new TextDecoder().decode(bytes.subarray(0, 4096)))) {
    return { ...parseRoot(bytes, label, maxBytes), binary: undefined };
  }
  throw badModel(`${label} ${describeForeign(bytes) ?? "is not a glTF model. Export it as glTF 2.0 (.glb or .gltf)."}`);
}

function splitChunks(bytes: Uint8Array, view: DataView, label: string): Map<number, Uint8Array> {
  const cutOff = (needed: number) =>
    badModel(`${label} is cut off: it has ${bytes.length} of ${needed} bytes. ${AGAIN}`);
  if (bytes.length < 20) throw cutOff(20);
  const version = view.getUint32(4, true);
  if (version !== 2) throw wrongVersion(label, String(version));
  const stated = view.getUint32(8, true);
  const chunks = new Map<number, Uint8Array>();
  // Exporters misstate the total, so the chunks decide. Whatever follows the two that matter is ignored.
  for (let at = 12, count = 0; count < 2 && at + 8 <= bytes.length; count++) {
    const type = view.getUint32(at + 4, true);
    if (type !== JSON_CHUNK && type !== BINARY_CHUNK) break;
    const end = at + 8 + view.getUint32(at, true);
    if (end > bytes.length) throw cutOff(Math.max(end, stated));
    chunks.set(type, bytes.subarray(at + 8, end));
    at = end;
  }
  if (chunks.size < 2 && stated > bytes.length + 8) throw cutOff(stated);
  return chunks;
}

function parseRoot(bytes: Uint8Array, label: string, maxBytes: number | undefined): Omit<Container, "binary"> {
  checkJsonSize(bytes, label, maxBytes);
  let end = bytes.length;
  while (bytes[end - 1] === 0) end--; // Some exporters pad with zeros.
  let json: { asset?: { version?: unknown }; format?: unknown } | null;
  try {
    json = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
  } catch (cause) {
    throw badModel(`${label} holds broken JSON (${describeCause(cause)}). ${AGAIN}`);
  }
  const version = json?.asset?.version;
  if (version === undefined && json?.format === "playhead-catalog") {
    throw badModel(
      `${label} is a baked catalog. Load it with "playhead/baked", or name the model that it was baked from.`,
    );
  }
  if (typeof version !== "string" && typeof version !== "number") {
    throw badModel(`${label} is JSON but not a glTF model, as it has no asset.version. Name a .glb or .gltf file.`);
  }
  if (!/^2(\.|$)/.test(String(version))) throw wrongVersion(label, String(version));
  return { root: conform(Root, json, "bad-model", `${label}: glTF`), json };
}

function wrongVersion(label: string, version: string) {
  return badModel(`${label} is glTF version ${quote(version)}. Convert it to glTF 2.0.`);
}
