import { useEffect, useInsertionEffect, useRef, useSyncExternalStore } from "react";
import type { ReplicaEvents, ReplicaPlayback } from "../../replica/types.ts";
import { useDriver } from "./provider.ts";

/**
 * What a host's track is playing. The component renders again when that is another playback, or its `state`, `paused`
 * or `predicted` changes, and not as time passes: read `time` in `useFrame`.
 */
export function usePlayback(hostId: string, track = "base"): ReplicaPlayback | undefined {
  const driver = useDriver("usePlayback");
  const current = () => driver.replica.host(hostId).track(track);
  const describe = () => {
    const playback = current();
    return playback && `${playback.key} ${playback.state} ${playback.paused} ${playback.predicted}`;
  };
  useSyncExternalStore(driver.subscribe, describe, describe);
  return current();
}

/** Listens to the replica while the component is mounted. The listener may be a new function on every render. */
export function useReplicaEvent<K extends keyof ReplicaEvents>(
  type: K,
  listener: (event: ReplicaEvents[K]) => void,
): void {
  const { replica } = useDriver("useReplicaEvent");
  const latest = useRef(listener);
  useInsertionEffect(() => {
    latest.current = listener;
  });
  useEffect(() => replica.on(type, (event) => latest.current(event)), [replica, type]);
}
