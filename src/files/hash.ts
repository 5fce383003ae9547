import { sha256 } from "@noble/hashes/sha2.js";
import { shortHex } from "./hash-async.ts";

/** The first 16 hex digits of SHA-256. Code that a client downloads uses `contentHashAsync`, which is smaller. */
export function contentHash(bytes: Uint8Array): string {
  return shortHex(sha256(bytes));
}
