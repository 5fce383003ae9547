import { Catalog, Replica } from "playhead";
import { onTestFinished, vi } from "vitest";

export const catalog = new Catalog([
  { name: "idle", version: "1", duration: 2 },
  { name: "walk", version: "1", duration: 600 },
]);

/** Polls until `check` gives something truthy, and returns that. */
export const until = (check) => vi.waitUntil(check, { timeout: 30_000, interval: 10 });

/** A replica that updates itself until the test ends. */
export function liveReplica() {
  const replica = new Replica({ load: async (clip) => clip.name });
  const frames = setInterval(() => replica.update(), 10);
  onTestFinished(() => clearInterval(frames));
  return replica;
}

/** Waits until the replica has this playback of the authority's, and returns its own handle. */
export function seen(replica, playback) {
  return until(() => {
    const shown = replica.host(playback.hostId).track(playback.track);
    return shown?.id === playback.id && shown;
  });
}

export const withCode = (code) => ({ name: "PlayheadError", code });
