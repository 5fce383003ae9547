import { badArgument, checkBoolean, checkNonNegative } from "../base/checks.ts";
import { checkOptionNames } from "../base/options.ts";
import type { VirtualTime } from "./virtual-time.ts";

/** What happens to packets in one direction. Times are in seconds, chances from 0 to 1. */
export interface NetworkConditions {
  /** One way. Default 0.05. */
  delay: number;
  /** Each packet's delay differs by up to this much, either way. Default 0. */
  jitter: number;
  /** The chance that a packet is lost. Default 0. */
  loss: number;
  /** The chance that a packet arrives twice. Default 0. */
  repeat: number;
  /** The chance that a packet is held back by 0.1 to 0.3 s, so that later ones pass it. Default 0. */
  reorder: number;
  /** While true nothing arrives, and neither end is told. Default false. */
  partitioned: boolean;
  /** What the sender's `Channel.congested` returns. Default false. */
  congested: boolean;
  /**
   * As on TCP: nothing is repeated, and a packet that is lost or held back comes late, and holds up those behind it.
   * A connection that is made while this is true says so in `Channel.reliable`. Default false.
   */
  reliable: boolean;
}

const DEFAULTS: Readonly<NetworkConditions> = {
  delay: 0.05,
  jitter: 0,
  loss: 0,
  repeat: 0,
  reorder: 0,
  partitioned: false,
  congested: false,
  reliable: false,
};

/** On a reliable line a packet arrives at least this long after the one before, so that rounding cannot swap them. */
const LEAST_GAP = 1e-6;

/** One direction of a simulated network. */
export class NetworkPath {
  /** Totals. `blocked` packets met a partition; `reordered` ones arrived after a later one. */
  readonly counts = { sent: 0, bytes: 0, lost: 0, repeated: 0, reordered: 0, blocked: 0 };
  /** Sees each packet as it is sent, and returns what is carried in its place; undefined drops it. */
  intercept: ((packet: Uint8Array) => Uint8Array | undefined) | undefined;
  #conditions = DEFAULTS;
  #newestArrived = 0;
  #lastArrivesAt = -Infinity;
  readonly #time: VirtualTime;
  readonly #random: () => number;

  constructor(time: VirtualTime, random: () => number) {
    this.#time = time;
    this.#random = random;
  }

  /** As they are now. */
  get conditions(): Readonly<NetworkConditions> {
    return this.#conditions;
  }

  /** Changes the conditions that are named, and leaves the others. */
  set(changes: Partial<NetworkConditions>): void {
    const given = checkOptionNames(changes, "The network", Object.keys(DEFAULTS));
    for (const [key, value] of given) {
      const what = `network.${key}`;
      if (key === "partitioned" || key === "congested" || key === "reliable") checkBoolean(value, what);
      else if (checkNonNegative(value, what) > 1 && key !== "delay" && key !== "jitter") {
        throw badArgument(what, "a chance from 0 to 1", value);
      }
    }
    this.#conditions = { ...this.#conditions, ...Object.fromEntries(given) };
  }

  /** Calls `deliver` never, once or twice, later, each time with a copy of its own. */
  carry(packet: Uint8Array, deliver: (packet: Uint8Array) => void): void {
    const { counts } = this;
    const number = ++counts.sent;
    counts.bytes += packet.length;
    const carried = this.intercept ? this.intercept(packet) : packet;
    if (!carried) return;
    const { loss, repeat, partitioned, reliable } = this.#conditions;
    if (partitioned) counts.blocked++;
    else if (reliable) this.#launch(number, new Uint8Array(carried), deliver);
    else if (this.#random() < loss) counts.lost++;
    else {
      this.#launch(number, new Uint8Array(carried), deliver);
      if (this.#random() >= repeat) return;
      counts.repeated++;
      this.#launch(number, new Uint8Array(carried), deliver);
    }
  }

  #launch(number: number, packet: Uint8Array, deliver: (packet: Uint8Array) => void): void {
    this.#time.after(this.#drawDelay(), () => {
      if (this.#conditions.partitioned) {
        this.counts.blocked++;
        return;
      }
      if (number < this.#newestArrived) this.counts.reordered++;
      else this.#newestArrived = number;
      deliver(packet);
    });
  }

  #drawDelay(): number {
    const { delay, jitter, loss, reorder, reliable } = this.#conditions;
    const isHeldBack = this.#random() < reorder || (reliable && this.#random() < loss);
    const heldBack = isHeldBack ? 0.1 + 0.2 * this.#random() : 0;
    const own = Math.max(0, delay + jitter * (2 * this.#random() - 1)) + heldBack;
    if (!reliable) return own;
    const { now } = this.#time;
    this.#lastArrivesAt = Math.max(now + own, this.#lastArrivesAt + LEAST_GAP);
    return this.#lastArrivesAt - now;
  }
}

/** Both directions between one client and its authority. Every draw comes from `random`. */
export class Network {
  /** From the client to the authority. */
  readonly up: NetworkPath;
  /** From the authority to the client. */
  readonly down: NetworkPath;

  constructor(time: VirtualTime, random: () => number, conditions: Partial<NetworkConditions> = {}) {
    this.up = new NetworkPath(time, random);
    this.down = new NetworkPath(time, random);
    this.set(conditions);
  }

  /** Changes both directions. */
  set(changes: Partial<NetworkConditions>): void {
    this.up.set(changes);
    this.down.set(changes);
  }
}
