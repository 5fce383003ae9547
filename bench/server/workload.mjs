// The work that both servers do, and how its cost is read.
import { seededRandom } from "playhead/testing";

export const CLIPS = [
  { name: "idle", version: "1", duration: 2 },
  { name: "walk", version: "1", duration: 1.1 },
  { name: "wave", version: "1", duration: 1.6 },
  { name: "run", version: "1", duration: 0.7 },
];

/** Calls `world.play(track, clip)` and `world.setSpeed(track, speed)` in turn, in the same seeded order for any world. */
export class Workload {
  #count = 0;
  #room;
  #world;
  #random = seededRandom(1);
  #since;
  #sockets = new Set();

  constructor(room, world, http) {
    this.#room = room;
    this.#world = world;
    http.on("connection", (socket) => this.#sockets.add(socket));
    for (let track = 0; track < room.tracks; track++) world.play(track, this.#below(CLIPS.length));
  }

  start() {
    this.#since = performance.now();
  }

  stop() {
    this.#since = undefined;
  }

  /** Makes the changes that are due by the clock, so a late tick does not lighten the load. */
  tick() {
    if (this.#since === undefined) return;
    const { tracks, changesPerSecond } = this.#room;
    const due = ((performance.now() - this.#since) / 1000) * changesPerSecond;
    for (; this.#count < due; this.#count++) {
      if (this.#count % 2) this.#world.play(this.#below(tracks), this.#below(CLIPS.length));
      else this.#world.setSpeed(this.#below(tracks), 0.5 + this.#random());
    }
  }

  /** Totals of this whole process, with all its threads and its time in the kernel. */
  totals() {
    const { user, system } = process.cpuUsage();
    const sum = (name) => Array.from(this.#sockets).reduce((total, socket) => total + socket[name], 0);
    return {
      cpu: (user + system) / 1e6,
      seconds: performance.now() / 1000,
      changes: this.#count,
      sent: sum("bytesWritten"),
      received: sum("bytesRead"),
      connections: this.#sockets.size,
    };
  }

  #below(n) {
    return Math.floor(this.#random() * n);
  }
}
