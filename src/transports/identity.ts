import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { KEY_PATTERN, randomKey } from "./key.ts";

/** A client id, or a refusal. The text of `deny` is sent to the client. */
export type Identity = string | { deny: string } | false | null | undefined;

export interface Refusal {
  /** A client that is "refused" stays away. After "failed" it tries again. */
  kind: "refused" | "failed";
  reason: string;
}

export const IDENTIFY_FAILED: Refusal = { kind: "failed", reason: "the server could not check this client" };

/** Reads what `identify` returned, and throws if that is no `Identity`. */
export function verdictOf(identity: Identity): string | Refusal {
  if (!identity) return { kind: "refused", reason: "not allowed" };
  if (typeof identity === "string") return identity;
  if (typeof identity.deny === "string") return { kind: "refused", reason: identity.deny };
  throw new Error("it must return a string, { deny } or undefined");
}

/** A hash of the key: the id can be shown to all, and a server needs no memory to give it again after a restart. */
export function anonymousId(key: unknown): string {
  const secret = typeof key === "string" && KEY_PATTERN.test(key) ? key : randomKey();
  return bytesToHex(sha256(utf8ToBytes(secret)).subarray(0, 16));
}
