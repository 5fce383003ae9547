const WEIGHT_ROUNDING = 0.02;
const CLOCK_ROUNDING = 1e-3;

// The answer to a play never moves the owner's picture backwards: neither its position, nor its fades.
// Other news may, so a play is watched only until something else could be the cause.
export function checkRewinds(world) {
  const causes = new OtherCauses(world);
  /** For each player, the plays that it predicted, and how each was last shown. */
  const watchesOf = new WeakMap();
  /** Judged at the next step, when the outcomes of this one are known. */
  const suspects = [];

  world.on("player", (player) => watchesOf.set(player, new Map()));
  world.on("predicted", (player, { name, result }) => {
    if (name !== "play" || !result?.predicted || result.speed === 0 || result.clip.version === "") return;
    const watches = watchesOf.get(player);
    if (watches.has(result)) return;
    watches.set(result, { way: Math.sign(result.speed), run: player.run, offset: clockOffset(player), places: [] });
    result.finished.then(() => watches.delete(result));
  });

  world.on("frame", (player, hostId, layers) => {
    for (const [playback, watch] of watchesOf.get(player)) {
      if (playback.hostId !== hostId) continue;
      const own = layers.filter((layer) => layer.playback === playback);
      const suspect = (what, since) => {
        const text = `${player.id} sees its ${playback.id} ${playback.clip.name} ${what}`;
        suspects.push({ host: player.replica.host(hostId), text, since });
      };
      checkWeight(player, playback, own, watch, suspect);
      const moving = own.filter(({ content }) => content.duration > 0);
      if (moving.length > 0) checkPosition(player, playback, moving, watch, suspect);
    }
  });

  function checkPosition(player, playback, layers, watch, suspect) {
    const { places: before, at, offset } = watch;
    const places = layers.map(({ cycle, time, content }) => watch.way * (cycle + time / content.duration));
    Object.assign(watch, { places, at: world.time.now, offset: clockOffset(player) });
    // Frozen copies come before the live layers, and may outlast them.
    const back = before.at(-1) - places.at(-1);
    const isFrozen = before.some((place) => Math.abs(place - places.at(-1)) < 1e-9);
    if (!(back > 1e-6) || isFrozen || causes.explainAll(player, playback, watch.run)) return;
    // A correction of the clock may turn back what is slow, and a large one anything.
    if (!(Math.abs(watch.offset - offset) <= (Math.abs(playback.speed) < 0.5 ? CLOCK_ROUNDING / 100 : 0.1))) return;
    const { content, time } = layers.at(-1);
    // A queue may end a loop one cycle before the one that is shown.
    if (causes.hasQueue(playback) && time === (watch.way > 0 ? content.duration : 0)) return;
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
      mesh: player.meshes.get(playback.hostId),
      offset: clockOffset(player),
    };
    watch.fade = fade;
    if (last?.mesh !== fade.mesh || !(Math.abs(last.offset - fade.offset) < CLOCK_ROUNDING)) return;
    const isAnswer = last.isPredicted && !fade.isPredicted;
    const change = fade.weight - last.weight;
    if (change <= WEIGHT_ROUNDING) {
      fade.fall = last.fall ?? (change < -WEIGHT_ROUNDING ? { since: last.at, isAnswer } : undefined);
      return;
    }
    if (!last.fall || !(isAnswer || last.fall.isAnswer)) return;
    if (causes.explainAll(player, playback, watch.run) || causes.explainWeight(playback)) return;
    suspect(`fade back from ${last.weight} to ${fade.weight}`, last.fall.since);
  }

  world.on("step", () => {
    for (const { host, text, since } of suspects.splice(0)) {
      // When a command fails, the track is the authority's again, at the right phase.
      if (!(causes.refusedAt.get(host) >= since)) world.fail("rewinds", text);
    }
  });
}

const clockOffset = (player) => player.replica.metrics().clock?.offset;

/** What, other than its answer, may rightly take a play back. */
class OtherCauses {
  /** For each replica's host, when a command on it was last known to have failed. */
  refusedAt = new Map();
  /** Handles and ids. */
  #steered = new Set();
  /** Handles and ids. */
  #reweighed = new Set();
  /** Hosts of which a replica may have yet to hear a pause or its end. */
  #paused = new Set();
  /** Tracks on which something was queued. */
  #queued = new Set();
  #world;

  constructor(world) {
    this.#world = world;
    world.on("command", ({ name, host, playback, args }) => this.#note(name, host, playback, args));
    world.on("request", ({ command, host, playback, options }) => {
      this.#note(command, host, playback, [undefined, options]);
    });
    world.on("pause", (hostIds) => {
      for (const id of hostIds) this.#paused.add(id);
    });
    world.on("player", ({ replica }) => {
      replica.on("error", ({ message }) => {
        const hostId = message.match(/of host "(.*)" was undone/)?.[1];
        if (hostId) this.refusedAt.set(replica.host(hostId), world.time.now);
      });
    });
    world.on("predicted", (_, { name, host, playback, args, result }) => {
      this.#note(name, host, playback, args);
      result?.confirmed.then(({ ok }) => ok || this.refusedAt.set(host, world.time.now));
    });
  }

  explainAll(player, playback, run) {
    if (this.#steered.has(playback) || this.#steered.has(playback.id)) return true;
    return this.#paused.has(playback.hostId) || run !== this.#world.restarts || player.forged;
  }

  explainWeight(playback) {
    return this.#reweighed.has(playback) || this.#reweighed.has(playback.id);
  }

  hasQueue({ hostId, track }) {
    return this.#queued.has(`${hostId} ${track}`);
  }

  #note(name, host, playback, args) {
    const changed = name === "setWeight" || name === "stop" ? this.#reweighed : this.#steered;
    if (playback) changed.add(playback).add(playback.id);
    if (name === "queue") this.#queued.add(`${host.id} ${args[1].track}`);
    // A clone has the pauses of its model.
    if (name === "clone" && this.#paused.has(host.id)) this.#paused.add(args[0]);
  }
}
