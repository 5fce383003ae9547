import { clamp } from "../../src/base/numbers.ts";
import { HostHistory, motionOf } from "../../src/inspector/history.ts";
import type { TimeRange } from "../../src/inspector/ruler.ts";
import type { RecordedLayer, Recording } from "../../src/recording/types.ts";
import { addReadings, keyOf, positionOf, STEP } from "./readings.ts";

/** How much the timeline shows, in seconds. */
const WINDOW = 8;
/** How many instants of the whole recording are searched for a host's tracks. */
const MOST_PROBES = 600;
/** In seconds: long enough to see which way a playback moves. */
const MOMENT = 0.001;
const MOTION_WORDS = { forwards: "", backwards: ", backwards", still: ", standing still" };

/** Reads the stretch of a recording around the cursor into timelines. */
export class Past {
  readonly #recording: Recording;
  /** By host and step. Only what the last call used is kept. */
  #readings = new Map<string, Map<number, RecordedLayer[]>>();
  #histories = new Map<string, HostHistory>();

  constructor(recording: Recording) {
    this.#recording = recording;
  }

  rangeAround(cursor: number): Required<TimeRange> {
    const width = clamp(this.#recording.duration, 1, WINDOW);
    const from = clamp(cursor - width / 2, 0, this.#recording.duration - width);
    return { from, to: from + width, origin: 0, cursor };
  }

  histories(
    hosts: readonly string[],
    range: Required<TimeRange>,
    present: ReadonlySet<string>,
  ): Map<string, HostHistory> {
    this.#readings = new Map(hosts.map((id) => [id, this.#read(id, range)]));
    this.#histories = new Map(hosts.map((id) => [id, this.#histories.get(id) ?? this.#startHistory(id)]));
    for (const [id, history] of this.#histories) {
      history.note = present.has(id) ? "" : "does not exist at this instant";
      for (const track of history.tracks.values()) track.clear();
      addReadings(history, this.#readings.get(id) ?? new Map());
      this.#describe(id, history, range.cursor);
    }
    return this.#histories;
  }

  /** Each track has its row from the start and keeps it, so that the rows stay in place while the time moves. */
  #startHistory(host: string): HostHistory {
    const history = new HostHistory();
    const { duration } = this.#recording;
    const step = Math.max(STEP, duration / MOST_PROBES);
    for (let time = 0; time <= duration; time += step) {
      for (const { track } of this.#recording.layersAt(host, time)) history.track(track);
    }
    return history;
  }

  #describe(host: string, history: HostHistory, cursor: number): void {
    const from = Math.min(cursor, this.#recording.duration - MOMENT);
    const [earlier, later] = [from, from + MOMENT].map(
      (time) => new Map(this.#recording.layersAt(host, time).map((layer) => [keyOf(layer), positionOf(layer)])),
    );
    for (const layer of this.#recording.layersAt(host, cursor)) {
      const { content, time, weight } = layer;
      const [start, end] = [earlier.get(keyOf(layer)), later.get(keyOf(layer))];
      const motion = start === undefined || end === undefined ? "forwards" : motionOf(end - start);
      const strength = `weight ${weight.toFixed(2)}`;
      const towards = layer.target ? ` towards ${layer.target.map((x) => x.toFixed(2)).join(", ")}` : "";
      const words = content.control
        ? `${content.name}${towards}, ${strength}`
        : `${content.name} at ${time.toFixed(3)} of ${content.duration.toFixed(3)} s, ${strength}${MOTION_WORDS[motion]}`;
      const track = history.track(layer.track);
      const sentence = track.explanation ? `${track.explanation.sentence}; ${words}` : words;
      track.explanation = { status: "showing", sentence };
    }
  }

  #read(host: string, { from, to }: TimeRange): Map<number, RecordedLayer[]> {
    const known = this.#readings.get(host);
    const { duration } = this.#recording;
    const steps = new Map<number, RecordedLayer[]>();
    for (let step = Math.floor(from / STEP); step <= Math.ceil(Math.min(to, duration) / STEP); step++) {
      steps.set(step, known?.get(step) ?? this.#recording.layersAt(host, Math.min(step * STEP, duration)));
    }
    return steps;
  }
}
