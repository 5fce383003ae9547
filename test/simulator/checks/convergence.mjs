// 3.2, 3.8: once packets flow, a replica has exactly the hosts that it may see, as the authority has them, and shows that.
import { isDeepStrictEqual } from "node:util";
import { pinOf } from "../clips.mjs";
import { copyOfLayer } from "../player.mjs";
import { HOSTS } from "../world.mjs";

/** How far apart the two clocks may be. For minutes, a direction that was faster in a storm looks queued. */
const SECONDS = 0.025;
const EXACT = ["track", "state", "speed", "paused"];

const NOTHING = { playbacks: [], layers: [] };

const isNear = (here, there) => !there || there.every((x, axis) => Math.abs(x - here?.[axis]) <= 0.02);
const position = ({ cycle, time }, duration) => cycle * duration + time;

/** The authority's hosts as they are now, to compare with a replica that shows this instant later. */
export function readAuthority({ authority }) {
  const hosts = new Map();
  for (const host of authority.hosts()) {
    const playbacks = host.playbacks().map((playback) => {
      const { id, clip, track, state, speed, paused, cycle, time, weight, blend, target } = playback;
      return { id, clip, track, state, speed, paused, cycle, time, weight, blend, target };
    });
    const layers = host.layersAt().map((layer) => {
      return { ...copyOfLayer(layer), playback: playbacks.find(({ id }) => id === layer.playback.id) };
    });
    hosts.set(host.id, { playbacks, layers: layers.filter(({ playback }) => playback) });
  }
  return { at: authority.now(), hosts };
}

/** The first thing in which a replica differs from the authority at each host's `viewTime()`, in words. */
export function differenceFromAuthority(world, player, readings) {
  player.client.frame();
  for (const id of HOSTS) {
    const difference = hostDifference(world, player, id, readings);
    if (difference) return `${player.id} differs on ${id}: ${difference}`;
  }
  if (player.replica.metrics().pendingRequests > 0) return `${player.id} still has requests pending`;
}

function hostDifference(world, player, id, readings) {
  const host = world.authority.host(id);
  const truth = host && player.sees(host) ? host : undefined;
  const copy = player.replica.host(id);
  if (copy.inView !== (truth !== undefined)) return `inView is ${copy.inView}`;
  if (copy.owned !== (truth?.owner === player.id)) return `owned is ${copy.owned}`;
  if (!isDeepStrictEqual(copy.data, truth?.data)) return `data is ${JSON.stringify(copy.data)}`;
  const delay = truth ? player.replica.authorityNow() - copy.viewTime() : 0;
  if (truth && !(Math.abs(delay - player.delayOf(copy)) < 1e-6)) return `it is shown ${delay} s in the past`;
  const shownAt = world.authority.now() - delay;
  const index = readings.findLastIndex(({ at }) => Math.abs(at - shownAt) < 1e-5);
  if (index < 1) return "it shows an instant from before the calm";
  const [before, then] = [index - 1, index].map((i) => (truth && readings[i].hosts.get(id)) ?? NOTHING);
  const [expected, actual] = [then.playbacks, copy.playbacks()];
  const list = (playbacks) => playbacks.map(({ id, clip }) => `${id} ${pinOf(clip)}`).join(", ");
  if (list(actual) !== list(expected)) return `it has [${list(actual)}], not [${list(expected)}]`;
  for (const [i, playback] of expected.entries()) {
    const difference = playbackDifference(playback, actual[i]);
    if (difference) return `${playback.id} ${pinOf(playback.clip)} has ${difference}`;
  }
  const mesh = player.meshes.get(id);
  return mesh && pictureDifference(world, then.layers, mesh, heldFades(before, then));
}

/** The playbacks whose fade stands still, since their host is paused. No play aims at a weight under 0.5. */
function heldFades(before, then) {
  return then.playbacks.filter(({ id, state, weight }) => {
    const isFading = state === "stopping" || (state !== "scheduled" && weight < 0.5);
    return isFading && before.playbacks.some((earlier) => earlier.id === id && earlier.weight === weight);
  });
}

function playbackDifference(truth, copy) {
  for (const key of EXACT) if (copy[key] !== truth[key]) return `${key} ${copy[key]}, not ${truth[key]}`;
  const [here, there] = [copy, truth].map((playback) => position(playback, truth.clip.duration));
  if (!(Math.abs(here - there) <= slack(truth))) return `position ${here}, not ${there}`;
  if (!(Math.abs(copy.weight - truth.weight) <= 0.02)) return `weight ${copy.weight}, not ${truth.weight}`;
  for (const key of ["blend", "target"]) {
    if (!isNear(copy[key], truth[key])) return `${key} ${copy[key]}, not ${truth[key]}`;
  }
}

function slack({ speed, clip }, duration = clip.duration) {
  // A blend space's cycle lasts at least half a second here.
  return 0.001 + SECONDS * Math.abs(speed) * (clip.points ? 2 * duration : 1);
}

function pictureDifference(world, layers, mesh, heldFades) {
  // 2.5, 2.7: these may be missing or out of phase for good, and so may what is frozen in their place.
  const promised = ({ playback }) => {
    const { points, name } = playback.clip;
    const fits = name !== mesh.lacks && !points?.some(({ clip }) => clip === mesh.lacks);
    return fits && world.lateBinds.get(playback.id) === "phaseAligned";
  };
  const key = ({ playback, content }) => `${playback.id} ${content.pin ?? pinOf(content)}`;
  const shown = new Map(mesh.layers.map((layer) => [key(layer), layer]));
  // On a paused host, what was on screen keeps the weight of a playback that was never shown.
  const isUnshown = ({ id }) => !mesh.layers.some(({ playback }) => playback.id === id);
  // Weights that summed to 1 on screen go on doing so, though a restore has left the timeline's short of it.
  const sumOn = (track) => mesh.layers.reduce((sum, layer) => sum + (layer.track === track ? layer.weight : 0), 0);
  const standsIn = ({ track }) =>
    heldFades.some((held) => held.track === track && (isUnshown(held) || Math.abs(sumOn(track) - 1) < 1e-6));
  for (const layer of layers) {
    const copy = shown.get(key(layer));
    shown.delete(key(layer));
    // 2.3: a fade that a pause holds for good may never have been shown here.
    if (!promised(layer) || (!copy && (layer.weight < 0.02 || layer.playback.state === "stopping"))) continue;
    if (!copy) return `it does not show ${key(layer)}`;
    const { duration } = layer.content;
    const [here, there] = [position(copy, duration), position(layer, duration)];
    // With `sync`, a clip wraps in the middle of its blend space's cycle.
    const gap = Math.abs(here - there);
    if (
      !((layer.playback.clip.sync ? Math.min(gap, Math.abs(gap - duration)) : gap) <= slack(layer.playback, duration))
    )
      return `it shows ${key(layer)} at ${here}, not ${there}`;
    if (!isNear(copy.target, layer.target)) return `it aims ${key(layer)} at ${copy.target}, not ${layer.target}`;
    if (copy.mask?.space !== layer.mask?.space) return `it masks ${key(layer)} in ${copy.mask?.space} space`;
    if (!(Math.abs(copy.weight - layer.weight) <= 0.02) && !(copy.weight > layer.weight && standsIn(layer)))
      return `it weighs ${key(layer)} ${copy.weight}, not ${layer.weight}`;
  }
  for (const [name, { weight, playback }] of shown) {
    // A last frame stays until the next clip has faded in, which on a paused host is never.
    if (standsIn(playback) || (playback.state === "done" && heldFades.length > 0)) continue;
    // A replay does not end while the world is paused.
    if (weight >= 0.02 && (world.lateBinds.get(playback.id) ?? "replayOnce") !== "replayOnce")
      return `it still shows ${name}`;
  }
}

/** Notes each playback's policy, which its handle does not tell. Some stay unknown, such as a clone's. */
export function noteLateBinds(world) {
  world.lateBinds = new Map();
  const note = ({ id, clip }, options) => {
    if (!world.lateBinds.has(id))
      world.lateBinds.set(id, options.lateBind ?? clip.defaults?.lateBind ?? "phaseAligned");
  };
  world.on("commanded", ({ name, args, result }) => {
    if (name !== "clone" && result && args[1].restart !== false) note(result, args[1]);
  });
  world.on("predicted", (_, { args, result }) => {
    if (result?.predicted && args[1].restart !== false) result.confirmed.then(({ ok }) => ok && note(result, args[1]));
  });
}
