import { PlayheadError, quote } from "../base/errors.ts";
import { suggestNames } from "../base/nearest.ts";
import type { Catalog, ClipInfo, Marker, PlayOptions } from "../index.ts";
import type { Definition, GraphState, GraphTrack, GraphTransition } from "./definition.ts";
import { ANY, chainOf, checkKnown, stateOf } from "./definition.ts";

// What a graph means once its clips are known.

/** Throws at the first name that the catalog does not have, and at a state that its clip cannot be. */
export function checkAgainstCatalog(definition: Definition, catalog: Catalog): void {
  for (const track of definition.values()) {
    const where = `Graph track ${quote(track.name)}`;
    for (const state of track.states.values()) checkState(state, catalog, where);
    for (const { from, during } of track.transitions) {
      if (during === undefined) continue;
      const windowsOf = (state: string | null) => windowNames(catalog.get(state as string) as ClipInfo, catalog);
      if (from === ANY) checkKnown(during, "window", [...track.states.keys()].flatMap(windowsOf), where);
      else
        for (const state of from)
          checkKnown(during, "window", windowsOf(state), `${where}, state ${quote(`${state}`)}`);
    }
  }
}

/** All the options that the state is played with, its clip's defaults included. */
export function optionsOf(state: GraphState, catalog: Catalog): PlayOptions {
  return { ...catalog.get(state.name)?.defaults, ...state.options };
}

/** Whether the state, or one that is queued behind it, is locked. A client can then neither play nor command it. */
export function isLocked(track: GraphTrack, name: string | null, catalog: Catalog): boolean {
  return chainOf(track, name).some((state) => state.options.locked ?? catalog.get(state.name)?.defaults?.locked);
}

export function isOpenToClients(track: GraphTrack, transition: GraphTransition, catalog: Catalog): boolean {
  return !transition.authorityOnly && !isLocked(track, transition.to, catalog);
}

/** The fade of a transition to null. */
export function stopFade(
  track: GraphTrack,
  { fadeIn }: GraphTransition,
  from: string | null,
  catalog: Catalog,
): number {
  const state = stateOf(track, from);
  return fadeIn ?? (state && optionsOf(state, catalog).fadeOut) ?? 0;
}

/** Whether the authority lets a client play it only while no other such clip plays. */
export function isExclusive(clip: ClipInfo, catalog: Catalog): boolean {
  const isGuarded = markersOf(clip, catalog).some(({ kind }) => kind === "gameplay" || kind === "claim");
  return isGuarded && !clip.clientMay?.includes("overlap");
}

/** Whether only a transition ends the state. */
export function isEndless(state: GraphState, catalog: Catalog): boolean {
  const { loop, hold = false } = optionsOf(state, catalog);
  return loop === true || hold || catalog.get(state.name)?.control !== undefined;
}

/** For how many seconds a state that ends plays. A blend space counts as its longest clip. */
export function lengthOf(state: GraphState, catalog: Catalog): number {
  const { loop, speed = 1 } = optionsOf(state, catalog);
  const duration = Math.max(...partsOf(catalog.get(state.name) as ClipInfo, catalog).map((part) => part.duration));
  return (duration * (typeof loop === "number" ? loop : 1)) / (Math.abs(speed) || 1);
}

function checkState(state: GraphState, catalog: Catalog, track: string): void {
  const { name } = state;
  const clip = catalog.get(name);
  if (!clip) {
    const problem = `there is no clip ${quote(name)}, and a state is named by its clip.`;
    throw new PlayheadError("unknown-clip", `${track}: ${problem}${suggestNames(name, catalog.names())}`);
  }
  const refuse = (problem: string) => new PlayheadError("bad-argument", `${track}, state ${quote(name)} ${problem}`);
  if (state.blend && !clip.points) throw refuse("has a `blend`, but is no blend space");
  if (state.target && !clip.control) throw refuse("has a `target`, but is no control");
  if (state.next !== undefined && isEndless(state, catalog)) {
    throw refuse("never ends, so it cannot have a `next`. Give it `loop: false` and `hold: false`, or a transition");
  }
}

function windowNames(clip: ClipInfo, catalog: Catalog): string[] {
  return markersOf(clip, catalog).flatMap(({ name, duration }) => (duration ? name : []));
}

function markersOf(clip: ClipInfo, catalog: Catalog): Marker[] {
  return partsOf(clip, catalog).flatMap(({ markers }) => markers ?? []);
}

function partsOf(clip: ClipInfo, catalog: Catalog): ClipInfo[] {
  return clip.points?.map((point) => catalog.get(point.clip, point.version) as ClipInfo) ?? [clip];
}
