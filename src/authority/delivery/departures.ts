import type { RoomHost } from "../hosts/room-host.ts";

/** With more unacknowledged departures than this, a peer is told of no new host. */
const MOST_UNACKNOWLEDGED = 2048;

/**
 * Keeps what one peer is owed from growing while hosts come and go. A peer needs no word of the end of a host that it
 * never heard of, and one that leaves many ends unacknowledged hears of no further host until it has caught up.
 */
export class Departures {
  /** Hosts that are gone from its view and that it may know, each with the last packet from before they were. */
  readonly unacknowledged = new Map<RoomHost, number>();
  /** The hosts that it is not told of while it is behind. */
  readonly withheld = new Set<RoomHost>();
  /** The peer knows no host with a higher number. */
  #newestKnown: number;

  /** An earlier connection may have told it of any host up to `lastOldHost`. */
  constructor(lastOldHost: number) {
    this.#newestKnown = lastOldHost;
  }

  get isBehind(): boolean {
    return this.unacknowledged.size > MOST_UNACKNOWLEDGED;
  }

  mayKnow(host: RoomHost): boolean {
    return host.number <= this.#newestKnown;
  }

  mayTell(host: RoomHost): boolean {
    return !this.isBehind || this.mayKnow(host);
  }

  told(hostNumber: number): void {
    this.#newestKnown = Math.max(this.#newestKnown, hostNumber);
  }

  /** False when the peer needs no word of it. */
  left(host: RoomHost, lastPacket: number): boolean {
    this.withheld.delete(host);
    if (!this.mayKnow(host)) return false;
    this.unacknowledged.set(host, lastPacket);
    return true;
  }

  acknowledged(host: RoomHost, packet: number): void {
    if (packet > (this.unacknowledged.get(host) ?? Infinity)) this.unacknowledged.delete(host);
  }
}
