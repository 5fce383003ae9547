// 4.3: the answer to a play never moves the owner's picture backwards.
// Other news may (3.6), so a play is watched only until something else could be the cause.
export function checkRewinds(world) {
  /** For each watched handle: its direction, and the place that it was last shown at. */
  const watched = new Map();
  const steeredIds = new Set();
  /** Hosts of which a replica may have yet to hear a pause or its end. */
  const paused = new Set();
  const steers = (name) => name !== "setWeight" && name !== "stop";

  world.on("predicted", (player, { name, playback, result }) => {
    if (playback && steers(name)) watched.delete(playback);
    if (name !== "play" || !result?.predicted || result.speed === 0 || watched.has(result)) return;
    if (result.clip.version === "" || steeredIds.has(result)) return;
    watched.set(result, { way: Math.sign(result.speed), run: player.run, offset: clockOffset(player) });
  });
  world.on("predicted", (_, { name, playback }) => playback && steers(name) && steeredIds.add(playback));
  world.on("command", ({ name, playback }) => playback && steers(name) && steeredIds.add(playback.id));
  world.on("request", ({ command, playback }) => playback && steers(command) && steeredIds.add(playback.id));
  world.on("pause", (hostIds) => {
    for (const id of hostIds) paused.add(id);
  });
  // A clone has the pauses of its model.
  world.on("command", ({ name, host, args }) => name === "clone" && paused.has(host.id) && paused.add(args[0]));

  world.on("frame", (player, hostId, layers) => {
    for (const { playback, content, cycle, time } of layers) {
      const watch = watched.get(playback);
      if (!watch || content.duration === 0) continue;
      const place = watch.way * (cycle + time / content.duration);
      const back = watch.place - place;
      watch.place = place;
      if (!(back > 1e-6)) continue;
      const news = steeredIds.has(playback.id) || paused.has(hostId) || watch.run !== world.restarts || player.forged;
      // A correction of the clock may turn back what is slow, and a large one anything.
      const moved = Math.abs(clockOffset(player) - watch.offset);
      if (news || !(moved <= (Math.abs(playback.speed) < 0.5 ? 0 : 0.1))) continue;
      world.fail("rewinds", `${player.id} sees its ${playback.id} ${content.pin} go back ${back} cycles, to ${time} s`);
    }
  });
}

const clockOffset = (player) => player.replica.metrics().clock?.offset;
