import { type Limits, overLimit } from "../../base/limits.ts";
import type { Command } from "../../playback/commands.ts";
import type { Records } from "../../playback/record.ts";
import { reduce } from "../../playback/reduce.ts";
import type { RoomHost } from "../hosts/room-host.ts";
import type { Budget } from "./budget.ts";
import { type Load, loadOf, suddenEvents, workToStart } from "./costs.ts";
import { Refusal } from "./refusal.ts";

/** One share of a client's hosts may hold this many times `clientHostBytes`. */
const FULL_HOSTS_PER_SHARE = 8;
/** The sum is counted afresh this often, in seconds, since time and the game change it too. */
const RECOUNT_AFTER = 1;
/** Before a request is refused for its bytes, tombstones older than this make way for it. In seconds. */
const SHORTEST_TOMBSTONE = 0.75;

/** What a command adds to a client's footprint. */
export interface Addition extends Load {
  readonly suddenEvents: number;
}

/** The load that one client's playbacks put on the room, over all its hosts. A command that lowers it always passes. */
export class Footprint {
  readonly #limits: Readonly<Limits>;
  readonly #budget: Budget;
  readonly #hosts: () => Iterable<RoomHost>;
  /** As of `#countedAt`, plus what its commands have added since. */
  #total: Load = { bytes: 0, events: 0 };
  #countedAt = -Infinity;

  constructor(limits: Readonly<Limits>, budget: Budget, hosts: () => Iterable<RoomHost>) {
    this.#limits = limits;
    this.#budget = budget;
    this.#hosts = hosts;
  }

  /** Throws the refusal of a command that the client cannot afford. Call `add` if it is then carried out. */
  check(host: RoomHost, command: Command, at: number, now: number): Addition {
    if (now >= this.#countedAt + RECOUNT_AFTER) this.#recount(now);
    const before = host.records;
    const after = reduce(before, command, at);
    if (after.length > before.length) this.#budget.charge("work", workToStart(after[before.length], before));
    let growth = growthOf(before, after);
    if (this.#exceededLimit(growth)) {
      this.#makeSpace(now);
      growth = growthOf(host.records, reduce(host.records, command, at));
      const exceeded = this.#exceededLimit(growth);
      if (exceeded) throw new Refusal("denied", overLimit(exceeded.what, this.#limits, exceeded.limit).message);
    }
    const sudden = suddenEvents(command, before, after);
    // One command may overdraw, or a clip with very many markers could never be played.
    if (sudden > 0 && this.#budget.available("events", now) <= 0) {
      const what = "The count of markers and cycles that this client's commands set off in a second";
      throw new Refusal("rate-limited", overLimit(what, this.#limits, "clientEventsPerSecond").message);
    }
    return { bytes: growth.bytes, events: growth.events, suddenEvents: sudden };
  }

  add({ bytes, events, suddenEvents }: Addition): void {
    this.#total = { bytes: this.#total.bytes + bytes, events: this.#total.events + events };
    this.#budget.charge("events", suddenEvents);
  }

  #exceededLimit({ bytes, events, hostBytes }: Growth): { what: string; limit: keyof Limits } | undefined {
    const { clientHostBytes, clientEventsPerSecond } = this.#limits;
    const { shares } = this.#budget;
    if (bytes > 0 && hostBytes > clientHostBytes) {
      return { what: "The size in bytes of this client's playbacks on the host", limit: "clientHostBytes" };
    }
    if (bytes > 0 && this.#total.bytes + bytes > clientHostBytes * FULL_HOSTS_PER_SHARE * shares) {
      const what = `The size in bytes of this client's playbacks, divided by ${FULL_HOSTS_PER_SHARE} for each 20 hosts,`;
      return { what, limit: "clientHostBytes" };
    }
    if (events > 0 && this.#total.events + events > clientEventsPerSecond * shares) {
      const what = "For each 20 hosts, the count of markers and cycles that this client's playbacks pass in a second";
      return { what, limit: "clientEventsPerSecond" };
    }
    return undefined;
  }

  #makeSpace(now: number): void {
    for (const host of this.#hosts()) {
      host.forgetTombstones(SHORTEST_TOMBSTONE);
      this.#budget.charge("work", 10 + host.records.length * 2);
    }
    this.#recount(now);
  }

  #recount(now: number): void {
    let [bytes, events] = [0, 0];
    for (const host of this.#hosts()) {
      const load = loadOf(host.records);
      bytes += load.bytes;
      events += load.events;
    }
    this.#total = { bytes, events };
    this.#countedAt = now;
  }
}

interface Growth extends Load {
  /** The host's bytes afterwards. */
  readonly hostBytes: number;
}

function growthOf(before: Records, after: Records): Growth {
  const [old, load] = [loadOf(before), loadOf(after)];
  return { bytes: load.bytes - old.bytes, events: load.events - old.events, hostBytes: load.bytes };
}
