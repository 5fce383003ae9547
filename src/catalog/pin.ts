import { clamp } from "../base/numbers.ts";
import { type BlendWeights, blendWeights } from "./blend-weights.ts";
import type { ClipInfo, Marker } from "./types.ts";

/** A marker, placed on the timeline of the pin that plays it. */
export interface PlacedMarker {
  readonly marker: Marker;
  /** Part of its event id: the index in the clip's markers, counted on through a blend space's clips. */
  readonly ordinal: number;
  /** Its place in the ledger. In a blend space the n-th marker of a name is one event, whichever clip it comes from. */
  readonly slot: number;
  /** Which of the pin's parts it belongs to. */
  readonly part: number;
  readonly time: number;
  /** Where a window closes; `time` for a plain marker. */
  readonly until: number;
  readonly isWindow: boolean;
}

/** A place where something happens: a marker, or the far end of a window. */
export interface Edge {
  readonly time: number;
  readonly placed: PlacedMarker;
  readonly isFarEnd: boolean;
}

/** Beside a pose in a blend space the mean duration nears 0. No cycle gets shorter than this share of its clips'. */
const SHORTEST_CYCLE = 0.01;

export type MarkerLayout = Pick<Pin, "markers" | "edgesOfPart">;

/** One version of a clip, with what the runtime derives from it once. */
export class Pin {
  /** Replaced when the `uri` moves, and only then. */
  info: ClipInfo;
  /** Its place in its catalog, which names it on the wire. */
  readonly index: number;
  readonly duration: number;
  /** The clips whose content it shows: a blend space's points, or the pin itself. */
  readonly parts: readonly Pin[];
  /** For each part, in the order of time. */
  readonly edgesOfPart: readonly (readonly Edge[])[];
  /** Those of all parts, by ordinal. */
  readonly markers: readonly PlacedMarker[];
  /** For each part, the share of its own cycle that it has done when the blend space's cycle starts. */
  readonly shifts: readonly number[];
  /** It has a gameplay or claim marker, so a client's say over it is limited. */
  readonly guarded: boolean;
  readonly hasTravel: boolean;
  readonly hasWindows: boolean;
  /** Whether it takes no time: all its parts are of zero length. */
  readonly isPose: boolean;
  /** In seconds: the least that a blend space's cycle takes. Infinity if it has only poses. */
  readonly shortestCycle: number;
  readonly weightsAt: BlendWeights | undefined;
  #mirrored: MarkerLayout | undefined;

  constructor(info: ClipInfo, index: number, parts?: readonly Pin[]) {
    this.info = info;
    this.index = index;
    this.duration = info.duration;
    this.parts = parts ?? [this];
    this.weightsAt = info.points && blendWeights(info.points.map((point) => point.at));
    this.shifts = this.parts.map((part) => shiftOf(part, info.sync));
    this.markers = placeMarkers(this);
    this.edgesOfPart = edgesByPart(this, this.markers);
    this.shortestCycle = Math.min(...this.parts.map((part) => part.duration || Infinity)) * SHORTEST_CYCLE;
    this.hasTravel = this.parts.some((part) => part.info.travel);
    this.isPose = this.parts.every((part) => part.duration === 0);
    this.guarded = this.markers.some(({ marker }) => marker.kind === "gameplay" || marker.kind === "claim");
    this.hasWindows = this.markers.some((marker) => marker.isWindow);
  }

  /** Its markers as a cycle meets them that runs from the end to the start. Made for the first ping-pong. */
  get mirrored(): MarkerLayout {
    if (this.#mirrored) return this.#mirrored;
    const { duration } = this;
    const markers = this.markers.map((each) => ({ ...each, time: duration - each.until, until: duration - each.time }));
    this.#mirrored = { markers, edgesOfPart: edgesByPart(this, markers) };
    return this.#mirrored;
  }
}

/** Stands in for a clip until the catalog has come. It never ends, and has no content. */
export function placeholderPin(name: string): Pin {
  return new Pin(Object.freeze({ name, version: "", duration: 0 }), -1);
}

export function isPlaceholder(pin: Pin): boolean {
  return pin.index < 0;
}

function shiftOf({ info: { markers = [] }, duration }: Pin, sync: string | undefined): number {
  const first = markers.reduce((least, { name, time }) => (name === sync ? Math.min(least, time) : least), duration);
  return first < duration ? first / duration : 0;
}

function placeMarkers({ info, parts, shifts, duration }: Pin): PlacedMarker[] {
  let ordinal = 0;
  const slots = new Map<string, number>();
  return parts.flatMap((clip, part) => {
    const scale = !info.points ? 1 : clip.duration > 0 ? 1 / clip.duration : 0;
    const counts = new Map<string, number>();
    return (clip.info.markers ?? []).map((marker) => {
      const kind = `${marker.kind} ${marker.name}`;
      const nth = counts.get(kind) ?? 0;
      const slot = slots.get(`${nth} ${kind}`) ?? ordinal;
      counts.set(kind, nth + 1);
      slots.set(`${nth} ${kind}`, slot);
      // What lies before the sync marker comes round at the end of the cycle.
      const offset = Number(marker.time / clip.duration < shifts[part]) - shifts[part];
      const place = (time: number) => clamp(time * scale + offset, 0, duration);
      const isWindow = marker.duration !== undefined;
      const until = place(marker.time + (marker.duration ?? 0));
      return { marker, ordinal: ordinal++, slot, part, time: place(marker.time), until, isWindow };
    });
  });
}

function edgesByPart({ parts }: Pin, markers: readonly PlacedMarker[]): Edge[][] {
  return parts.map((_, index) => edgesOf(markers.filter(({ part }) => part === index)));
}

function edgesOf(markers: readonly PlacedMarker[]): Edge[] {
  const edges = markers.map((placed) => ({ time: placed.time, placed, isFarEnd: false }));
  for (const placed of markers) if (placed.isWindow) edges.push({ time: placed.until, placed, isFarEnd: true });
  // Where one window ends and the next begins, the end comes first; but no window ends before its own start.
  const rank = (edge: Edge) => (!edge.isFarEnd ? 1 : edge.time > edge.placed.time ? 0 : 2);
  return edges.sort((a, b) => a.time - b.time || rank(a) - rank(b));
}
