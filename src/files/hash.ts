import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";

/** The first 16 hex digits of SHA-256. Not from `crypto.subtle`, which pages on plain HTTP lack. */
export function contentHash(bytes: Uint8Array): string {
  return bytesToHex(sha256(bytes).subarray(0, 8));
}
