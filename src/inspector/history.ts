import type { MarkerKind } from "../catalog/types.ts";
import type { TrackExplanation } from "../replica/types.ts";

const MOST_TRACKS = 64;
const MOST_SPANS = 512;
const MOST_MARKS = 512;

export interface Sample {
  at: number;
  weight: number;
  look: "showing" | "predicted" | "waiting" | "scheduled";
  motion: Motion;
}

/** Which way a playback's position is going. */
export type Motion = "forwards" | "backwards" | "still";

export function motionOf(speed: number): Motion {
  return speed > 0 ? "forwards" : speed < 0 ? "backwards" : "still";
}

/** One playback's samples, oldest first. */
export interface Span {
  clip: string;
  samples: Sample[];
}

export interface Mark {
  at: number;
  name: string;
  kind: MarkerKind | "refusal";
  /** For a claim marker: which occurrence it is, so that a refusal of its claim can find it. */
  occurrence?: string;
}

/** What one track did over a stretch of time. */
export class TrackHistory {
  readonly spans = new Map<unknown, Span>();
  readonly marks: Mark[] = [];
  explanation: Omit<TrackExplanation, "track"> | undefined;

  /** Samples with equal keys make one span. */
  addSample(key: unknown, clip: string, sample: Sample): void {
    obtain(this.spans, key, MOST_SPANS, (): Span => ({ clip, samples: [] })).samples.push(sample);
  }

  addMark(mark: Mark): void {
    if (this.marks.push(mark) > MOST_MARKS) this.marks.shift();
  }

  copyTo(copy: TrackHistory): void {
    for (const [key, span] of this.spans) copy.spans.set(key, { ...span, samples: [...span.samples] });
    copy.marks.push(...this.marks.map((mark) => ({ ...mark })));
    copy.explanation = this.explanation;
  }

  clear(): void {
    this.spans.clear();
    this.marks.length = 0;
    this.explanation = undefined;
  }

  forgetBefore(time: number): void {
    dropBefore(this.marks, time);
    for (const [key, { samples }] of this.spans) {
      dropBefore(samples, time);
      if (samples.length === 0) this.spans.delete(key);
    }
  }
}

/** The histories of one host's tracks. */
export class HostHistory {
  readonly tracks = new Map<string, TrackHistory>();
  /** Shown beside the host's id. */
  note = "";
  /** What its graph is doing, if it has a driver. */
  graphLines: readonly string[] = [];

  track(name: string): TrackHistory {
    return obtain(this.tracks, name, MOST_TRACKS, () => new TrackHistory());
  }

  /** What it holds now, untouched by later samples. */
  copy(): HostHistory {
    const copy = Object.assign(new HostHistory(), { note: this.note, graphLines: this.graphLines });
    for (const [name, track] of this.tracks) track.copyTo(copy.track(name));
    return copy;
  }

  forgetBefore(time: number): void {
    for (const [name, track] of this.tracks) {
      track.forgetBefore(time);
      if (track.spans.size === 0 && track.marks.length === 0 && !track.explanation) this.tracks.delete(name);
    }
  }
}

/** The key's value, made when missing. A full map gives up its oldest entry. */
function obtain<K, V>(map: Map<K, V>, key: K, most: number, make: () => V): V {
  let value = map.get(key);
  if (value === undefined) {
    if (map.size >= most) map.delete(map.keys().next().value as K);
    value = make();
    map.set(key, value);
  }
  return value;
}

function dropBefore(items: { at: number }[], time: number): void {
  const firstKept = items.findIndex(({ at }) => at >= time);
  items.splice(0, firstKept < 0 ? items.length : firstKept);
}
