import { useMemo, useSyncExternalStore } from "react";
import type { Clip } from "../../pose/index.ts";
import type { Replica } from "../../replica/replica.ts";
import { useDriver } from "./provider.ts";

/**
 * The ids of the authority's hosts that are in view. The component renders again when one comes or goes.
 *
 * @example
 * ```jsx
 * return useHostIds().map((id) => <Character key={id} id={id} />);
 * ```
 */
export function useHostIds(): readonly string[] {
  const { replica } = useDriver("useHostIds");
  const { subscribe, read } = useMemo(() => watchIds(replica), [replica]);
  return useSyncExternalStore(subscribe, read, read);
}

function watchIds(replica: Replica<Clip>) {
  let ids: readonly string[] = [];
  let isStale = true;
  return {
    subscribe(changed: () => void): () => void {
      let isQueued = false;
      // React reads at every call, and a join brings a whole room's hosts in one update.
      const queue = () => {
        if (isQueued) return;
        isQueued = true;
        queueMicrotask(() => {
          isQueued = false;
          isStale = true;
          changed();
        });
      };
      const stops = [replica.on("hostEntered", queue), replica.on("hostLeft", queue)];
      // Hosts may have come since the render.
      queue();
      return () => {
        for (const stop of stops) stop();
      };
    },
    read(): readonly string[] {
      if (!isStale) return ids;
      isStale = false;
      const now = replica.hosts().flatMap((host) => ("destroy" in host ? [] : host.id));
      if (now.length !== ids.length || now.some((id, i) => id !== ids[i])) ids = now;
      return ids;
    },
  };
}
