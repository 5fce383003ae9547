// 4.3: the answer to a play never moves the owner's picture backwards.
// Other news may (3.6), so a play is watched only until something else could be the cause.
export function checkRewinds(world) {
  /** For each watched handle: its direction, and where and when it was last shown. */
  const watched = new Map();
  /** Handles and ids. */
  const steered = new Set();
  /** Hosts of which a replica may have yet to hear a pause or its end. */
  const paused = new Set();
  /** Tracks on which something was queued. */
  const queued = new Set();
  /** For each replica's host, when a command on it was last known to have failed. */
  const refusedAt = new Map();
  /** Judged at the next step, when the outcomes of this one are known. */
  const suspects = [];

  const note = (name, host, playback, args) => {
    if (playback && name !== "setWeight" && name !== "stop") steered.add(playback).add(playback.id);
    if (name === "queue") queued.add(`${host.id} ${args[1].track}`);
    // A clone has the pauses of its model.
    if (name === "clone" && paused.has(host.id)) paused.add(args[0]);
  };
  world.on("command", ({ name, host, playback, args }) => note(name, host, playback, args));
  world.on("request", ({ command, host, playback, options }) => note(command, host, playback, [undefined, options]));
  world.on("pause", (hostIds) => {
    for (const id of hostIds) paused.add(id);
  });
  world.on("player", (player) => {
    player.replica.on("error", ({ message }) => {
      const hostId = message.match(/of host "(.*)" was undone/)?.[1];
      if (hostId) refusedAt.set(player.replica.host(hostId), world.time.now);
    });
  });
  world.on("predicted", (player, { name, host, playback, args, result }) => {
    note(name, host, playback, args);
    result?.confirmed.then(({ ok }) => ok || refusedAt.set(host, world.time.now));
    if (name !== "play" || !result?.predicted || result.speed === 0 || result.clip.version === "") return;
    if (!watched.has(result))
      watched.set(result, { way: Math.sign(result.speed), run: player.run, offset: clockOffset(player), shown: [] });
  });

  function hasOtherCause(player, hostId, { playback, content, time }, watch) {
    if (steered.has(playback) || steered.has(playback.id) || paused.has(hostId)) return true;
    if (watch.run !== world.restarts || player.forged) return true;
    // A queue may end a loop one cycle before the one that is shown (8.2).
    if (queued.has(`${hostId} ${playback.track}`) && time === (watch.way > 0 ? content.duration : 0)) return true;
    // A correction of the clock may turn back what is slow, and a large one anything.
    return !(watch.clockMoved <= (Math.abs(playback.speed) < 0.5 ? 0 : 0.1));
  }

  world.on("frame", (player, hostId, layers) => {
    for (const playback of new Set(layers.map((layer) => layer.playback))) {
      const watch = watched.get(playback);
      const own = watch && layers.filter((layer) => layer.playback === playback && layer.content.duration > 0);
      if (!own?.length) continue;
      const { shown, at, offset } = watch;
      watch.offset = clockOffset(player);
      watch.clockMoved = Math.abs(watch.offset - offset);
      const places = own.map(({ cycle, time, content }) => watch.way * (cycle + time / content.duration));
      Object.assign(watch, { shown: places, at: world.time.now });
      // Frozen copies come before the live layers, and may outlast them (2.6).
      const back = shown.at(-1) - places.at(-1);
      const isFrozen = shown.some((place) => Math.abs(place - places.at(-1)) < 1e-9);
      if (!(back > 1e-6) || isFrozen || hasOtherCause(player, hostId, own.at(-1), watch)) continue;
      const { content, time } = own.at(-1);
      const text = `${player.id} sees its ${playback.id} ${content.pin} go back ${back} cycles, to ${time} s`;
      suspects.push({ host: player.replica.host(hostId), text, lastShownAt: at });
    }
  });
  world.on("step", () => {
    for (const { host, text, lastShownAt } of suspects.splice(0)) {
      // When a command fails, the track is the authority's again, at the right phase (4.5).
      if (!(refusedAt.get(host) >= lastShownAt)) world.fail("rewinds", text);
    }
  });
}

const clockOffset = (player) => player.replica.metrics().clock?.offset;
