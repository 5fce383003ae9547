import type { Basis } from "../wire/values.ts";

// The layout is in docs/protocol.md.

/** "PHRC". */
export const RECORDING_MAGIC = [0x50, 0x48, 0x52, 0x43];
export const RECORDING_VERSION = 1;

/** The sections of a chunk. */
export const SECTION = { pin: 1, host: 2, time: 3 } as const;

/** As in a save: instants are exact, and every playback names the run that made it. */
export const RECORDING_BASIS: Basis = { run: -1, stamp: undefined };
