/** The slowest line and the longest fade. */
const RIVAL_SECONDS = 2.5;

/** What, other than its answer and time, may rightly change how a play is shown. */
export class OtherCauses {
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
  /** When the authority's own game last played on each track. */
  #rivalledAt = new Map();
  #world;

  constructor(world) {
    this.#world = world;
    world.on("command", ({ name, host, playback, args }) => this.#note(name, host, playback, args));
    world.on("command", ({ name, host, args }) => {
      if (name === "play") this.#rivalledAt.set(`${host.id} ${args[1].track}`, world.time.now);
    });
    world.on("request", ({ command, host, playback, options }) => {
      this.#note(command, host, playback, [undefined, options]);
    });
    world.on("pause", (hostIds) => {
      for (const id of hostIds) this.#paused.add(id);
    });
    world.on("player", ({ replica }) => {
      replica.on("refused", ({ playback }) => this.refusedAt.set(replica.host(playback.hostId), world.time.now));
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

  /** A play of the authority's that an owner's supersedes unseen hands its weight to what is on screen. */
  hasRival({ hostId, track }) {
    return this.#rivalledAt.get(`${hostId} ${track}`) > this.#world.time.now - RIVAL_SECONDS;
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
