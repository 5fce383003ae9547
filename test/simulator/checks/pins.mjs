// 1.1, 2.1, 2.4: an id has one pin for life and on every machine, and a layer holds that pin's content and no other.
import { pinOf } from "../clips.mjs";

export function checkPins(world) {
  const pins = new Map();
  const handles = new Set();
  const pinned = (who, playback, key) => {
    const pin = pinOf(playback.clip);
    if (!pins.has(key)) pins.set(key, pin);
    if (pins.get(key) !== pin) world.fail("pins", `${who} has ${playback.id} as ${pin}, but it was ${pins.get(key)}`);
  };
  const look = (who, playback) => {
    if (playback.clip.version === "") return;
    pinned(who, playback, playback);
    if (!playback.predicted) pinned(who, playback, playback.id);
  };

  world.on("authority", (authority) => {
    authority.on("playAccepted", ({ playback }) => look("the authority", playback));
    for (const host of authority.hosts()) for (const playback of host.playbacks()) look("the authority", playback);
  });
  world.on("commanded", ({ name, args, result }) => {
    if (!result || name === "clone" || args[1].restart === false) return;
    const wanted = world.authority.catalog.get(args[0], args[1].version);
    if (result.clip.version !== wanted.version) world.fail("pins", `${result.id} is not ${pinOf(wanted)}`);
    if (pins.has(result.id)) world.fail("pins", `the id ${result.id} is used a second time`);
    look("the authority", result);
  });
  world.on("predicted", (player, { result }) => {
    if (!result?.predicted || handles.has(result) || result.clip.version === "") return;
    handles.add(result);
    pinned(player.id, result, result);
    result.confirmed.then(({ ok }) => ok && !player.forged && look(player.id, result));
  });
  world.on("frame", (player, _, layers) => {
    for (const { playback, content, time, weight } of layers) {
      const { clip } = playback;
      const belongs = clip.points
        ? clip.points.some((point) => content.name === point.clip && content.version === point.version)
        : content.name === clip.name && content.version === clip.version;
      if (!belongs) world.fail("pins", `${player.id} shows ${pinOf(content)} for ${playback.id}, a ${pinOf(clip)}`);
      if (!(time >= 0 && time <= content.duration + 1e-6 && weight >= 0 && weight < Infinity)) {
        world.fail("pins", `${player.id} shows ${content.pin} for ${playback.id} at ${time} s with weight ${weight}`);
      }
    }
  });
  world.on("player", (player) => {
    player.replica.on("playAccepted", ({ playback }) => {
      if (!handles.has(playback) && playback.state !== "done" && !player.forged) look(player.id, playback);
    });
  });
}
