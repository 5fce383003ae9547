// The work that both servers do, and the part of a benchmark's processes that is the same for both.

export const CLIENTS = 100;
export const TRACKS = 1000;
export const CHANGES_PER_SECOND = 1000;
export const TICK_RATE = 20;

export const CLIPS = [
  { name: "idle", version: "1", duration: 2 },
  { name: "walk", version: "1", duration: 1.1 },
  { name: "wave", version: "1", duration: 1.6 },
  { name: "run", version: "1", duration: 0.7 },
];

export const hostIds = Array.from({ length: TRACKS }, (_, i) => `e${i}`);

/** Calls `world.play(host, clip)` and `world.setSpeed(host, speed)` in turn, in the same seeded order for any world. */
export class Changes {
  count = 0;
  #world;
  #random;
  #since;
  #countAtStart = 0;

  constructor(world, random) {
    this.#world = world;
    this.#random = random;
    for (let host = 0; host < TRACKS; host++) world.play(host, this.#below(CLIPS.length));
  }

  start() {
    this.#since = performance.now();
    this.#countAtStart = this.count;
  }

  stop() {
    this.#since = undefined;
  }

  /** Makes those that are due by the clock, so a late tick does not lighten the load. */
  tick() {
    if (this.#since === undefined) return;
    const due = this.#countAtStart + ((performance.now() - this.#since) / 1000) * CHANGES_PER_SECOND;
    for (; this.count < due; this.count++) {
      if (this.count % 2) this.#world.play(this.#below(TRACKS), this.#below(CLIPS.length));
      else this.#world.setSpeed(this.#below(TRACKS), 0.5 + this.#random());
    }
  }

  /** Runs for that long, and says what it cost this whole process. */
  async measure(seconds, sockets) {
    const sent = () => Array.from(sockets).reduce((sum, socket) => sum + socket.bytesWritten, 0);
    const before = { cpu: process.cpuUsage(), changes: this.count, bytes: sent(), at: performance.now() };
    this.start();
    await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
    this.stop();
    const { user, system } = process.cpuUsage(before.cpu);
    return {
      cpu: (user + system) / 1e6,
      seconds: (performance.now() - before.at) / 1000,
      changes: this.count - before.changes,
      bytes: sent() - before.bytes,
    };
  }

  #below(n) {
    return Math.floor(this.#random() * n);
  }
}

/** The open connections of an HTTP server. */
export function socketsOf(server) {
  const sockets = new Set();
  server.on("connection", (socket) => sockets.add(socket.on("close", () => sockets.delete(socket))));
  return sockets;
}
