import { frozenJson, type Json } from "../base/json.ts";
import { type Limits, overLimit } from "../base/limits.ts";
import { utf8Length } from "../base/names.ts";

export function checkPayload(given: unknown, limits: Readonly<Limits>): Json | undefined {
  if (given === undefined) return undefined;
  const payload = frozenJson(given, "A claim's payload", limits.claimPayloadDepth);
  if (utf8Length(JSON.stringify(payload)) > limits.claimPayloadBytes) {
    throw overLimit("The size in bytes of a claim's payload", limits, "claimPayloadBytes");
  }
  return payload;
}
