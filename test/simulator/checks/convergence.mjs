// 3.2, 3.8: once packets flow, a replica has exactly the hosts that it may see, as the authority has them, and shows that.
import { pinOf } from "../clips.mjs";
import { HOSTS } from "../world.mjs";

/** How far apart the two clocks may be. */
const SECONDS = 0.01;
const EXACT = ["track", "state", "speed", "paused"];

const position = ({ cycle, time }, duration) => cycle * duration + time;

/** The first thing in which a replica differs from the authority now, in words. */
export function differenceFromAuthority(world, player) {
  if (player.replica.metrics().pendingRequests > 0) return `${player.id} still has requests pending`;
  player.client.frame();
  for (const id of HOSTS) {
    const truth = world.authority.host(id);
    const difference = hostDifference(world, player, truth && player.sees(truth) ? truth : undefined, id);
    if (difference) return `${player.id} differs on ${id}: ${difference}`;
  }
}

function hostDifference(world, player, truth, id) {
  const copy = player.replica.host(id);
  if (copy.inView !== (truth !== undefined)) return `inView is ${copy.inView}`;
  if (copy.owned !== (truth?.owner === player.id)) return `owned is ${copy.owned}`;
  const [expected, actual] = [truth?.playbacks() ?? [], copy.playbacks()];
  const list = (playbacks) => playbacks.map(({ id, clip }) => `${id} ${pinOf(clip)}`).join(", ");
  if (list(actual) !== list(expected)) return `it has [${list(actual)}], not [${list(expected)}]`;
  for (const [i, playback] of expected.entries()) {
    const difference = playbackDifference(playback, actual[i]);
    if (difference) return `${playback.id} ${pinOf(playback.clip)} has ${difference}`;
  }
  const mesh = player.meshes.get(id);
  return mesh && pictureDifference(world, truth?.layersAt() ?? [], mesh);
}

function playbackDifference(truth, copy) {
  for (const key of EXACT) if (copy[key] !== truth[key]) return `${key} ${copy[key]}, not ${truth[key]}`;
  const [here, there] = [copy, truth].map((playback) => position(playback, truth.clip.duration));
  if (!(Math.abs(here - there) <= slack(truth))) return `position ${here}, not ${there}`;
  if (!(Math.abs(copy.weight - truth.weight) <= 0.02)) return `weight ${copy.weight}, not ${truth.weight}`;
  if (truth.blend?.some((x, axis) => !(Math.abs(x - copy.blend[axis]) <= 0.02))) {
    return `blend ${copy.blend}, not ${truth.blend}`;
  }
}

function slack({ speed, clip }, duration = clip.duration) {
  // A blend space's cycle lasts at least half a second here.
  return 0.001 + SECONDS * Math.abs(speed) * (clip.points ? 2 * duration : 1);
}

function pictureDifference(world, layers, mesh) {
  // 2.5, 2.7: these may be missing or out of phase for good, and so may what is frozen in their place.
  const promised = ({ playback }) => {
    const { points, name } = playback.clip;
    const fits = name !== mesh.lacks && !points?.some(({ clip }) => clip === mesh.lacks);
    return fits && world.lateBinds.get(playback.id) === "phaseAligned";
  };
  const key = ({ playback, content }) => `${playback.id} ${content.pin ?? pinOf(content)}`;
  const shown = new Map(mesh.layers.map((layer) => [key(layer), layer]));
  for (const layer of layers) {
    const copy = shown.get(key(layer));
    shown.delete(key(layer));
    // 2.3: a fade that a pause holds for good may never have been shown here.
    if (!promised(layer) || (!copy && (layer.weight < 0.02 || layer.playback.state === "stopping"))) continue;
    if (!copy) return `it does not show ${key(layer)}`;
    const { duration } = layer.content;
    const [here, there] = [position(copy, duration), position(layer, duration)];
    if (!(Math.abs(here - there) <= slack(layer.playback, duration)))
      return `it shows ${key(layer)} at ${here}, not ${there}`;
    if (!(Math.abs(copy.weight - layer.weight) <= 0.02))
      return `it weighs ${key(layer)} ${copy.weight}, not ${layer.weight}`;
  }
  for (const [name, { weight, playback }] of shown) {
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
