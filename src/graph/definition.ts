import { badArgument, checkArray, checkBoolean, checkFunction, checkNonNegative, checkObject } from "../base/checks.ts";
import { PlayheadError, quote } from "../base/errors.ts";
import { suggestNames } from "../base/nearest.ts";
import { checkOptionNames } from "../base/options.ts";
import { Catalog, type PlayOptions, type Point } from "../index.ts";
import { STATE_PLAY_OPTIONS } from "./play-options.ts";
import type { Conditions, State, Track, Tracks, Transition } from "./types.ts";

// Checks a definition as far as that can be done without a catalog, and copies it into the form that the rest reads.

export const ANY = "*";

export interface GraphState {
  readonly name: string;
  /** With the track and its defaults, and without the clip's. */
  readonly options: PlayOptions;
  readonly next: string | undefined;
  readonly blend: ((input: unknown) => readonly number[]) | undefined;
  readonly target: ((input: unknown) => Point) | undefined;
  readonly inputFade: number;
}

/** A track must be in one of these states. */
export interface Condition {
  readonly track: string;
  readonly states: readonly (string | null)[];
}

export interface GraphTransition extends Omit<Transition<unknown>, "from" | "while"> {
  readonly from: typeof ANY | readonly (string | null)[];
  readonly conditions: readonly Condition[];
}

export interface GraphTrack {
  readonly name: string;
  readonly states: ReadonlyMap<string, GraphState>;
  /** The track's `start`, as a transition from the empty track. */
  readonly start: GraphTransition | undefined;
  readonly transitions: readonly GraphTransition[];
}

/** The tracks by name, in order. */
export type Definition = ReadonlyMap<string, GraphTrack>;

/** The names of each track's states. */
type Names = ReadonlyMap<string, readonly string[]>;

const TRACK_FIELDS = ["start", "startWhile", "defaults", "states", "transitions"];
const DEFAULTS_FIELDS = [...STATE_PLAY_OPTIONS, "blend", "target", "inputFade"];
const TRANSITION_FIELDS = ["from", "to", "on", "when", "during", "while", "fadeIn", "authorityOnly"];

export function readDefinition(given: Tracks<unknown>): Definition {
  checkObject(given, "A graph's tracks");
  const names = new Map<string, string[]>();
  for (const [name, track] of Object.entries(given)) {
    checkOptionNames(track, `Graph track ${quote(name)}`, TRACK_FIELDS);
    names.set(name, Object.keys(checkObject(track.states, `Graph track ${quote(name)}: states`)));
  }
  return new Map(Object.entries(given).map(([name, track]) => [name, readTrack(name, track, names)]));
}

/** Whether the transition leads out of that state. */
export function leaves({ from, to }: GraphTransition, state: string | null): boolean {
  return from === ANY ? state !== to : from.includes(state);
}

/** The state, and those that follow it by `next`, each once. Empty for a name that is none of the track's states. */
export function chainOf(track: GraphTrack, first: string | null | undefined): GraphState[] {
  const chain: GraphState[] = [];
  let state = stateOf(track, first);
  for (; state && !chain.includes(state); state = stateOf(track, state.next)) chain.push(state);
  return chain;
}

export function stateOf(track: GraphTrack, name: string | null | undefined): GraphState | undefined {
  return typeof name === "string" ? track.states.get(name) : undefined;
}

/** Returns the name if it is one of `known`, and otherwise throws with the nearest. */
export function checkKnown(name: unknown, kind: string, known: readonly string[], where: string): string {
  if (typeof name !== "string") throw badArgument(where, `the name of a ${kind}`, name);
  if (known.includes(name)) return name;
  throw new PlayheadError("bad-argument", `${where}: there is no ${kind} ${quote(name)}.${suggestNames(name, known)}`);
}

function readTrack(name: string, track: Track<unknown>, names: Names): GraphTrack {
  const where = `Graph track ${quote(name)}`;
  const own = names.get(name) as string[];
  if (own.includes(ANY)) throw new PlayheadError("bad-argument", `${where}: "*" means any state, so it names none`);
  const defaults = checkOptionNames(track.defaults ?? {}, `${where}: defaults`, DEFAULTS_FIELDS);
  const readState = (state: string): GraphState => {
    const what = `${where}, state ${quote(state)}`;
    const given = checkOptionNames(track.states[state], what, [...DEFAULTS_FIELDS, "next"]);
    const merged: State<unknown> = Object.fromEntries([...defaults, ...given]);
    const { next, blend, target, inputFade = 0, ...options } = merged;
    if (next !== undefined) checkKnown(next, "state", own, `${what}: next`);
    if (blend !== undefined) checkFunction(blend, `${what}: blend`);
    if (target !== undefined) checkFunction(target, `${what}: target`);
    checkNonNegative(inputFade, `${what}: inputFade`);
    checkPlayOptions(state, options, what);
    return { name: state, options: { ...options, track: name }, next, blend, target, inputFade };
  };
  const transitions = checkArray(track.transitions ?? [], `${where}: transitions`) as Transition<unknown>[];
  return {
    name,
    states: new Map(own.map((state) => [state, readState(state)])),
    start: readStart(track, own, names, where),
    transitions: transitions.map((each, i) => readTransition(each, own, names, `${where}, transitions[${i}]`)),
  };
}

/** A play would refuse a bad value too, but a rare state may not be played until the game has shipped. */
function checkPlayOptions(name: string, defaults: PlayOptions, where: string): void {
  try {
    // A catalog holds a clip's defaults to the rules of play options.
    new Catalog([{ name, version: "1", duration: 1, defaults }]);
  } catch (cause) {
    if (!(cause instanceof PlayheadError)) throw cause;
    // The game may have raised its limits.
    if (cause.code !== "limit") throw new PlayheadError(cause.code, `${where}: ${cause.message}`);
  }
}

function readStart(track: Track<unknown>, own: string[], names: Names, where: string): GraphTransition | undefined {
  if (track.start === undefined && track.startWhile === undefined) return undefined;
  const to = checkKnown(track.start, "state", own, `${where}: start`);
  return { from: [null], to, conditions: readConditions(track.startWhile, names, `${where}: startWhile`) };
}

function readTransition(given: Transition<unknown>, own: string[], names: Names, where: string): GraphTransition {
  checkOptionNames(given, where, TRANSITION_FIELDS);
  const { on, when, during, fadeIn, authorityOnly } = given;
  const from = given.from === ANY ? ANY : readStates(given.from, own, `${where}: from`);
  const to = given.to === null ? null : checkKnown(given.to, "state", own, `${where}: to`);
  if (on === undefined && when === undefined) {
    const remedy = "For what follows the end of a state, give that state a `next`";
    throw new PlayheadError("bad-argument", `${where} needs \`on\` or \`when\`. ${remedy}.`);
  }
  if (on !== undefined && typeof on !== "string") throw badArgument(`${where}: on`, "the name of an event", on);
  if (when !== undefined) checkFunction(when, `${where}: when`);
  if (during !== undefined && typeof during !== "string") throw badArgument(`${where}: during`, "a string", during);
  if (during !== undefined && from !== ANY && from.includes(null)) {
    throw new PlayheadError("bad-argument", `${where}: the empty track has no window ${quote(during)}`);
  }
  if (fadeIn !== undefined) checkNonNegative(fadeIn, `${where}: fadeIn`);
  if (authorityOnly !== undefined) checkBoolean(authorityOnly, `${where}: authorityOnly`);
  const conditions = readConditions(given.while, names, `${where}: while`);
  return { from, to, on, when, during, fadeIn, authorityOnly, conditions };
}

function readConditions(given: Conditions | undefined, names: Names, where: string): Condition[] {
  return Object.entries(checkObject(given ?? {}, where)).map(([track, states]) => {
    checkKnown(track, "track", [...names.keys()], where);
    return { track, states: readStates(states, names.get(track) as string[], `${where}: track ${quote(track)}`) };
  });
}

function readStates(given: unknown, known: readonly string[], where: string): (string | null)[] {
  const list: unknown[] = Array.isArray(given) ? given : [given];
  if (list.length === 0) throw new PlayheadError("bad-argument", `${where} lists no state, so it never holds`);
  return list.map((name) => (name === null ? null : checkKnown(name, "state", known, where)));
}
