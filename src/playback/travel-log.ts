import type { Motion } from "./motion.ts";
import { motionBetween } from "./motion.ts";
import type { Records } from "./record.ts";
import { NONE } from "./record.ts";
import type { Odometer } from "./travel.ts";
import { isTravelling, travelSteadily } from "./travel.ts";

/** From its odometer's instant until the next stretch's, these were the playbacks that could move the host. */
interface Stretch {
  readonly odometer: Odometer;
  readonly movers: Records;
}

/** Further back than this many changes, a command counts for travel as given then. */
const KEPT_STRETCHES = 64;

/** A live host's odometer, with enough of its past that a command which is dated back can give travel back. */
export class TravelLog {
  #stretches: Stretch[];
  #taken: Readonly<Motion>;

  /** What `odometer` has counted is not for the game to take. */
  constructor(odometer: Odometer, records: Records = NONE) {
    this.#stretches = [{ odometer, movers: records.filter(isTravelling) }];
    this.#taken = odometer.total;
  }

  /** As of the last change. */
  get odometer(): Odometer {
    return this.#latest.odometer;
  }

  /** The host has `records` from `at` on. Those that changed hold from then, also through later changes of others. */
  changed(records: Records, at: number, keepFrom: number): void {
    const before = this.#latest.movers;
    const after = records.filter(isTravelling);
    const gone = before.filter((record) => !after.includes(record)).map(({ epoch }) => epoch);
    const added = after.filter((record) => !before.includes(record));
    if (gone.length + added.length === 0) return;
    const revise = (movers: Records) =>
      [...movers.filter(({ epoch }) => !gone.includes(epoch)), ...added].sort((a, b) => a.epoch - b.epoch);
    const stretches = this.#stretches;
    const later = stretches.splice(Math.max(1, stretches.findLastIndex(({ odometer }) => odometer.at <= at) + 1));
    this.#begin(at, revise(this.#latest.movers));
    for (const { odometer, movers } of later) this.#begin(odometer.at, revise(movers));
    while (stretches.length > KEPT_STRETCHES || stretches[1]?.odometer.at < keepFrom) stretches.shift();
  }

  readAt(at: number): Odometer {
    return travelSteadily(this.odometer, this.#latest.movers, at);
  }

  /** The travel since the last call. */
  take(at: number): Motion {
    const { total } = this.readAt(at);
    const motion = motionBetween(this.#taken, total);
    this.#taken = total;
    return motion;
  }

  get #latest(): Stretch {
    return this.#stretches[this.#stretches.length - 1];
  }

  #begin(at: number, movers: Records): void {
    this.#stretches.push({ odometer: this.readAt(at), movers });
  }
}
