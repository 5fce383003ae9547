/** Any way to carry packets. It may lose, repeat and reorder them. */
export interface Channel {
  /** The packet is the channel's to keep. */
  send(packet: Uint8Array): void;
  /** Called when Playhead ends the link: "replaced" by a newer connection of the client, or "protocol: …". */
  close?(reason: string): void;
  /** While true, an authority sends nothing, and afterwards only the latest state. */
  congested?(): boolean;
  /**
   * Says that packets arrive once each and in order, as on a WebSocket. An authority then asks for fewer
   * acknowledgements, which saves it time. A packet that is lost all the same is made up for, up to 1.65 s later than
   * otherwise. Default false.
   */
  readonly reliable?: boolean;
  /** @internal `send` copies the packet and does not call the authority, so it is lent the authority's own buffer. */
  readonly borrowsPackets?: boolean;
}

/** One end of a connection. */
export interface Link {
  /** Never throws. The packet is not kept. */
  receive(packet: Uint8Array): void;
  /** Says that the channel has ended. */
  close(): void;
}

/** Why a request or a claim failed. */
export type RefusalReason =
  | "denied"
  | "not-owner"
  | "unknown-clip"
  | "host-missing"
  | "destroyed"
  | "timeout"
  | "rate-limited"
  | "stale"
  | "outside-window"
  | "unknown-marker"
  | "duplicate";

/** The authority's answer. `detail` is a sentence for a developer. */
export type Outcome = { ok: true } | { ok: false; reason: RefusalReason; detail?: string };

/** Totals since the authority or replica was made. */
export interface Traffic {
  /** In packets, without the transport's framing. */
  bytesSent: number;
  /** In packets, without the transport's framing. */
  bytesReceived: number;
  /** Handed to a channel. */
  packetsSent: number;
  /** Given to `receive`, refused ones included. */
  packetsReceived: number;
}
