import type { Catalog, CommandRequest, RecentPlay, TimeSpan } from "../index.ts";
import { lengthOf } from "./clips.ts";
import type { GraphTrack } from "./definition.ts";
import { chainOf, stateOf } from "./definition.ts";

// The states that a track has been in on the authority since its last play or stop. A client's commands run in order,
// so an honest owner saw one of these. Instants are on the host's clock.

/** A stay in one state. `until` is Infinity while it lasts, and `from` is Infinity for a state that is queued. */
export interface Stay extends TimeSpan {
  readonly state: string | null;
  /** Undefined for the empty track. */
  readonly play: RecentPlay | undefined;
  /** Whether the owner steers a blend in it. The point sets the pace, so its timing differs between the machines. */
  readonly isSteered: boolean;
}

export interface Timeline {
  /** Oldest first, and never empty. */
  readonly stays: readonly Stay[];
  /** By how much the owner's screen may have been ahead of it. */
  readonly lateBy: number;
  /** What a `queue` would follow. Undefined when the track was stopped, or has played nothing lately. */
  readonly last: RecentPlay | undefined;
}

export function timelineOf(track: GraphTrack, { recent, host }: CommandRequest): Timeline {
  const plays = recent(track.name);
  const started = plays.filter(({ startedAt }) => startedAt !== undefined);
  const newest = started.findLast(({ leftAt }) => leftAt === undefined) ?? started.at(-1);
  if (!newest || (newest.leftAt !== undefined && (newest.stopped || !newest.ended))) {
    return { stays: [emptyAfter(newest, track, host.catalog)], lateBy: 0, last: undefined };
  }
  const end = started.indexOf(newest);
  let first = end;
  while (first > 0 && started[first].command === "queue" && started[first - 1].ended) first--;
  const chain = [...started.slice(first, end + 1), ...plays.slice(started.length)];
  const stays: Stay[] = chain.map((play) => {
    const state = play.playback.clip.name;
    const isSteered = stateOf(track, state)?.blend !== undefined;
    return { state, play, isSteered, from: play.startedAt ?? Infinity, until: play.leftAt ?? Infinity };
  });
  const last = chain[chain.length - 1];
  stays.push(emptyAfter(last, track, host.catalog));
  return { stays, lateBy: Math.max(...chain.map(({ lateBy }) => lateBy)), last };
}

function emptyAfter(last: RecentPlay | undefined, track: GraphTrack, catalog: Catalog): Stay {
  if (!last) return { state: null, play: undefined, isSteered: false, from: -Infinity, until: Infinity };
  // A client that never queues a `next` must not get to the empty track any sooner for it.
  const skipped = last.byClient && last.ended ? chainOf(track, stateOf(track, last.playback.clip.name)?.next) : [];
  const owed = skipped.reduce((sum, state) => sum + lengthOf(state, catalog), 0);
  return { state: null, play: undefined, isSteered: false, from: (last.leftAt ?? Infinity) + owed, until: Infinity };
}
