import { driverOfHost } from "../graph/driven-hosts.ts";
import type { Host } from "../playback/types.ts";

/** A driven host's states and last transition, as lines of text. Empty for a host with no driver. */
export function describeGraph(host: Host): string[] {
  const driver = driverOfHost.get(host);
  if (!driver) return [];
  const states = driver.tracks.map((track) => `${track}: ${nameOf(driver.state(track))}`).join(" · ");
  if (!driver.lastTransition) return [states];
  const { track, from, to, event, at } = driver.lastTransition;
  const cause = event === undefined ? "" : ` on ${event}`;
  const age = Math.max(0, Math.floor(host.now() - at));
  return [states, `last: ${track} ${nameOf(from)} → ${nameOf(to)}${cause}, ${age} s ago`];
}

function nameOf(state: string | null): string {
  return state ?? "(empty)";
}
