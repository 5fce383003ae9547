import { badArgument } from "../base/checks.ts";
import { checkSettings } from "../base/options.ts";
import type { Catalog } from "../index.ts";
import { authorize } from "./authorize.ts";
import { checkAgainstCatalog } from "./clips.ts";
import { readDefinition } from "./definition.ts";
import { GraphDriver } from "./driver.ts";
import { toMermaid } from "./mermaid.ts";
import type { CheckedTracks, EventsOf, Graph, GraphOptions, StatesOf, Tracks } from "./types.ts";

/**
 * Makes a state machine that client and server share. A wrong name throws, here or on the first `update`.
 * TypeScript infers the states and events, and the input from an annotated `when`, `blend` or `target`.
 *
 * @example
 * const graph = defineGraph({
 *   base: {
 *     start: "idle",
 *     states: { idle: { loop: true }, slash: { next: "idle" } },
 *     transitions: [{ from: "idle", to: "slash", on: "attack" }],
 *   },
 * });
 * const authority = new Authority({ catalog, authorize: graph.authorize });
 * const driver = graph.drive(replica.host("hero"));
 */
export function defineGraph<Input, const T extends Tracks<Input> = Tracks<Input>>(
  tracks: T & Tracks<Input> & NoInfer<CheckedTracks<Input, T>>,
  options?: GraphOptions,
): Graph<Input, StatesOf<T>, EventsOf<T>>;
/**
 * Names the input's type once. It takes a call of its own, since TypeScript infers nothing in a call that is given a type.
 *
 * @example
 * const graph = defineGraph<{ speed: number }>()({
 *   base: { start: "move", states: { move: { loop: true, blend: (input) => [input.speed] } } },
 * });
 */
export function defineGraph<Input>(): <const T extends Tracks<Input>>(
  tracks: T & NoInfer<CheckedTracks<Input, T>>,
  options?: GraphOptions,
) => Graph<Input, StatesOf<T>, EventsOf<T>>;
export function defineGraph(...given: [tracks?: Tracks<unknown>, options?: GraphOptions]): unknown {
  return given.length === 0 ? makeGraph : makeGraph(given[0] as Tracks<unknown>, given[1]);
}

function makeGraph(tracks: Tracks<unknown>, options: GraphOptions = {}): Graph<unknown> {
  const { inputBuffer } = checkSettings(options, "defineGraph", { inputBuffer: 0.15 }, []);
  const definition = readDefinition(tracks);
  const transitions = [...definition.values()].flatMap((track) => track.transitions);
  const events = [...new Set(transitions.flatMap(({ on }) => on ?? []))];
  const fitting = new WeakSet<Catalog>();
  const check = (catalog: Catalog) => {
    if (fitting.has(catalog)) return;
    checkAgainstCatalog(definition, catalog);
    fitting.add(catalog);
  };
  return {
    tracks: Object.freeze([...definition.keys()]),
    drive(host) {
      if (typeof host?.track !== "function") throw badArgument("drive: host", "a host", host);
      return new GraphDriver({ definition, events, inputBuffer, check }, host);
    },
    authorize(request) {
      check(request.host.catalog);
      return authorize(definition, request);
    },
    toMermaid: () => toMermaid(definition),
  };
}
