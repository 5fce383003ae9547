import type { Cause } from "../playback/record.ts";
import type { PlaybackState } from "../playback/types.ts";
import type { RefusalReason } from "./types.ts";

// The numbers of docs/protocol.md. Peers, saves and recordings depend on each, so lists only ever grow at their end.

export const PROTOCOL_VERSION = 1;

/** A reader may skip a section that it does not know, unless its tag is this or higher. */
export const FIRST_CRITICAL_TAG = 128;

/** Sections of a packet from the authority. */
export const DOWN = { welcome: 1, pong: 2, state: 3, pins: 4, answers: 5, hosts: 6 } as const;
/** Sections of a packet from a replica. */
export const UP = { hello: 16, ping: 17, echo: 18, ack: 19, requests: 20 } as const;

export const STATE_FLAG = { ackNow: 1, joinComplete: 2, partialView: 4, ackLate: 8 } as const;
export const ENTRY = { delta: 0, whole: 1, hidden: 2, destroyed: 3 } as const;
export const HOST_FLAG = { personal: 1, owned: 2, joined: 4, lag: 8, frozen: 16, empty: 32, extension: 64 } as const;

export const FIELD = {
  status: 1,
  anchor: 2,
  place: 4,
  speed: 8,
  weight: 16,
  blend: 32,
  intent: 64,
  pauses: 128,
  leg: 256,
  ends: 512,
  after: 1024,
  age: 2048,
  extension: 4096,
  target: 8192,
} as const;

export const STATUS = { replaced: 32, tied: 64, withdrawn: 128, backwards: 256, isLastCycle: 512 } as const;

/** Sections in the extension of a host or a playback. A reader of an earlier release skips them all. */
export const EXTENSION = { changedAt: 1, odometer: 2, data: 3, spawnedIn: 4, isWitnessed: 5 } as const;

export const PHASES: readonly PlaybackState[] = ["scheduled", "playing", "holding", "stopping", "done"];
export const CAUSES: readonly (Cause | undefined)[] = [undefined, "ended", "stopped", "superseded"];

/** An answer's code is 0 for done, 1 for a new playback, and from 2 on one of these. */
export const REFUSALS: readonly RefusalReason[] = [
  "denied",
  "not-owner",
  "unknown-clip",
  "host-missing",
  "destroyed",
  "rate-limited",
  "stale",
  "outside-window",
  "unknown-marker",
  "duplicate",
];

/** A replica takes no packet this far behind its newest, so it can forget the tombstones of hosts that are older. */
export const PACKET_WINDOW = 256;
/** How long a replica may sit on an acknowledgement that was not asked for at once. */
export const ACK_DELAY = 0.35;
/** The same for a packet with `ackLate`. By then a ping is due, and takes the acknowledgement along. */
export const LATE_ACK_DELAY = 2;

/** What a welcome says that its authority has. A replica passes over the bits that it does not know. */
export const FEATURE = { growingBudget: 1 } as const;
