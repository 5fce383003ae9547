// What `connect` and `serve` agree on around the packets. docs/transports.md describes it for other clients.

export const SUBPROTOCOL = "playhead.1";

/** The key travels as a second subprotocol: browsers can set no other header, and URLs end up in logs. */
export const KEY_PREFIX = "playhead.key.";

/** The server's first message, as JSON text. Later text messages only show that the line is alive. */
export interface Hello {
  client: string;
  /** Seconds of silence after which either end gives the line up. */
  timeout: number;
}

/** A line is dead after this many checks in a row have heard nothing. Counting them forgives a stalled process. */
export const CHECKS_PER_TIMEOUT = 4;

export const CLOSE_CODES = {
  left: 1000,
  shutdown: 1001,
  failed: 1011,
  protocol: 4400,
  refused: 4403,
  replaced: 4409,
} as const;

/** A close frame holds 123 bytes of reason. */
export function closeReason(reason: string): string {
  return reason.slice(0, new TextEncoder().encodeInto(reason, new Uint8Array(123)).read);
}
