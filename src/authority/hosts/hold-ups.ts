import type { PlaybackRecord, Records } from "../../playback/record.ts";
import { lastPlace, nominalRate, placeAt, positionOf } from "../../playback/timeline.ts";
import { lastOn, recordOf } from "../../playback/track.ts";

/** For how many seconds a client's delays, pauses, loops and slowness may hold up the authority's `queue`, in all. */
const LONGEST_HOLD_UP = 5;

/** The playback at which the authority's `queue` on the track would have waited too long for a client, if any. */
export function firstHoldUp(
  records: Records,
  track: string,
  at: number,
  isPacedByClient: (record: PlaybackRecord) => boolean,
): PlaybackRecord | undefined {
  const ahead: PlaybackRecord[] = [];
  for (let record = lastOn(records, track); record; record = recordOf(records, record.after)) ahead.unshift(record);
  let heldUp = 0;
  return ahead.find((record) => {
    if (record.pauses.some(({ byClient }) => byClient)) return true;
    if (record.intent.byClient && record.phase === "scheduled" && record.after === 0) heldUp += record.anchor - at;
    if (isPacedByClient(record)) heldUp += Math.max(0, secondsLeft(record, at) - usualSeconds(record));
    return heldUp > LONGEST_HOLD_UP;
  });
}

/** Until it would hand the track over, were it running. */
function secondsLeft(record: PlaybackRecord, at: number): number {
  const { pin, cycles } = record.intent;
  if (pin.isPose || (record.blend?.pace === 0 && record.speed !== 0)) return 0;
  const place = placeAt(record, at);
  const last = lastPlace(record);
  const end = cycles === Infinity ? { cycle: place.cycle, time: last.time } : last;
  return Math.abs((positionOf(record, end) - positionOf(record, place)) / nominalRate(record)) || 0;
}

/** How long it takes as the catalog has it, or as the game played it. */
function usualSeconds({ intent }: PlaybackRecord): number {
  const { speed = 1, loop } = intent.byClient ? (intent.pin.info.defaults ?? {}) : { ...intent, loop: intent.cycles };
  const cycles = typeof loop === "number" && loop < Infinity ? loop : 1;
  return (Math.max(...intent.pin.parts.map(({ duration }) => duration)) * cycles) / Math.abs(speed || 1);
}
