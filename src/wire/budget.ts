import type { Limits } from "../base/limits.ts";
import type { Rate } from "../base/token-bucket.ts";

/** What one client may send. The authority enforces it, and a replica paces itself by it. */
export interface ClientBudget {
  readonly requests: Rate;
  /** Of whole packets, repeats included, each with `PACKET_OVERHEAD` on top. */
  readonly bytes: Rate;
  /** How far its newest request may be ahead of its oldest unanswered one. */
  readonly window: number;
}

/** The work of taking any packet, as so many bytes. */
export const PACKET_OVERHEAD = 64;

/** The limits as they stand are for this many hosts. Each further one adds its share: by default 8 requests a second. */
const HOSTS_PER_BUDGET = 15;
/** Enough for each request to be sent several times. */
const BYTES_PER_REQUEST = 512;

export function clientBudget(limits: Readonly<Limits>, ownedHosts: number): ClientBudget {
  const scale = Math.max(1, ownedHosts / HOSTS_PER_BUDGET);
  const requests = { perSecond: limits.requestsPerSecond * scale, burst: limits.requestBurst * scale };
  const byteBurst = Math.max(requests.burst * BYTES_PER_REQUEST, limits.clientPacketBytes * 4);
  return {
    requests,
    bytes: { perSecond: requests.perSecond * BYTES_PER_REQUEST, burst: byteBurst },
    window: Math.floor(limits.requestsOutOfOrder * scale),
  };
}
