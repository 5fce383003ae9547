import { clamp } from "../base/numbers.ts";
import type { Pin } from "../catalog/pin.ts";
import type { TravelKey } from "../catalog/types.ts";
import { applyNextChange, nextChangeAt } from "./advance.ts";
import type { Motion } from "./motion.ts";
import { chain, motionBetween, NO_MOTION, repeated } from "./motion.ts";
import type { PlaybackRecord, Records } from "./record.ts";
import { partWeights, placeAt, shownTime } from "./timeline.ts";

/** How far a host had travelled by an instant of its clock. With its records from then on, that gives any later total. */
export interface Odometer {
  readonly at: number;
  readonly total: Readonly<Motion>;
}

/** That of a host which has never travelled. */
export const UNTRAVELLED: Odometer = { at: -Infinity, total: NO_MOTION };

/** Reads the odometer on to `until`, through what time does to `records` on the way. */
export function travelUntil(odometer: Odometer, records: Records, until: number): Odometer {
  if (!records.some(({ intent }) => intent.pin.hasTravel)) return odometer;
  let reading = odometer;
  let state = records;
  for (let next = nextChangeAt(state); next < until; next = nextChangeAt(state)) {
    reading = travelSteadily(reading, state, next);
    state = applyNextChange(state);
  }
  return travelSteadily(reading, state, until);
}

/** As `travelUntil`, for records that nothing changes meanwhile. */
export function travelSteadily(odometer: Odometer, records: Records, until: number): Odometer {
  const { at, total } = odometer;
  if (until <= at) return odometer;
  const mover = moverOf(records);
  return { at: until, total: mover ? chain(total, travelOf(mover, at, until)) : total };
}

export function isTravelling({ phase, intent }: PlaybackRecord): boolean {
  return phase === "playing" && intent.pin.hasTravel;
}

/** The one playback that moves the host: that of the highest priority, and among equals the newest. */
function moverOf(records: Records): PlaybackRecord | undefined {
  // A client could otherwise cancel a locked knockback from another track.
  const isLocked = records.some((record) => record.intent.locked && isTravelling(record));
  let mover: PlaybackRecord | undefined;
  for (const record of records) {
    if (isLocked && record.intent.byClient && !record.intent.locked) continue;
    if (isTravelling(record) && record.intent.priority >= (mover?.intent.priority ?? -Infinity)) mover = record;
  }
  return mover;
}

function travelOf(record: PlaybackRecord, from: number, until: number): Motion {
  const { pin, pingPong } = record.intent;
  const weights = partWeights(record, record.blend?.to);
  const [start, end] = [placeAt(record, from), placeAt(record, until)];
  // A ping-pong's cycles undo each other.
  const cycles = pingPong ? NO_MOTION : repeated(blendedTravel(pin, weights, pin.duration), end.cycle - start.cycle);
  const [before, after] = [start, end].map((place) => blendedTravel(pin, weights, shownTime(record, place)));
  return motionBetween(before, chain(cycles, after));
}

/** From the start of a cycle to `time`. Whole curves are blended and not steps, so the frame rate cannot matter. */
function blendedTravel(pin: Pin, weights: readonly number[], time: number): Motion {
  const sum = { ...NO_MOTION };
  pin.parts.forEach(({ info: { travel }, duration }, part) => {
    if (!travel || weights[part] === 0) return;
    const start = pin.shifts[part] * duration;
    const end = start + (pin.weightsAt ? time * duration : time);
    const reached =
      end > duration ? chain(sample(travel, duration), sample(travel, end - duration)) : sample(travel, end);
    const motion = motionBetween(sample(travel, start), reached);
    for (const axis of ["x", "y", "z", "yaw"] as const) sum[axis] += motion[axis] * weights[part];
  });
  return sum;
}

function sample(keys: readonly TravelKey[], time: number): Motion {
  let [low, high] = [0, keys.length - 1];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (keys[middle][0] <= time) low = middle;
    else high = middle;
  }
  const [a, b] = [keys[low], keys[high]];
  const share = low === high ? 0 : clamp((time - a[0]) / (b[0] - a[0]), 0, 1);
  const mix = (i: number) => a[i] + (b[i] - a[i]) * share;
  return { x: mix(1), y: mix(2), z: mix(3), yaw: mix(4) };
}
