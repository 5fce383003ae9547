import type { Peer } from "../authority/types.ts";

/**
 * The peer that a server hands to its user. The authority's own takes `close()` to mean that the channel has ended,
 * and would leave the client on a line that looks alive and carries nothing.
 */
export function closingWith(peer: Peer, close: () => void): Peer {
  return { client: peer.client, receive: peer.receive, watch: (groups) => peer.watch(groups), close };
}
