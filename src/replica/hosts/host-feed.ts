import type { ReplicaContext } from "../context.ts";
import { DelayedNews, firstShownOf } from "./delayed-news.ts";
import type { HostSnapshot } from "./host-snapshot.ts";
import { ViewDelay } from "./view-delay.ts";

export type Leaving = "destroyed" | "hidden";

/** The host that a feed is for. */
export interface FedHost {
  /** The game has been told that it is there. */
  readonly isAnnounced: boolean;
  /** The feed's `snapshot` has changed. It was `before`. */
  snapshotChanged(before: HostSnapshot | undefined): void;
  /** The view has reached its leaving. */
  left(reason: Leaving): void;
  catchUp(now: number): number;
}

/** Passes what the authority says of one host through the view delay. With no delay it passes at once. */
export class HostFeed<Content> {
  /** The last that the authority has said. */
  latest: HostSnapshot | undefined;
  /** What it had said by the instant that is shown. */
  snapshot: HostSnapshot | undefined;
  /** After a join, until the host has taken it: the playbacks up to this epoch were under way before. */
  joinedUpTo: number | undefined;
  /** The host's own delay, in place of the replica's. */
  ownDelay: number | undefined;
  /** These two are made with the first delay. */
  delay: ViewDelay | undefined;
  held: DelayedNews<Content> | undefined;
  #packetSentAt: number | undefined;
  readonly #host: FedHost;
  readonly #context: ReplicaContext<Content>;

  constructor(host: FedHost, context: ReplicaContext<Content>) {
    this.#host = host;
    this.#context = context;
  }

  /** How far in the past the host is shown. */
  lagAt(now: number): number {
    return this.snapshot ? (this.delay?.at(now) ?? 0) : 0;
  }

  /** The delay that the view is eased towards. */
  get wantedDelay(): number {
    return this.snapshot?.isOwned ? 0 : (this.ownDelay ?? this.#context.viewDelay);
  }

  /** Takes the authority's word, which was sent at `sentAt`. */
  tell(news: HostSnapshot, isJoin: boolean, sentAt: number): void {
    const now = this.#context.clock.now();
    const { latest, snapshot } = this;
    const before = latest?.number === news.number && latest.spawnedIn === news.spawnedIn ? latest : undefined;
    // An id that has returned does not wait for its leaving to show. Nor does a restore, which may put the clock back.
    const isRestored = before !== undefined && before.run !== news.run;
    if (snapshot && (!before || isRestored)) this.showUntil(Infinity);
    if (this.snapshot && !before) this.leaveNow("destroyed");
    this.#beginPacket(sentAt, now);
    const { run, isOwned } = news;
    this.latest = news;
    if (this.snapshot?.isOwned !== isOwned || this.snapshot.run !== run) {
      this.#show({ ...(this.snapshot ?? news), run, isOwned });
      this.aimDelay();
    }
    const viewTime = run.timeAt(now) - this.lagAt(now);
    const holds = this.#holdsNews(now) && !isRestored;
    const shown = !holds ? news : (before ?? firstShownOf(news, viewTime, isJoin));
    if (shown !== before) this.#show(shown);
    if (isJoin) this.joinedUpTo = (before ? news : shown).records.at(-1)?.epoch ?? 0;
    if (!holds) return;
    this.held?.add(shown, news, sentAt);
    this.showUntil(viewTime);
  }

  /** The authority said at `sentAt` that the host is gone. */
  leave(reason: Leaving, sentAt: number): void {
    this.latest = undefined;
    if (this.#host.isAnnounced) this.whenShown(sentAt, () => this.leaveNow(reason));
    else this.leaveNow(reason);
  }

  leaveNow(reason: Leaving): void {
    this.latest = undefined;
    this.showUntil(Infinity);
    this.#host.left(reason);
    this.joinedUpTo = this.delay = this.held = undefined;
    this.#show(undefined);
  }

  /** Runs `act` when news that was sent at `sentAt` shows. */
  whenShown(sentAt: number, act: () => void): void {
    const now = this.#context.clock.now();
    this.#beginPacket(sentAt, now);
    if (this.#holdsNews(now)) this.held?.defer(sentAt, act);
    else act();
  }

  /** Eases the view to the delay that it should have. A host that the game has not heard of yet starts there. */
  aimDelay(): void {
    const { snapshot, wantedDelay } = this;
    if (!snapshot || (!this.delay && wantedDelay === 0)) return;
    const { presentation, clock } = this.#context;
    if (!this.delay || !this.#host.isAnnounced) {
      const offset = () => this.snapshot?.run.clock.offset ?? 0;
      this.delay = new ViewDelay(this.#host.isAnnounced ? 0 : wantedDelay, offset, presentation);
      // Its layers must take the new time base.
      this.#host.snapshotChanged(snapshot);
    }
    this.held ??= new DelayedNews(presentation.content);
    this.delay.aimAt(wantedDelay, clock.now());
  }

  /** Lets the held news through that is due by `viewTime`. */
  showUntil(viewTime: number): void {
    while (this.snapshot && this.held && this.held.size > 0 && this.held.nextAt <= viewTime) {
      const { snapshot, acts } = this.held.takeNext(this.snapshot);
      this.#show(snapshot);
      for (const act of acts) act();
    }
  }

  /**
   * What fell due since the last frame must be shown at its own instant, before late news is mixed in. That is done
   * once for a packet, or its answers could be shown without its snapshot.
   */
  #beginPacket(sentAt: number, now: number): void {
    if (!this.#holdsNews(now) || sentAt === this.#packetSentAt) return;
    this.#packetSentAt = sentAt;
    if (this.#context.hasFrames(now)) this.#host.catchUp(now);
  }

  #holdsNews(now: number): boolean {
    return this.lagAt(now) > 0 || (this.held?.size ?? 0) > 0;
  }

  #show(snapshot: HostSnapshot | undefined): void {
    const before = this.snapshot;
    this.snapshot = snapshot;
    this.#host.snapshotChanged(before);
  }
}
