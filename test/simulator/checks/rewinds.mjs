const WEIGHT_ROUNDING = 0.02;
const CLOCK_ROUNDING = 1e-3;

// The answer to a play never moves the owner's picture backwards: neither its position, nor its fades.
// Other news may, so a play is watched only until something else could be the cause.
export function checkRewinds(world) {
  const { causes } = world;
  /** For each player, the plays that it predicted, and how each was last shown. */
  const watchesOf = new WeakMap();
  /** Judged at the next step, when the outcomes of this one are known. */
  const suspects = [];

  world.on("player", (player) => watchesOf.set(player, new Map()));
  world.on("predicted", (player, { name, args, result }) => {
    if (name !== "play" || !result?.predicted || result.speed === 0 || result.clip.version === "") return;
    const watches = watchesOf.get(player);
    if (watches.has(result)) return;
    const pingPong = args[1].pingPong ?? result.clip.defaults?.pingPong;
    const way = Math.sign(result.speed);
    watches.set(result, { way, pingPong, run: player.run, offset: player.clockOffset(), places: [] });
    result.finished.then(() => watches.delete(result));
  });

  world.on("frame", (player, hostId, layers) => {
    for (const [playback, watch] of watchesOf.get(player)) {
      if (playback.hostId !== hostId) continue;
      // A prediction that was timed by a wrong clock cannot keep its place.
      if (Math.abs(player.clockOffset() - watch.offset) > 0.25) watchesOf.get(player).delete(playback);
      const own = layers.filter((layer) => layer.playback === playback);
      // News can make a prediction look sure to be refused. It is then withdrawn, as by a refusal.
      watch.hasBegun ||= playback.state !== "scheduled";
      if (watch.hasBegun && playback.predicted && playback.state === "scheduled") {
        causes.refusedAt.set(player.replica.host(hostId), world.time.now);
      }
      const suspect = (what, since) => {
        const text = `${player.id} sees its ${playback.id} ${playback.clip.name} ${what}`;
        suspects.push({ host: player.replica.host(hostId), text, since });
      };
      checkWeight(player, playback, own, watch, suspect);
      // Once it is answered and has lost its track, only other news moves it.
      if (!playback.predicted && !watch.fade.hasTrack) watchesOf.get(player).delete(playback);
      const moving = own.filter(({ content, weight }) => content.duration > 0 && weight > 0);
      // With `sync`, the clips of a blend space each wrap at another place in its cycle.
      if (moving.length > 0 && !playback.clip.sync) checkPosition(player, playback, moving, watch, suspect);
    }
  });

  function checkPosition(player, playback, layers, watch, suspect) {
    const { places: before, at, offset } = watch;
    const places = layers.map(({ cycle, time, content }) => {
      const phase = time / content.duration;
      return watch.way * (cycle + (watch.pingPong && cycle % 2 !== 0 ? 1 - phase : phase));
    });
    Object.assign(watch, { places, at: world.time.now, offset: player.clockOffset() });
    // Frozen copies come before the live layers, and may outlast them.
    const back = before.at(-1) - places.at(-1);
    const isFrozen = before.some((place) => Math.abs(place - places.at(-1)) < 1e-9);
    if (!(back > 1e-6) || isFrozen || causes.explainAll(player, playback, watch.run)) return;
    // A correction of the clock may turn back what is slow, and a large one anything.
    if (!(Math.abs(watch.offset - offset) <= (Math.abs(playback.speed) < 0.5 ? CLOCK_ROUNDING / 100 : 0.1))) return;
    const { content, time } = layers.at(-1);
    // A queue may end a loop one cycle before the one that is shown.
    if (causes.hasQueue(playback) && (time === content.duration || time === 0)) return;
    suspect(`go back ${back} cycles, to ${time} s`, at);
  }

  /**
   * A play fades in and then out, so a weight that falls and later rises has had one of its fades taken back.
   * The answer is the cause if it came with the fall (a fade-in starts over) or with the rise (a fade-out does).
   */
  function checkWeight(player, playback, layers, watch, suspect) {
    const last = watch.fade;
    const fade = {
      weight: layers.reduce((sum, layer) => sum + layer.weight, 0),
      at: world.time.now,
      isPredicted: playback.predicted,
      hasTrack: player.replica.host(playback.hostId).track(playback.track) === playback,
      mesh: player.meshes.get(playback.hostId),
      offset: player.clockOffset(),
    };
    watch.fade = fade;
    if (last?.mesh !== fade.mesh || !(Math.abs(last.offset - fade.offset) < CLOCK_ROUNDING)) return;
    const isAnswer = last.isPredicted && !fade.isPredicted;
    const change = fade.weight - last.weight;
    if (change <= WEIGHT_ROUNDING) {
      fade.fall =
        last.fall ?? (change < -WEIGHT_ROUNDING ? { since: last.at, isAnswer, hadTrack: fade.hasTrack } : undefined);
      return;
    }
    if (!last.fall || !(isAnswer || last.fall.isAnswer)) return;
    // It seemed superseded, and the authority has put it after its rival.
    if (fade.hasTrack && !last.fall.hadTrack) return;
    if (causes.explainAll(player, playback, watch.run) || causes.explainWeight(playback)) return;
    // A clip that was queued behind it gives it the length of its own fade-in.
    if (!fade.hasTrack && (causes.hasRival(playback) || causes.hasQueue(playback))) return;
    suspect(`fade back from ${last.weight} to ${fade.weight}`, last.fall.since);
  }

  world.on("step", () => {
    for (const { host, text, since } of suspects.splice(0)) {
      // When a command fails, the track is the authority's again, at the right phase.
      if (!(causes.refusedAt.get(host) >= since)) world.fail("rewinds", text);
    }
  });
}
