import type { Catalog, CommandRequest, RecentPlay, TimeSpan } from "../index.ts";
import { isEndless, lengthOf } from "./clips.ts";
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
  const chain = latestChain(recent(track.name));
  const last = chain.at(-1);
  const emptyAt = last ? (last.leftAt ?? Infinity) + timeOwed(track, chain, host.catalog) : -Infinity;
  const empty = { state: null, play: undefined, isSteered: false, from: emptyAt, until: Infinity };
  const wasStopped = last?.leftAt !== undefined && (last.stopped || !last.ended);
  if (!last || wasStopped) return { stays: [empty], lateBy: 0, last: undefined };
  const stays = chain.map((play): Stay => {
    const state = play.playback.clip.name;
    const isSteered = play.startedAt !== undefined && stateOf(track, state)?.blend !== undefined;
    return { state, play, isSteered, from: play.startedAt ?? Infinity, until: play.leftAt ?? Infinity };
  });
  const state = stateOf(track, last.playback.clip.name);
  if (last.leftAt !== undefined || !state || !isEndless(state, host.catalog)) stays.push(empty);
  return { stays, lateBy: Math.max(...chain.map(({ lateBy }) => lateBy)), last };
}

/** The track's last play, what has followed it by being queued, and what is still to follow. */
function latestChain(plays: readonly RecentPlay[]): RecentPlay[] {
  const started = plays.filter(({ startedAt }) => startedAt !== undefined);
  const current = started.findLast(({ leftAt }) => leftAt === undefined);
  const end = current ? started.indexOf(current) : started.length - 1;
  let first = Math.max(0, end);
  while (first > 0 && started[first].command === "queue" && started[first - 1].ended) first--;
  return [...started.slice(first, end + 1), ...(current ? plays.slice(started.length) : [])];
}

/** How long the `next`s would have played that a client left out. It must not get to the empty track sooner for that. */
function timeOwed(track: GraphTrack, chain: readonly RecentPlay[], catalog: Catalog): number {
  const last = chain[chain.length - 1];
  if (!last.byClient || !last.ended) return 0;
  const names = chain.map(({ playback }) => playback.clip.name);
  const rest = chainOf(track, stateOf(track, names.at(-1))?.next);
  // A ring runs out while its driver gets no frames, so only its first round is owed.
  const isRing = rest.at(-1)?.next !== undefined;
  if (isRing && chain[0].command === "queue") return 0;
  return rest.reduce((sum, state) => sum + (names.includes(state.name) ? 0 : lengthOf(state, catalog)), 0);
}
