// Weights that summed to 1 go on doing so, however late the news and however many plays it brings.
import { FULL_TRACK } from "../commands.mjs";

const WEIGHT_ROUNDING = 0.01;
const SETTLING = 1.5;

const sumOf = ({ layers }) => layers.reduce((sum, { track, weight }) => (track === FULL_TRACK ? sum + weight : sum), 0);

export function checkSums(world) {
  /** Judged at the next step, when the outcomes of this one are known. */
  const suspects = [];
  let restarts = 0;
  let restartedAt = -Infinity;
  world.on("frames", (player, hostId, before, after) => {
    if (restarts !== world.restarts) [restarts, restartedAt] = [world.restarts, world.time.now];
    // A forged packet or a flood may ask for any weight.
    if (world.counts["forged-packets"] || world.counts.floods) return;
    if (Math.abs(sumOf(before) - 1) > 1e-6 || Math.abs(sumOf(after) - 1) <= WEIGHT_ROUNDING) return;
    // An older save takes back plays that a delayed view still shows.
    if (world.time.now < restartedAt + SETTLING) return;
    // A clip that does not fit adds no layer.
    if (player.meshes.get(hostId).lacks) return;
    // A prediction that fails may leave the track as empty as it was before.
    const shown = before.layers.filter(({ track }) => track === FULL_TRACK).map(({ playback }) => playback);
    if (shown.some((playback) => playback.predicted)) return;
    const text = `${player.id} sees the weights of ${hostId}'s ${FULL_TRACK} go from a sum of 1 to ${sumOf(after)}`;
    suspects.push({ shown, text });
  });
  /** Ids that played while the authority's track was still fading in from nothing. An owner was ahead of that fade. */
  const partial = new Set();
  const played = new Map();
  world.on("tick", () => {
    for (const host of world.authority.hosts()) {
      const layers = host.playbacks().filter(({ track }) => track === FULL_TRACK);
      // A crash back to an older save may empty the track, so those that played before count too.
      const ids = new Set([...(played.get(host.id) ?? []), ...layers.map(({ id }) => id)]);
      played.set(host.id, ids);
      if (sumOf({ layers }) < 1 - 1e-6) for (const id of ids) partial.add(id);
    }
  });
  const rejected = new WeakSet();
  world.on("predicted", (_, { result }) => result?.confirmed.then(({ ok }) => ok || rejected.add(result)));
  world.on("step", () => {
    for (const { shown, text } of suspects.splice(0)) {
      if (!shown.some((playback) => rejected.has(playback) || partial.has(playback.id))) world.fail("sums", text);
    }
  });
}
