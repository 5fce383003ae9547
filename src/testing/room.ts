import type { AuthorityEvents, AuthorityOptions } from "../authority/types.ts";
import { badArgument, checkObject } from "../base/checks.ts";
import { Catalog } from "../catalog/catalog.ts";
import type { ClipInfo } from "../catalog/types.ts";
import { Authority } from "../index.ts";
import { TestClient, type TestClientOptions } from "./client.ts";
import { EventLog, SHARED_EVENTS } from "./event-log.ts";
import { seededRandom } from "./random.ts";
import { periodOf, settle, VirtualTime } from "./virtual-time.ts";

/** An authority's own options, and the machine that it runs on. */
export interface TestRoomOptions extends Omit<AuthorityOptions, "catalog" | "nowSeconds"> {
  /** A catalog, or the clips to make one of. */
  catalog: Catalog | Iterable<ClipInfo>;
  /** Decides every draw of the clocks and networks. Default 1. */
  seed?: number;
  /** Calls of the authority's `update()` in a second. Default 20. */
  tickRate?: number;
}

/** What a room does with a client, whatever its content is. */
type Member = Pick<TestClient, "frame" | "disconnect">;

/**
 * An authority and its clients in virtual time.
 *
 * @example
 * const room = new TestRoom({ catalog: [{ name: "wave", version: "1", duration: 2 }] });
 * const screen = room.join("ada", { network: { delay: 0.1, loss: 0.2 } }).show("knight");
 * room.authority.spawn("knight").play("wave");
 * await room.advance(1.5);
 * screen.layers; // [{ clip: "wave", time: 1.5, weight: 1, … }]
 */
export class TestRoom {
  /** The true time, which no machine in the room can read. */
  readonly time = new VirtualTime();
  /** The room's seeded source of numbers in [0, 1). */
  readonly random: () => number;
  /** The authority's catalog. */
  readonly catalog: Catalog;
  /** All that its authorities have emitted. */
  readonly events = new EventLog<AuthorityEvents>();
  /** While true the authority gets packets but no ticks. */
  frozen = false;
  #authority: Authority;
  readonly #options: Omit<AuthorityOptions, "catalog">;
  readonly #members = new Set<Member>();

  constructor(options: TestRoomOptions) {
    checkObject(options, "The options of TestRoom");
    const { catalog, seed = 1, tickRate = 20, ...ofAuthority } = options;
    if (!(catalog instanceof Catalog || typeof catalog?.[Symbol.iterator] === "function")) {
      throw badArgument("catalog", "a Catalog or a list of clips", catalog);
    }
    this.random = seededRandom(seed);
    this.catalog = catalog instanceof Catalog ? catalog : new Catalog(catalog, { limits: options.limits });
    this.#options = ofAuthority;
    this.#authority = this.#start();
    const period = periodOf(tickRate, "tickRate");
    this.time.every(period, () => this.tick(), this.random() * period);
  }

  /** The authority under test. `restart` replaces it. */
  get authority(): Authority {
    return this.#authority;
  }

  /** Adds a machine and connects it. A second one with the same id is a reloaded page. */
  join<Content = ClipInfo>(id: string, options: TestClientOptions<Content> = {}): TestClient<Content> {
    const client = new TestClient(this, id, options);
    this.#members.add(client);
    return client;
  }

  /** One `update()` of the authority now, unless the room is frozen. */
  tick(): void {
    if (!this.frozen) this.#authority.update();
  }

  /** Runs the room for `seconds`, and ends with a tick and a frame for each client, so that all is up to date. */
  async advance(seconds: number): Promise<void> {
    await this.time.advance(seconds);
    this.tick();
    for (const member of this.#members) member.frame();
    await settle();
  }

  /** Replaces the authority with one on another clock, empty or restored from `saved`. Every client is disconnected. */
  restart(saved?: Uint8Array): void {
    const next = this.#start(saved);
    for (const member of this.#members) member.disconnect();
    this.#authority = next;
  }

  /** @internal */
  forget(member: Member): void {
    this.#members.delete(member);
  }

  #start(saved?: Uint8Array): Authority {
    const offset = 10_000 * this.random();
    const options = { ...this.#options, catalog: this.catalog, nowSeconds: () => offset + this.time.now };
    const authority = saved ? Authority.restore(saved, options) : new Authority(options);
    this.events.listen(authority, { ...SHARED_EVENTS, claim: true }, this.time);
    return authority;
  }
}
