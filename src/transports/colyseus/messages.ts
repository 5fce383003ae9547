// What `connectRoom` and `serveRoom` agree on around the packets. docs/transports.md describes it for other clients.

/** The message type of packets. It is short because each packet carries it; the SDK does not warn of a "__" type. */
export const PACKET = "__ph";
/** The message type of each part but the last of a client's long packet. */
export const PACKET_PART = "__ph+";
/** The message type of all the rest. */
export const CONTROL = "__playhead";

/**
 * Asks for a link, in place of any other. Asking again for the same `line` changes nothing and is answered again, so
 * it serves as a ping. Line 0 asks for no link.
 */
export interface Request {
  line: number;
  key: string;
}

export type Ending = "replaced" | "protocol" | "refused" | "failed";
export type Answer = { line: number; client: string } | { line: number; ended: Ending; reason: string };
