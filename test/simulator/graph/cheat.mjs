import { heroTracks } from "./hero.mjs";

const SECONDS = 12;
const TRACKS = heroTracks();
const ROUNDING = 1e-4;
// What the hero's clips and graph allow at best, in seconds.
const UNTIL_CHAIN = 0.45;
const SWING = 1;
const ROLL = 0.8;
const RECOVER = 0.3;

/** The options that a driver would give. */
function optionsOf(track, name) {
  const { next, blend, target, inputFade, ...options } = { ...TRACKS[track].defaults, ...TRACKS[track].states[name] };
  return { ...options, track };
}

const WANTED = [...["slash1", "slash2", "slash3"].map((name) => ["arms", name]), ["base", "roll"], ["base", "move"]];
const TWEAKS = [{ weight: 0 }, { speed: 3 }, { from: 0.25 }, { fadeIn: 100 }, { mask: { include: ["toe"] } }];

const TRICKS = [
  // Any state at any time, and never with its `next`.
  ...Array.from({ length: 8 }, () => ({ draw, mine }) => {
    const [track, name] = draw.pick(WANTED);
    mine[draw.chance(0.85) ? "play" : "queue"](name, optionsOf(track, name));
  }),
  ({ draw, mine }) => {
    const [track, name] = draw.pick(WANTED);
    mine.play(name, { ...optionsOf(track, name), ...draw.pick(TWEAKS) });
  },
  ({ draw, mine }) => mine.play(draw.pick(["taunt", "slash3"]), { track: draw.pick(["base", "arms", "other"]) }),
  ({ draw, mine }) => draw.pick(mine.playbacks())?.stop(draw.pick([0, 0.1, 0.2])),
  ({ draw, mine }) => {
    const [command, ...values] = draw.pick([["setWeight", 0], ["setSpeed", 3], ["seek", 0.75], ["finishLoop"]]);
    mine.track(draw.pick(["base", "arms"]))?.[command](...values);
  },
  // Holds its packets back, and lets them go at once.
  ({ draw, client, room }) => {
    client.network.up.set({ partitioned: true });
    room.time.after(draw.between(0.2, 1.5), () => client.network.up.set({ partitioned: false }));
  },
];

/** A modified client that asks for anything, holds packets back and lies about time, and is killed now and then. */
export async function playToCheat(game) {
  const { draw, room, client } = game;
  const server = game.graph.drive(game.host);
  const gains = new Gains(game, server);
  client.replica.on("error", () => {});
  room.time.advanceSync(2);
  const lie = draw.pick([0, 0.3, 1.5]);
  const honesty = draw.pick([0.2, 0.6]);
  await game.play(SECONDS, () => {
    if (draw.chance(0.02)) gains.kill();
    if (server.state("base") === "die" && draw.chance(0.2)) gains.revive();
    const asked = new Set(game.mine.predictor?.pending);
    if (draw.chance(honesty)) game.mash();
    else attempt(() => draw.pick(TRICKS)(game));
    for (const request of game.mine.predictor?.pending ?? []) {
      if (!asked.has(request)) misdate(request, draw.between(-lie, lie));
    }
  });
}

/** The stock replica under the cheat has limits of its own. */
function attempt(trick) {
  try {
    trick();
  } catch (error) {
    if (error.code !== "limit") throw error;
  }
}

function misdate(pending, seconds) {
  const honest = pending.request.bind(pending);
  pending.request = (run) => ({ ...honest(run), at: Math.max(0, honest(run).at + seconds) });
}

/** Watches what the authority counts, and knows nothing of how the graph decides. */
class Gains {
  #lastHit = { name: "", at: -Infinity };
  #lastRoll = { playback: undefined, at: -Infinity };
  #dead = { from: Infinity, until: Infinity };

  constructor(game, server) {
    Object.assign(this, { game, server });
    const { authority } = game.room;
    authority.on("marker", (marker) => this.#hit(marker));
    authority.on("windowOpened", (window) => window.name === "dodge" && this.#rolled(window));
    game.room.time.every(0.1, () => this.#inspect());
  }

  kill() {
    if (this.server.send("die"))
      this.#dead = { from: Math.min(this.#deadSince(), this.game.host.now()), until: Infinity };
  }

  revive() {
    this.server.send("respawn");
    this.#dead.until = this.game.host.now();
  }

  #deadSince() {
    return this.#dead.until === Infinity ? this.#dead.from : Infinity;
  }

  /** A death cuts a swing or a roll short, with every right. */
  #diedSince(at) {
    return this.#dead.from < Infinity && this.#dead.until >= at;
  }

  #hit({ playback, at }) {
    const { name } = playback.clip;
    const last = this.#lastHit;
    const gap = at - last.at + ROUNDING;
    const before = { slash2: "slash1", slash3: "slash2" }[name];
    if (before && last.name !== before) this.#gain(`${name} hit after ${last.name || "nothing"}`);
    if (before && gap < UNTIL_CHAIN) this.#gain(`${name} hit only ${gap} s after ${before}`);
    if (last.name === "slash3" && gap < SWING && !this.#diedSince(last.at)) this.#gain("it skipped a recovery");
    if (at > this.#dead.from && at < this.#dead.until) this.#gain("it hit while dead");
    const isRolling = at > this.#lastRoll.at && at < this.#lastRoll.at + ROLL && !this.#diedSince(this.#lastRoll.at);
    if (isRolling) this.#gain("it hit while rolling");
    this.#lastHit = { name, at };
  }

  #rolled({ playback, at }) {
    const last = this.#lastRoll;
    if (playback === last.playback) return;
    if (at - last.at + ROUNDING < ROLL + RECOVER && !this.#diedSince(last.at)) this.#gain("it rolled again too soon");
    this.#lastRoll = { playback, at };
  }

  #inspect() {
    for (const { track, clip, state, speed, weight, time } of this.game.host.playbacks()) {
      if (!TRACKS[track]?.states[clip.name]) this.#gain(`it plays ${clip.name} on track ${track}`);
      if (speed !== 1) this.#gain(`it plays ${clip.name} at speed ${speed}`);
      if (track === "arms" && state === "playing" && time > 0.15 && weight < 0.99) this.#gain("it hides a swing");
    }
  }

  #gain(message) {
    this.game.fail("gain", message);
  }
}
