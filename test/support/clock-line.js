import { ClockEstimate } from "../../src/replica/link/clock-estimate.ts";
import { Pinger } from "../../src/replica/link/pinger.ts";

/**
 * A pinger and its estimate on a line in virtual time, with nothing of an authority but its pongs.
 * The fields that the options set may be changed between calls of `run`.
 */
export class ClockLine {
  time = 0;
  estimate = new ClockEstimate();
  pings = 0;
  /** The slowest that the estimated time has run from one frame to the next, steps aside. */
  slowest = 1;
  #local = 5000;
  #pinger = new Pinger();
  #knownStamp = 0;
  #arrivals = [];
  #frameAt = 0;
  #shown;
  #stalledUntil = 0;
  #seed;

  constructor(seed, options) {
    const defaults = { up: 0.1, down: 0.1, jitter: 0.03, loss: 0, drift: 0, fps: 20, tickRate: 30, hidden: false };
    Object.assign(this, defaults, options);
    this.#seed = Math.imul(seed + 1, 2654435761) || 1;
  }

  random() {
    this.#seed ^= this.#seed << 13;
    this.#seed ^= this.#seed >>> 17;
    this.#seed ^= this.#seed << 5;
    return (this.#seed >>> 0) / 2 ** 32;
  }

  delay(way) {
    return this[way] + (2 * this.random() - 1) * this.jitter;
  }

  /** Returns each frame's error. */
  run(seconds) {
    const errors = [];
    for (const end = this.time + seconds; this.time < end; ) {
      const isFrame = !(this.#arrivals[0]?.at < this.#frameAt);
      const passed = Math.max(0, (isFrame ? this.#frameAt : this.#arrivals[0].at) - this.time);
      this.time += passed;
      this.#local += passed * (1 + this.drift);
      if (isFrame) errors.push(this.#frame());
      else this.receive(this.#arrivals.shift());
    }
    return errors;
  }

  receive(packet) {
    this.#knownStamp = Math.max(this.#knownStamp, packet.sentAt);
    this.#pinger.receive(packet, this.#local, this.estimate);
  }

  get error() {
    return Math.abs(this.#local + this.estimate.offsetAt(this.#local) - this.time);
  }

  /** The replica's clock stands still. */
  sleep(seconds) {
    this.time += seconds;
    this.#frameAt += seconds;
  }

  /** The authority's clock stands still, which looks the same as a leap of the replica's. */
  leap(seconds) {
    this.#local += seconds;
  }

  /** The authority reads no ping for a while. */
  stall(seconds) {
    this.#stalledUntil = this.time + seconds;
  }

  reconnect() {
    this.#pinger = new Pinger();
    this.#arrivals = [];
  }

  #frame() {
    const now = this.#local;
    const shown = { now, offset: this.estimate.offsetAt(now), steps: this.estimate.steps };
    const last = this.#shown;
    if (last?.steps === shown.steps && now > last.now)
      this.slowest = Math.min(this.slowest, 1 + (shown.offset - last.offset) / (now - last.now));
    this.#shown = shown;
    this.#frameAt += 1 / this.fps;
    if (!this.hidden && this.#pinger.isDue(now)) this.#ping(this.#pinger.send(now, this.#knownStamp));
    return this.error;
  }

  #ping(id) {
    this.pings++;
    if (this.random() < this.loss || this.random() < this.loss) return;
    const readAt = Math.max(this.time + this.delay("up"), this.#stalledUntil);
    const sentAt = Math.ceil(readAt * this.tickRate) / this.tickRate;
    // A tick answers only the latest ping.
    this.#arrivals = this.#arrivals.filter((packet) => packet.sentAt !== sentAt);
    this.#arrivals.push({ at: sentAt + this.delay("down"), sentAt, pong: { ping: id, held: sentAt - readAt } });
    this.#arrivals.sort((a, b) => a.at - b.at);
  }
}
