/** As `contentHash`, by the platform's own SHA-256. Only a page on plain HTTP, which has none, downloads ours. */
export async function contentHashAsync(bytes: Uint8Array): Promise<string> {
  const subtle = globalThis.crypto?.subtle;
  if (subtle) return shortHex(new Uint8Array(await subtle.digest("SHA-256", bytes as Uint8Array<ArrayBuffer>)));
  const { sha256 } = await import("@noble/hashes/sha2.js");
  return shortHex(sha256(bytes));
}

/** The first 8 bytes of a digest. */
export function shortHex(digest: Uint8Array): string {
  return Array.from(digest.subarray(0, 8), (byte) => byte.toString(16).padStart(2, "0")).join("");
}
