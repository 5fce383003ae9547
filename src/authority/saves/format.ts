import { crc32 } from "../../base/crc32.ts";
import type { EventType } from "../../base/events.ts";
import { Reader } from "../../wire/reader.ts";
import type { Basis } from "../../wire/values.ts";

// The layout is in docs/protocol.md.

/** "PHSV". */
export const SAVE_MAGIC = [0x50, 0x48, 0x53, 0x56];
export const SAVE_VERSION = 1;
export const SAVE_HEAD_BYTES = SAVE_MAGIC.length + 1;

/** Instants are exact, and every playback names the run that made it. */
export const SAVE_BASIS: Basis = { run: -1, stamp: undefined };

/** An undelivered event is stored as its index here. */
export const SAVED_EVENTS: readonly EventType[] = [
  "error",
  "playAccepted",
  "stopped",
  "superseded",
  "ended",
  "marker",
  "windowOpened",
  "windowClosed",
  "claim",
  "claim",
];
/** The code of a claim whose `seenAt` is not its `at`, and so is stored too. */
export const DELAYED_CLAIM = SAVED_EVENTS.lastIndexOf("claim");
export const FIRST_MARKER_EVENT = SAVED_EVENTS.indexOf("marker");

export function hasItsChecksum(saved: Uint8Array): boolean {
  const end = saved.length - 4;
  return end >= SAVE_HEAD_BYTES && crc32(saved.subarray(0, end)) === new Reader(saved, end).fixed(4);
}
