import { EventEmitter } from "node:events";
import { TestRoom } from "playhead/testing";
import { OtherCauses } from "./causes.mjs";
import { makeCatalog } from "./clips.mjs";
import { FADES } from "./commands.mjs";
import { Draw } from "./draw.mjs";
import { Player } from "./player.mjs";

export const HOSTS = ["knight", "mage", "rogue", "門"];
export const GROUPS = ["town", "forest"];

/**
 * One seed's room. Scenarios act on it and say what they did; checks only listen:
 *
 *   authority(authority)         one has started or was restored
 *   player(player)               a page has loaded
 *   tick()                       after the authority's update
 *   step()                       every 0.1 s or so, with promises settled
 *   frame(player, hostId, layers)
 *   frames(player, hostId, before, after)  two in a row of one mesh, with no join, restart or step of the clock between
 *   command(command), commanded(command)   around a command on the authority
 *   request(request, allowed)    a client's command, before it takes effect
 *   predicted(player, command)   a client has given a command
 *   burst(player, command)       that command was the last call of a setter that it called on every frame
 *   claim(player, claim)
 *   save(saved)                  checks put what must roll back with it into `saved`
 *   restart(saved)               before the new authority is announced; undefined if it starts empty
 *   pause(hostIds), sleep(player), preload(player, promise)
 *   converged()                  every replica equals the authority
 *   rested()                     nothing travels, and every replica has heard so
 *   struck(attacks)              each client has had time for one honest attack
 *   end()                        every host is long destroyed
 */
export class World extends EventEmitter {
  players = [];
  /** What was injected or exercised, by kind. */
  counts = {};
  /** The first one. */
  violation;
  restarts = 0;
  pagesLoaded = 0;
  /** While true, no fault is injected and every request is allowed. */
  calm = false;
  /** The latest save, to crash back to. */
  saved;
  /** The commands that this seed draws from. */
  commands = [];
  /** `later(seconds, task)` runs a task after a while, or when the storm ends if that is sooner. */
  later;
  #serial = 0;

  constructor(seed, trace) {
    super();
    this.setMaxListeners(0);
    this.trace = trace;
    this.causes = new OtherCauses(this);
    this.draw = new Draw(seed);
    this.denials = this.draw.pick([0, 0.05, 0.2]);
    this.fades = this.draw.chance(0.35) ? FADES.smooth : FADES.any;
    this.room = new TestRoom({
      catalog: makeCatalog(),
      seed: this.draw.whole(0, 2 ** 30),
      tickRate: this.draw.pick([10, 20, 20, 30]),
      authorize: (request) => this.#authorize(request),
    });
    this.time = this.room.time;
    this.room.tick = () => {
      if (this.room.frozen) return;
      this.authority.update();
      this.emit("tick");
    };
  }

  get authority() {
    return this.room.authority;
  }

  /** A number that no other command or claim of this seed has. */
  nextSerial() {
    return ++this.#serial;
  }

  count(kind, amount = 1) {
    this.counts[kind] = (this.counts[kind] ?? 0) + amount;
  }

  /** Call as `world.log?.(…)`, so that no text is made without a trace. */
  get log() {
    return this.trace && ((text) => this.trace(`${this.time.now.toFixed(3).padStart(8)}  ${text}`));
  }

  fail(check, message) {
    this.violation ??= { check, message, at: this.time.now };
    this.log?.(`VIOLATION ${check}: ${message}`);
  }

  /** Loads a page for this client id. */
  join(id) {
    const player = new Player(this, id);
    this.players.push(player);
    this.pagesLoaded++;
    this.emit("player", player);
    player.start();
    return player;
  }

  save() {
    this.saved = {};
    this.emit("save", this.saved);
    this.saved.bytes = this.authority.save();
    return this.saved;
  }

  restart(saved) {
    this.room.restart(saved?.bytes);
    this.restarts++;
    this.saved = saved;
    this.emit("restart", saved);
    this.emit("authority", this.authority);
  }

  #authorize(request) {
    const allowed = this.calm || !this.draw.chance(this.denials);
    if (!allowed) this.count("denials");
    const target = request.playback?.id ?? request.clip.name;
    this.log?.(`authority ${allowed ? "allows" : "denies"} ${request.client}: ${request.command} ${target}`);
    this.emit("request", request, allowed);
    return allowed;
  }
}
