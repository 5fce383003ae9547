import { clamp } from "../../base/numbers.ts";
import type { Point } from "../../catalog/types.ts";
import { isActive } from "../../playback/record.ts";
import { weightAt } from "../../playback/timeline.ts";
import type { Layer } from "../../playback/types.ts";
import { cutIn, wasCut } from "./catch-up.ts";
import type { Member } from "./member.ts";

/** A layer as it was on the frame before its track froze. */
export interface FrozenLayer {
  /** Which of its pin's parts it shows. */
  readonly part: number;
  readonly cycle: number;
  readonly time: number;
  readonly weight: number;
  readonly target: Point | undefined;
}

/** One track's frozen layers, and how they share the picture with its live ones. */
export interface Freeze {
  readonly layers: ReadonlyMap<Member, readonly FrozenLayer[]>;
  frozenShare: number;
  liveShare: number;
  /** When the wait ended. */
  thawedAt?: number;
}

type FreezingMember = Member & {
  readonly lease: { readonly entries: readonly { readonly resident?: { readonly content: unknown } }[] } | undefined;
  readonly lateSince: number | undefined;
};

/** Fainter layers are not carried into another freeze, which bounds their number. */
const FAINTEST = 1e-3;

/** While a track's newest playback waits for content, what the track last showed stands in, so no rest pose flashes. */
export class Freezes {
  readonly byTrack = new Map<string, Freeze>();

  /** `shown` is the last frame's layers, and `fade` how long a thaw takes. */
  update(members: readonly FreezingMember[], shown: readonly Layer<unknown>[], now: number, fade: number): void {
    for (const member of members) {
      const { track } = member.handle;
      if (member.status !== "loading" || newestOn(members, track) !== member) continue;
      const freeze = this.byTrack.get(track);
      if (!freeze || freeze.thawedAt !== undefined) this.#freeze(track, members, shown);
    }
    for (const [track, { thawedAt }] of [...this.byTrack]) {
      const hasJumped = members.some((member) => member.handle.track === track && jumps(member));
      // Late news in a thaw starts it over from what is on screen.
      if (hasJumped && thawedAt !== undefined) this.#freeze(track, members, shown);
      const freeze = this.byTrack.get(track);
      const newest = newestOn(members, track);
      if (!freeze || newest?.status === "loading") continue;
      const isShowing = newest?.status === "showing";
      // A playback that never had to wait takes over by its own fade-in alone.
      freeze.thawedAt ??= isShowing && newest.lateSince === undefined && !hasJumped ? -Infinity : now;
      freeze.liveShare = fade > 0 ? clamp((now - freeze.thawedAt) / fade, 0, 1) : 1;
      const fullWeight = freeze.thawedAt === -Infinity ? (newest?.record.weight.to ?? 0) : 0;
      freeze.frozenShare = 1 - freeze.liveShare * (isShowing ? seenShare(members, track, fullWeight) : 1);
      if (freeze.frozenShare <= 0) this.byTrack.delete(track);
    }
  }

  #freeze(track: string, members: readonly FreezingMember[], shown: readonly Layer<unknown>[]): void {
    const layers = new Map<Member, FrozenLayer[]>();
    for (const member of members) {
      const own = shown.filter((layer) => layer.playback === member.handle && layer.track === track);
      const visible = own.filter(({ weight }) => weight >= FAINTEST);
      // A replay goes on after the thaw, and a done playback that has once left the picture must not come back.
      const kept = visible.length === 0 && member.timeline.isReplay ? own.slice(-1) : visible;
      const frozen = kept.flatMap(({ content, cycle = 0, time, weight, target }) => {
        const part = member.lease?.entries.findIndex((entry) => entry.resident?.content === content) ?? -1;
        return part >= 0 ? { part, cycle, time, weight, target } : [];
      });
      if (kept.length > 0) layers.set(member, frozen);
    }
    if (layers.size > 0) this.byTrack.set(track, { layers, frozenShare: 1, liveShare: 0 });
    else this.byTrack.delete(track);
  }
}

function jumps(member: Member): boolean {
  const { hasJumped, wasRefused } = member.timeline;
  return wasRefused || (hasJumped && !cutIn(member) && !wasCut(member));
}

function newestOn(members: readonly FreezingMember[], track: string): FreezingMember | undefined {
  const started = members.filter(({ handle: { record }, status }) => {
    return record.intent.track === track && status !== "scheduled" && status !== "over" && !record.replaced;
  });
  return started.findLast(({ handle }) => isActive(handle.record)) ?? started.at(-1);
}

/** Of the track's weight, or of `fullWeight` if that is more, the share that belongs to playbacks in the picture. */
function seenShare(members: readonly Member[], track: string, fullWeight: number): number {
  let seen = 0;
  let total = 0;
  for (const { record, timeline, status } of members) {
    const weight = record.intent.track === track && status !== "over" ? weightAt(record, timeline.at) : 0;
    total += weight;
    if (status === "showing") seen += weight;
  }
  total = Math.max(total, fullWeight);
  return seen < total ? seen / total : 1;
}
