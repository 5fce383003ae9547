import type { ClipInfo } from "../catalog/types.ts";
import type { PlaybackRecord } from "./record.ts";
import { partWeights, placeAt, pointAt, weightAt } from "./timeline.ts";
import type { Layer, Playback } from "./types.ts";

/** What the record shows at `at` where all content is at hand: nothing, its clip, or the weighted clips of its blend. */
export function layersOf(record: PlaybackRecord, at: number, playback?: Playback): Layer<ClipInfo>[] {
  if (record.phase === "scheduled" || at >= (record.doneAt ?? Infinity)) return [];
  const { pin, track, priority, mask, additive } = record.intent;
  const { cycle, time } = placeAt(record, at);
  const weight = weightAt(record, at);
  return partWeights(pin, record.blend && pointAt(record.blend, at)).flatMap((share, index) => {
    const part = pin.parts[index];
    const place = { cycle, time: record.blend ? time * part.duration : time };
    return share > 0
      ? { content: part.info, track, ...place, weight: weight * share, priority, mask, additive, playback }
      : [];
  });
}
