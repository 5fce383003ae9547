import type { PlacedMarker } from "../../catalog/pin.ts";
import type { Claim } from "../../wire/messages.ts";
import type { Delivery } from "../delivery/delivery.ts";
import type { RoomHandle } from "../hosts/room-handle.ts";
import type { HostContext, RoomHost } from "../hosts/room-host.ts";
import type { AuthorityOptions } from "../types.ts";
import type { Client } from "./clients.ts";
import type { RefusalCounts } from "./refusal.ts";
import type { RequestStream } from "./request-stream.ts";

/** What deciding a request needs of the room. */
export interface RequestContext extends HostContext, RefusalCounts {
  readonly authorize: AuthorityOptions["authorize"];
  /** For each host that has some, in the order in which they came. */
  readonly waitingClaims: Map<RoomHost, WaitingClaim[]>;
  /** Clients whose next request waits for the timeline or for `authorize`. Each tick tries it again. */
  readonly waitingClients: Set<Client>;
}

/** Who sent a request. */
export interface Asker {
  readonly client: Client;
  /** The stream that the request came on, and that takes its answer. */
  readonly stream: RequestStream;
  /** Knows what the client sees, and how slow its line is. */
  readonly delivery: Delivery;
}

/** Who sent a claim. A claim outlives its connection, and so has no delivery. */
export interface Claimant extends Pick<Asker, "client" | "stream"> {
  /** The measured one-way delay of its line, in seconds. */
  readonly lineDelay: number;
}

/** A claim that came before the authority's own playback had reached the marker. */
export interface WaitingClaim {
  readonly asker: Claimant;
  /** The request's number in the asker's stream. */
  readonly number: number;
  readonly claim: Claim;
  readonly handle: RoomHandle;
  /** The claimed marker. */
  readonly placed: PlacedMarker;
  /** On the authority's clock. */
  readonly receivedAt: number;
  /** The same instant, on the host's clock. */
  readonly hostReceivedAt: number;
}
