import type { Json } from "../base/json.ts";
import { frozenJson } from "../base/json.ts";
import type { Limits } from "../base/limits.ts";
import { overLimit } from "../base/limits.ts";
import { utf8Length } from "../base/names.ts";

// The game's own JSON. Each check returns a frozen copy.

export function checkPayload(given: unknown, limits: Readonly<Limits>): Json | undefined {
  return checkGameJson(given, "a claim's payload", limits, "claimPayloadBytes");
}

export function checkHostData(given: unknown, limits: Readonly<Limits>): Json | undefined {
  return checkGameJson(given, "a host's data", limits, "hostDataBytes");
}

function checkGameJson(given: unknown, what: string, limits: Readonly<Limits>, bound: keyof Limits): Json | undefined {
  if (given === undefined) return undefined;
  const copy = frozenJson(given, `The value of ${what}`, limits.claimPayloadDepth);
  if (utf8Length(JSON.stringify(copy)) > limits[bound]) throw overLimit(`The size in bytes of ${what}`, limits, bound);
  return copy;
}
