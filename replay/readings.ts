import type { ClipInfo } from "../src/catalog/types.ts";
import type { HostHistory, TrackHistory } from "../src/inspector/history.ts";
import type { Layer } from "../src/playback/types.ts";

/** Seconds between two readings of a recording. */
export const STEP = 1 / 30;
/** A position that moves further in a step has jumped, unless it moved about as far in the step before. */
const LONGEST_MOVE = 4 * STEP;

/** A layer, followed from step to step. A recording's layers name no playback, so the position tells them apart. */
interface Strand {
  layer: Layer<ClipInfo>;
  span: object;
  moved: number;
}

/** Adds a host's layers to its history, with the markers that they pass. The keys are successive steps. */
export function addReadings(history: HostHistory, steps: ReadonlyMap<number, readonly Layer<ClipInfo>[]>): void {
  let strands: Strand[] = [];
  for (const [step, layers] of steps) {
    const unclaimed = new Set(strands);
    strands = layers.map((layer) => {
      const before = claimNearest(unclaimed, layer);
      const moved = before ? positionOf(layer) - positionOf(before.layer) : 0;
      const goesOn = before && (Math.abs(moved) <= LONGEST_MOVE || Math.abs(moved - before.moved) <= LONGEST_MOVE);
      const span = goesOn ? before.span : {};
      const track = history.track(layer.track);
      track.addSample(span, layer.content.name, { at: step * STEP, weight: layer.weight, look: "showing" });
      const isNewest = layers.findLast((other) => other.track === layer.track) === layer;
      // A playback that was stopped runs on while it fades, but fires no marker.
      const isFading = goesOn && layer.weight < before.layer.weight && layer.time < layer.content.duration;
      if (isNewest && goesOn && !isFading) addMarks(track, layer, moved, step);
      else if (isNewest && !goesOn && Math.abs(positionOf(layer)) <= LONGEST_MOVE)
        addMarks(track, layer, positionOf(layer) + 1e-6, step);
      return { layer, span, moved };
    });
  }
}

function positionOf({ cycle = 0, content, time }: Layer<ClipInfo>): number {
  return cycle * content.duration + time;
}

function claimNearest(strands: Set<Strand>, layer: Layer<ClipInfo>): Strand | undefined {
  const distance = (strand: Strand) => Math.abs(positionOf(strand.layer) + strand.moved - positionOf(layer));
  const alike = [...strands].filter(
    (strand) => strand.layer.track === layer.track && strand.layer.content === layer.content,
  );
  const [nearest] = alike.sort((a, b) => distance(a) - distance(b));
  strands.delete(nearest);
  return nearest;
}

/** The markers that the layer passed when it came the distance `moved` to where it is. */
function addMarks(track: TrackHistory, layer: Layer<ClipInfo>, moved: number, step: number): void {
  const { markers = [], duration } = layer.content;
  if (moved === 0 || duration === 0) return;
  const end = positionOf(layer);
  for (const { name, time, kind = "cosmetic" } of markers) {
    // Its last occurrence: in this cycle if the layer has passed it, and otherwise in the one before.
    const isPassed = moved > 0 ? time <= layer.time : time >= layer.time;
    const cycle = (layer.cycle ?? 0) - (isPassed ? 0 : Math.sign(moved));
    const stepsAgo = (end - (cycle * duration + time)) / moved;
    if (stepsAgo < 1 && (isPassed || cycle >= 0 || moved < 0))
      track.addMark({ at: (step - stepsAgo) * STEP, name, kind });
  }
}
