import type { Limits } from "../../base/limits.ts";
import { type Rate, TokenBucket } from "../../base/token-bucket.ts";
import { type ClientBudget, clientBudget, PACKET_OVERHEAD } from "../../wire/budget.ts";

/** What a client pays for. Each has a rate and a burst, which grow with the hosts that it owns. */
export type Resource =
  /** Requests and claims that are decided. */
  | "requests"
  /** Packets from it, whatever they hold. */
  | "bytes"
  /** Deciding its requests, in units of about a microsecond. They are counted, never timed. */
  | "work"
  /** Events that its commands set off at once. Those of playbacks that run on are bounded by `Footprint`. */
  | "events"
  /** Bytes that are encoded for it alone: its first view, what it lost, and its answers with their hosts. */
  | "download";

/** The limits on work, events and memory are for this many hosts. */
const HOSTS_PER_SHARE = 20;
/** The work that is allowed for each request of the rate: several times what an ordinary one takes. */
const WORK_PER_REQUEST = 160;
/** Of `clientEventsPerSecond`, on top of it. */
const SUDDEN_EVENTS = 0.7;
const DOWNLOAD: Rate = { perSecond: 768 * 1024, burst: 2 * 1024 * 1024 };
/** Dropped packets beyond these are a flood. A replica that repeats a full window of requests stays below both. */
const FLOOD_PACKETS: Rate = { perSecond: 5000, burst: 10_000 };
const FLOOD_BYTES: Rate = { perSecond: 24e6, burst: 48e6 };

/** All that one client id may cost the room, across its connections and its replicas. */
export class Budget {
  readonly #limits: Readonly<Limits>;
  readonly #countHosts: () => number;
  readonly #buckets: Record<Resource, TokenBucket> = {
    requests: new TokenBucket(),
    bytes: new TokenBucket(),
    work: new TokenBucket(),
    events: new TokenBucket(),
    download: new TokenBucket(),
  };
  readonly #droppedPackets = new TokenBucket();
  readonly #droppedBytes = new TokenBucket();
  /** Worked out again when the count of its hosts changes. */
  #cached: { hosts: number; rates: ClientBudget & Record<Resource, Rate> } | undefined;

  constructor(limits: Readonly<Limits>, countHosts: () => number) {
    this.#limits = limits;
    this.#countHosts = countHosts;
  }

  /** 1 for up to 20 hosts, 10 for 200. */
  get shares(): number {
    return Math.max(1, this.#countHosts() / HOSTS_PER_SHARE);
  }

  get rates(): ClientBudget & Record<Resource, Rate> {
    const hosts = this.#countHosts();
    if (this.#cached?.hosts !== hosts) {
      const sent = clientBudget(this.#limits, hosts);
      const events = this.#limits.clientEventsPerSecond * SUDDEN_EVENTS * this.shares;
      const work = times(sent.requests, WORK_PER_REQUEST);
      const download = times(DOWNLOAD, this.shares);
      this.#cached = { hosts, rates: { ...sent, work, events: { perSecond: events, burst: events }, download } };
    }
    return this.#cached.rates;
  }

  /** Negative after an overdraft, until that is paid off. */
  available(resource: Resource, now: number): number {
    return this.#buckets[resource].available(now, this.rates[resource]);
  }

  /** For a cost that is known only once it has been incurred. Ask `available` before. */
  charge(resource: Resource, amount: number): void {
    this.#buckets[resource].spend(amount);
  }

  /** False, and nothing is charged, when there is too little left. */
  take(resource: Resource, amount: number, now: number): boolean {
    const isAffordable = this.available(resource, now) >= amount;
    if (isAffordable) this.charge(resource, amount);
    return isAffordable;
  }

  /** What to do with a packet of this size, before it is read. */
  admit(bytes: number, now: number): "read" | "drop" | "close" {
    // One that is too large is refused unread, and must get as far as that.
    const cost = Math.min(bytes, this.#limits.clientPacketBytes) + PACKET_OVERHEAD;
    // Not through `take`, whose look-ups by name are slow for what runs on every packet.
    const bucket = this.#buckets.bytes;
    if (bucket.available(now, this.rates.bytes) >= cost) {
      bucket.spend(cost);
      return "read";
    }
    if (this.#droppedPackets.available(now, FLOOD_PACKETS) < 0) return "close";
    if (this.#droppedBytes.available(now, FLOOD_BYTES) < 0) return "close";
    this.#droppedPackets.spend(1);
    this.#droppedBytes.spend(bytes);
    return "drop";
  }
}

function times({ perSecond, burst }: Rate, factor: number): Rate {
  return { perSecond: perSecond * factor, burst: burst * factor };
}
