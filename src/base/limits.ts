import { PlayheadError } from "./errors.ts";
import { checkOptionNames } from "./options.ts";

/** Every bound of the core. Times are in seconds. Give an authority and its replicas the same values. */
export interface Limits {
  /** UTF-8 bytes in the name of a host, track, clip, marker, group, client or pause reason. */
  nameBytes: number;
  /** Versions in a catalog, of all its clips together. */
  clipVersions: number;
  /** Hosts on an authority or a replica. */
  hosts: number;
  /** Tracks in use on one host. */
  tracksPerHost: number;
  /** Tracks that a client's requests may bring a host to. */
  clientTracksPerHost: number;
  /** Pause reasons on one playback, host or world. */
  pauseReasons: number;
  /** Pause reasons that a client's requests may put on one playback. */
  clientPauseReasons: number;
  /** Scheduled and queued playbacks on a track. */
  scheduledPerTrack: number;
  /** Joints named in one mask. */
  maskJoints: number;
  /** Either sign. */
  speed: number;
  /** Markers, and cycles, that one playback may pass in a second. */
  crossingsPerSecond: number;
  /** Bytes that a client's playbacks and pauses may take on one host. Eight times as many on 20 hosts together. */
  clientHostBytes: number;
  /** Markers, window edges and cycles that a client's playbacks may pass in a second, for each 20 hosts of its own. */
  clientEventsPerSecond: number;
  /** One packet from a client. */
  clientPacketBytes: number;
  /** A host's `data`, as JSON. */
  hostDataBytes: number;
  /** A claim's payload, as JSON. */
  claimPayloadBytes: number;
  /** Levels of nesting in a claim's payload or a host's `data`. */
  claimPayloadDepth: number;
  /** For each client id, across reconnects. It grows beyond 15 hosts, and the budgets of bytes and work follow it. */
  requestsPerSecond: number;
  /** Requests that a client may make at once, after a quiet time. */
  requestBurst: number;
  /** Requests that the authority holds while an earlier one is missing. */
  requestsOutOfOrder: number;
  /** Client ids that an authority remembers, connected or not. */
  clients: number;
  /** Groups that one peer watches. */
  watchedGroups: number;
  /** Events that one `update()` delivers. The rest come with the next. */
  eventsPerUpdate: number;
  /** Undelivered events. With more, commands are refused until `update()` has caught up. */
  queuedEvents: number;
}

export const DEFAULT_LIMITS: Readonly<Limits> = {
  nameBytes: 256,
  clipVersions: 65_536,
  hosts: 1_000_000,
  tracksPerHost: 64,
  clientTracksPerHost: 16,
  pauseReasons: 16,
  clientPauseReasons: 4,
  scheduledPerTrack: 16,
  maskJoints: 256,
  speed: 1000,
  crossingsPerSecond: 1000,
  clientHostBytes: 32 * 1024,
  clientEventsPerSecond: 800,
  clientPacketBytes: 16 * 1024,
  hostDataBytes: 1024,
  claimPayloadBytes: 1024,
  claimPayloadDepth: 16,
  requestsPerSecond: 120,
  requestBurst: 240,
  requestsOutOfOrder: 256,
  clients: 65_536,
  watchedGroups: 4096,
  eventsPerUpdate: 10_000,
  queuedEvents: 1_000_000,
};

export function resolveLimits(given: Partial<Limits> = {}): Readonly<Limits> {
  const limits = { ...DEFAULT_LIMITS };
  for (const [name, value] of checkOptionNames(given, "limits", Object.keys(limits))) {
    if (typeof value !== "number" || !(value > 0 && value < Infinity))
      throw new PlayheadError("bad-argument", `limits.${name} must be a finite number above 0`);
    limits[name as keyof Limits] = value;
  }
  return limits;
}

/** The refusal of `what`, naming the limit and its value. */
export function overLimit(what: string, limits: Readonly<Limits>, name: keyof Limits): PlayheadError {
  return new PlayheadError("limit", `${what} is over the limit of ${limits[name]} (limits.${name})`);
}
