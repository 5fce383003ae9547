import { type Clock, INSTANT } from "../base/clock.ts";
import { DueQueue } from "../base/due-queue.ts";
import { PlayheadError, quote } from "../base/errors.ts";
import type { EventQueue } from "../base/events.ts";
import { type Limits, overLimit } from "../base/limits.ts";
import { checkName } from "../base/names.ts";
import { randomId } from "../base/random-id.ts";
import type { Context } from "./handle.ts";
import { withReason } from "./host-clock.ts";
import type { LiveHost } from "./live-host.ts";
import { NONE } from "./record.ts";

/** The hosts that one machine decides about: all of an authority's, or a replica's local ones. */
export class World<H extends LiveHost = LiveHost> implements Context {
  readonly run = randomId();
  readonly hosts = new Map<string, H>();
  readonly due = new DueQueue<LiveHost>();
  readonly clock: Clock;
  readonly events: EventQueue;
  readonly limits: Readonly<Limits>;
  /** How long a tombstone is kept, at least. */
  readonly keepFor: number;
  pauseReasons: readonly string[] = NONE;
  lastHostNumber = 0;
  /** Playbacks that are not done. */
  playbacks = 0;

  constructor({ clock, events, limits }: Context, keepFor: number) {
    this.clock = clock;
    this.events = events;
    this.limits = limits;
    this.keepFor = keepFor;
  }

  checkNewId(id: string): void {
    if (this.hosts.has(checkName(id, "a host's id", this.limits))) {
      throw new PlayheadError("duplicate-host", `There is a host ${quote(id)} already. Destroy it, or use another id.`);
    }
    if (this.hosts.size >= this.limits.hosts) throw overLimit("The count of hosts", this.limits, "hosts");
  }

  setPaused(reason: string | undefined, isOn: boolean): void {
    const wasPaused = this.pauseReasons.length > 0;
    const reasons = withReason(this.pauseReasons, reason, isOn, this.limits);
    const now = this.clock.now();
    this.runDue(now);
    this.events.checkCapacity();
    this.pauseReasons = reasons;
    if (wasPaused !== reasons.length > 0) for (const host of this.hosts.values()) host.applyPauses(now);
  }

  /** Does all that is due, over all hosts in the order of time. A full event queue leaves the rest for later. */
  runDue(now: number): void {
    for (let host = this.due.first(); host && host.dueAt <= now + INSTANT; host = this.due.first()) {
      if (this.events.isFull) return;
      host.step();
    }
  }
}
