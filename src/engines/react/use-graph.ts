import { useCallback, useEffect, useInsertionEffect, useMemo, useRef, useState, useSyncExternalStore } from "react";
import type { Graph } from "../../graph/index.ts";
import type { Host } from "../../playback/types.ts";
import { useDriver } from "./provider.ts";

/** A graph that is running on a host. */
export interface GraphBinding<States, Event> {
  /** As a driver's. It stays the same function for as long as the graph and the host do. */
  send: (event: Event) => boolean;
  /** Each track's state, or null for an empty one. */
  states: { readonly [Track in keyof States]: States[Track] | null };
}

/**
 * Drives a graph on a host, with what `input` returns before each frame. The component renders again when a state
 * changes. On a host that this client does not own it only reads the states. `input` may be new on every render.
 *
 * @example
 * ```jsx
 * const { host, ref } = useHost(id);
 * const { send } = useGraph(graph, host, () => ({ speed: stick.length() }));
 * return <primitive ref={ref} object={scene} onClick={() => send("attack")} />;
 * ```
 */
export function useGraph<Input, States extends Record<string, string>, Event extends string>(
  graph: Graph<Input, States, Event>,
  host: Host | undefined,
  input: () => NoInfer<Input>,
): GraphBinding<States, Event> {
  const frames = useDriver("useGraph");
  const driver = useMemo(() => host && graph.drive(host), [graph, host]);
  const latestInput = useRef(input);
  useInsertionEffect(() => {
    latestInput.current = input;
  });
  const [, setFailure] = useState();
  useEffect(() => {
    return frames.beforeUpdate(() => {
      try {
        driver?.update(latestInput.current());
      } catch (cause) {
        // Thrown here it would end the frames of the whole canvas. Thrown from an updater it reaches an error boundary.
        setFailure(() => {
          throw cause;
        });
      }
    });
  }, [frames, driver]);
  const read = () => JSON.stringify(graph.tracks.map((track) => [track, driver?.state(track) ?? null]));
  const states = useSyncExternalStore(frames.subscribe, read, read);
  const send = useCallback((event: Event) => driver?.send(event) ?? false, [driver]);
  return useMemo(
    () => ({ send, states: Object.fromEntries(JSON.parse(states)) as GraphBinding<States, Event>["states"] }),
    [send, states],
  );
}
