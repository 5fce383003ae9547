import { clamp } from "../base/numbers.ts";
import { isActive } from "../playback/record.ts";
import { weightAt } from "../playback/timeline.ts";
import type { Showing } from "./showing.ts";
import type { Slot } from "./slot.ts";

export interface FrozenLayer {
  readonly part: number;
  readonly cycle: number;
  readonly time: number;
  readonly weight: number;
}

/** How much of a track's frozen layers, and of its live ones, is in the picture. */
export interface Shares {
  frozen: number;
  live: number;
  /** When the wait ended. */
  thawedAt?: number;
}

/** Fainter layers are not carried into another freeze, which bounds their number. */
const FAINTEST = 1e-3;

/** While a track's newest playback waits for content, what the track last showed stands in, so no rest pose flashes. */
export class Freezes<Content> {
  readonly byTrack = new Map<string, Shares>();

  /** Made only for a host that needs one. */
  static isNeeded<Content>(showings: readonly Showing<Content>[]): boolean {
    return showings.some(isLoading);
  }

  /** `shown` is the last frame's layers. */
  update(showings: readonly Showing<Content>[], shown: readonly Slot<Content>[], now: number, fade: number): void {
    for (const showing of showings) {
      const { track } = showing.record.intent;
      if (showing.status !== "loading" || newestOn(showings, track) !== showing) continue;
      const shares = this.byTrack.get(track);
      if (!shares || shares.thawedAt !== undefined) this.#freeze(track, showings, shown);
    }
    if (this.byTrack.size === 0) return;
    for (const [track, shares] of this.byTrack) {
      const newest = newestOn(showings, track);
      if (newest?.status === "loading") continue;
      const isShowing = newest?.status === "showing";
      // A playback that never had to wait takes over by its own fade-in alone.
      shares.thawedAt ??= isShowing && newest.lateSince === undefined ? -Infinity : now;
      shares.live = fade > 0 ? clamp((now - shares.thawedAt) / fade, 0, 1) : 1;
      const fullWeight = shares.thawedAt === -Infinity ? (newest?.record.weight.to ?? 0) : 0;
      // On a paused host the fades stand, and frozen layers would stay for as long.
      const fadesRun = isShowing && newest.handle.owner.clock.frozenAt === undefined;
      shares.frozen = 1 - shares.live * (fadesRun ? seenShare(showings, track, fullWeight) : 1);
      if (shares.frozen <= 0) this.#end(track, showings);
    }
  }

  clear(showings: readonly Showing<Content>[]): void {
    for (const track of this.byTrack.keys()) this.#end(track, showings);
  }

  #freeze(track: string, showings: readonly Showing<Content>[], shown: readonly Slot<Content>[]): void {
    this.#end(track, showings);
    for (const showing of showings) {
      const own = shown.filter((slot) => slot.playback === showing.handle && slot.track === track);
      const visible = own.filter(({ weight }) => weight >= FAINTEST);
      // A replay goes on after the thaw, and a done playback that has once left the picture must not come back.
      const layers = visible.length === 0 && showing.replay ? own.slice(-1) : visible;
      if (layers.length === 0) continue;
      const partOf = (content: Content) =>
        showing.holding?.entries.findIndex((entry) => entry.resident?.content === content) ?? -1;
      const frozen = layers.map(({ content, cycle, time, weight }) => ({ part: partOf(content), cycle, time, weight }));
      showing.frozen = frozen.filter(({ part }) => part >= 0);
      this.byTrack.set(track, { frozen: 1, live: 0 });
    }
  }

  #end(track: string, showings: readonly Showing<Content>[]): void {
    this.byTrack.delete(track);
    for (const showing of showings) if (showing.record.intent.track === track) showing.frozen = undefined;
  }
}

const isLoading = ({ status }: { status: string }) => status === "loading";

function newestOn<Content>(showings: readonly Showing<Content>[], track: string): Showing<Content> | undefined {
  const started = showings.filter(({ handle: { record }, status }) => {
    return record.intent.track === track && status !== "scheduled" && status !== "over" && !record.replaced;
  });
  return started.findLast(({ handle }) => isActive(handle.record)) ?? started.at(-1);
}

/** Of the track's weight, or of `fullWeight` if that is more, the share that belongs to playbacks in the picture. */
function seenShare<Content>(showings: readonly Showing<Content>[], track: string, fullWeight: number): number {
  let seen = 0;
  let total = 0;
  for (const { record, at, status } of showings) {
    const weight = record.intent.track === track && status !== "over" ? weightAt(record, at) : 0;
    total += weight;
    if (status === "showing") seen += weight;
  }
  total = Math.max(total, fullWeight);
  return seen < total ? seen / total : 1;
}
