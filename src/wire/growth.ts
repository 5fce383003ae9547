import { checkArray, checkObject } from "../base/checks.ts";
import type { Limits } from "../base/limits.ts";
import { checkPlayOptions, RIGHTS } from "../catalog/options.ts";
import type { Right } from "../catalog/types.ts";
import { FIRST_CRITICAL_TAG } from "./format.ts";
import type { Reader } from "./reader.ts";
import { malformed } from "./reader.ts";

// How a reader meets what a later release has written: it skips what it may, and asks for an update otherwise.

export function needsUpdate(what: string): never {
  throw malformed(`it has ${what}, which only a later Playhead understands. Update Playhead on this side`);
}

/** Reads sections to the end. `read` returns false for a tag that it does not know. */
export function readSections(input: Reader, read: (tag: number, body: Reader) => boolean): void {
  while (input.hasMore) {
    const tag = input.byte();
    if (!read(tag, input.nested()) && tag >= FIRST_CRITICAL_TAG) needsUpdate(`a section with tag ${tag}`);
  }
}

/** A set of bits up to `highest`. A higher one changes what follows or what it means, so it cannot be skipped. */
export function readBits(input: Reader, highest: number, what: string): number {
  const bits = input.uint();
  return bits < highest * 2 ? bits : needsUpdate(what);
}

/** A clip's entry without the defaults and rights of later releases. The authority applies those, so nothing is lost. */
export function knownPartOf(clip: unknown, limits: Readonly<Limits>): unknown {
  const { defaults, clientMay } = checkObject(clip, "A clip");
  const isKnown = ([name, value]: [string, unknown]) => {
    try {
      return checkPlayOptions({ [name]: value }, "defaults", limits, "defaults");
    } catch {
      return false;
    }
  };
  return {
    ...(clip as object),
    defaults: defaults && Object.fromEntries(Object.entries(checkObject(defaults, "defaults")).filter(isKnown)),
    clientMay: clientMay && checkArray(clientMay, "clientMay").filter((right) => RIGHTS.includes(right as Right)),
  };
}
