import { assert } from "../../base/assert.ts";
import { type Limits, overLimit } from "../../base/limits.ts";
import type { RoomHost } from "../hosts/room-host.ts";
import { Budget } from "./budget.ts";
import { Footprint } from "./footprint.ts";
import { RequestStream } from "./request-stream.ts";

/** Far longer than a request is resent, or a burst takes to refill. */
const REMEMBERED_FOR = 60;
/** A page and its reloads. */
const STREAMS_PER_CLIENT = 4;

type HostsByOwner = ReadonlyMap<string, ReadonlySet<RoomHost>>;

/** A client's present connection. */
export interface ClientConnection {
  /** Decides the requests whose turn has come. */
  runRequests(): void;
  /** Ends it, because the client has connected again. */
  replace(): void;
}

/** What the authority knows of one client id, whatever becomes of its connections. */
export class Client {
  readonly id: string;
  peer: ClientConnection | undefined;
  /** One for each replica that has used this id, the latest last. */
  streams: RequestStream[] = [];
  readonly budget: Budget;
  readonly footprint: Footprint;

  constructor(id: string, limits: Readonly<Limits>, hostsByOwner: HostsByOwner) {
    this.id = id;
    this.budget = new Budget(limits, () => hostsByOwner.get(id)?.size ?? 0);
    this.footprint = new Footprint(limits, this.budget, () => hostsByOwner.get(id) ?? []);
  }

  /** `instance` names a replica. The stream that has been idle longest makes way for a new one. */
  streamOf(instance: number): RequestStream {
    const latest = this.streams.at(-1);
    if (latest?.instance === instance) return latest;
    latest?.setAside();
    const stream =
      this.streams.find((each) => each.instance === instance) ??
      new RequestStream(instance, () => this.budget.rates.window);
    this.streams = [...this.streams.filter((each) => each !== stream), stream].slice(-STREAMS_PER_CLIENT);
    return stream;
  }
}

/** The client ids that are connected, or were a moment ago. */
export class Clients<P extends ClientConnection = ClientConnection> {
  readonly all = new Map<string, Client>();
  readonly peers = new Set<P>();
  /** When each client without a connection left, earliest first. */
  readonly #leftAt = new Map<Client, number>();
  readonly #limits: Readonly<Limits>;
  readonly #hostsByOwner: HostsByOwner;

  constructor(limits: Readonly<Limits>, hostsByOwner: HostsByOwner) {
    this.#limits = limits;
    this.#hostsByOwner = hostsByOwner;
  }

  /** A client that is new counts as having just left, until `connected`. */
  obtain(id: string, now: number): Client {
    const known = this.all.get(id);
    if (known) return known;
    if (this.all.size >= this.#limits.clients) {
      const [longestGone] = this.#leftAt.keys();
      if (!longestGone) throw overLimit("The count of connected clients", this.#limits, "clients");
      this.#forget(longestGone);
    }
    const client = new Client(id, this.#limits, this.#hostsByOwner);
    this.all.set(id, client);
    this.#leftAt.set(client, now);
    return client;
  }

  connected(client: Client, peer: P): void {
    assert(!client.peer, "a client has one connection at most");
    client.peer = peer;
    this.peers.add(peer);
    this.#leftAt.delete(client);
  }

  disconnected(client: Client, peer: P, now: number): void {
    this.peers.delete(peer);
    client.peer = undefined;
    this.#leftAt.set(client, now);
  }

  forgetAbsent(now: number): void {
    for (const [client, leftAt] of this.#leftAt) {
      if (leftAt > now - REMEMBERED_FOR) return;
      this.#forget(client);
    }
  }

  #forget(client: Client): void {
    this.#leftAt.delete(client);
    this.all.delete(client.id);
  }
}
