import { clamp } from "../../src/base/numbers.ts";
import type { TimeRange } from "../../src/inspector/draw-track.ts";
import { HostHistory } from "../../src/inspector/history.ts";
import type { RecordedLayer, Recording } from "../../src/recording/types.ts";
import { addReadings, STEP } from "./readings.ts";

/** How much the timeline shows, in seconds. */
const WINDOW = 8;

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
    return { from, to: from + width, cursor };
  }

  histories(
    hosts: readonly string[],
    range: Required<TimeRange>,
    present: ReadonlySet<string>,
  ): Map<string, HostHistory> {
    this.#readings = new Map(hosts.map((id) => [id, this.#read(id, range)]));
    this.#histories = new Map(hosts.map((id) => [id, this.#histories.get(id) ?? new HostHistory()]));
    for (const [id, history] of this.#histories) {
      history.note = present.has(id) ? "" : "does not exist at this instant";
      for (const track of history.tracks.values()) track.clear();
      addReadings(history, this.#readings.get(id) ?? new Map());
      describe(history, this.#recording.layersAt(id, range.cursor));
      history.forgetBefore(-Infinity);
    }
    return this.#histories;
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

function describe(history: HostHistory, layers: readonly RecordedLayer[]): void {
  for (const { track: name, content, time, weight } of layers) {
    const track = history.track(name);
    const words = `${content.name} at ${time.toFixed(3)} of ${content.duration.toFixed(3)} s, weight ${weight.toFixed(2)}`;
    track.explanation = {
      status: "showing",
      sentence: track.explanation ? `${track.explanation.sentence}; ${words}` : words,
    };
  }
}
