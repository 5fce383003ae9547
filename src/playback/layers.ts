import type { ClipInfo } from "../catalog/types.ts";
import type { PlaybackRecord } from "./record.ts";
import { partWeights, placeAt, pointAt, shownTime, targetAt, timeInPart, weightAt } from "./timeline.ts";
import type { Layer, Playback } from "./types.ts";

/** What the record shows at `at` where all content is at hand: nothing, its clip, or the weighted clips of its blend. */
export function layersOf(record: PlaybackRecord, at: number, playback?: Playback): Layer<ClipInfo>[] {
  if (record.phase === "scheduled" || at >= (record.doneAt ?? Infinity)) return [];
  const { pin, track, priority, mask, additive } = record.intent;
  const place = placeAt(record, at);
  const common = { track, cycle: place.cycle, priority, mask, additive, playback };
  const target = record.target && { target: targetAt(record, at) };
  const weight = weightAt(record, at);
  return partWeights(record, record.blend && pointAt(record.blend, at)).flatMap((share, part) => {
    const time = timeInPart(pin, part, shownTime(record, place));
    return share > 0 ? { content: pin.parts[part].info, time, weight: weight * share, ...common, ...target } : [];
  });
}
