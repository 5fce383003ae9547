import type { EventType } from "../base/events.ts";
import type { Basis } from "../wire/record-writer.ts";

// The layout is in docs/protocol.md.

/** "PHSV". */
export const SAVE_MAGIC = [0x50, 0x48, 0x53, 0x56];
export const SAVE_VERSION = 1;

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
];
export const FIRST_MARKER_EVENT = SAVED_EVENTS.indexOf("marker");
