import { PlayheadError } from "../base/errors.ts";

export const KEY_PATTERN = /^[\w-]{22,128}$/;

const keys = new WeakMap<object, string>();

/** 128 random bits. Pages without HTTPS have no `crypto.randomUUID`. */
export function randomKey(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (n) => n.toString(16).padStart(2, "0")).join("");
}

/** A replica's own random key, so that connecting it a second time keeps its id. */
export function keyOf(replica: object): string {
  const key = keys.get(replica) ?? randomKey();
  keys.set(replica, key);
  return key;
}

/** The message leaves the value out, since it is a secret. */
export function checkKey(key: unknown): void {
  if (typeof key === "string" && KEY_PATTERN.test(key)) return;
  throw new PlayheadError("bad-argument", 'key must be 22 to 128 random letters, digits, "-" or "_", such as a UUID');
}
