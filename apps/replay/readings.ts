import { type HostHistory, motionOf, type TrackHistory } from "../../src/inspector/history.ts";
import type { RecordedLayer } from "../../src/recording/types.ts";

/** Seconds between two readings of a recording. */
export const STEP = 1 / 30;
/** A position that moves further in a step has jumped, unless it moved about as far in the step before. */
const LONGEST_MOVE = 4 * STEP;
/** So that a marker on the very first position counts as passed. */
const BEFORE_START = 1e-6;

interface Reading {
  layer: RecordedLayer;
  /** Clip time since the step before. */
  moved: number;
  fires: boolean;
}

/** Adds a host's layers to its history, with the markers that they pass. The keys are successive steps. */
export function addReadings(history: HostHistory, steps: ReadonlyMap<number, readonly RecordedLayer[]>): void {
  let earlier = new Map<string, Reading>();
  for (const [step, layers] of steps) {
    const readings = new Map<string, Reading>();
    for (const layer of layers) {
      const key = keyOf(layer);
      const before = earlier.get(key);
      const moved = positionOf(layer) - (before ? positionOf(before.layer) : -BEFORE_START);
      const hasJumped = Math.min(Math.abs(moved), Math.abs(moved - (before?.moved ?? 0))) > LONGEST_MOVE;
      const fires = !hasJumped && firesMarkers(layer, before?.layer, layers);
      readings.set(key, { layer, moved: before ? moved : 0, fires });
      const track = history.track(layer.track);
      // A sample colours the way to the next one.
      const next = steps.get(step + 1)?.find((later) => keyOf(later) === key);
      const motion = motionOf(next ? positionOf(next) - positionOf(layer) : moved);
      track.addSample(key, layer.content.name, { at: step * STEP, weight: layer.weight, look: "showing", motion });
      if (fires) addMarks(track, layer, moved, step);
    }
    for (const [key, gone] of earlier) if (!readings.has(key) && gone.fires) addLastMarks(history, gone, step);
    earlier = readings;
  }
}

/** The same for one clip of one playback at every instant. */
export function keyOf({ playbackId, content }: RecordedLayer): string {
  return `${playbackId} ${content.name}`;
}

export function positionOf({ cycle = 0, content, time }: RecordedLayer): number {
  return cycle * content.duration + time;
}

/** A stopped playback runs on while it fades, but fires none. In a blend only the heaviest clip does. */
function firesMarkers(layer: RecordedLayer, before: RecordedLayer | undefined, all: readonly RecordedLayer[]): boolean {
  const hasJustEnded = before?.state === "playing" && (layer.time === 0 || layer.time === layer.content.duration);
  if (layer.state === "stopping" && !hasJustEnded) return false;
  const parts = all.filter(({ playbackId }) => playbackId === layer.playbackId);
  return parts.reduce((heaviest, part) => (part.weight > heaviest.weight ? part : heaviest)) === layer;
}

/** A playback that ends with no fade is gone before its last frame can be read. */
function addLastMarks(history: HostHistory, { layer, moved }: Reading, step: number): void {
  const end = moved > 0 ? layer.content.duration : 0;
  const share = (end - layer.time) / moved;
  if (share <= 1) addMarks(history.track(layer.track), { ...layer, time: end }, end - layer.time, step - 1 + share);
}

/** The markers that the layer passed when it came the distance `moved` to where it is. */
function addMarks(track: TrackHistory, layer: RecordedLayer, moved: number, step: number): void {
  const { markers = [], duration } = layer.content;
  if (moved === 0 || duration === 0) return;
  const passed = markers.flatMap(({ name, time, kind = "cosmetic" }) => {
    // Its last occurrence: in this cycle if the layer has passed it, and otherwise in the one before.
    const isThisCycle = moved > 0 ? time <= layer.time : time >= layer.time;
    const cycle = (layer.cycle ?? 0) - (isThisCycle ? 0 : Math.sign(moved));
    const stepsAgo = (positionOf(layer) - (cycle * duration + time)) / moved;
    const wasPassed = stepsAgo < 1 && (isThisCycle || cycle >= 0 || moved < 0);
    return wasPassed ? { cycle, time, mark: { at: (step - stepsAgo) * STEP, name, kind } } : [];
  });
  passed.sort((a, b) => (a.cycle - b.cycle || a.time - b.time) * moved);
  for (const { mark } of passed) track.addMark(mark);
}
