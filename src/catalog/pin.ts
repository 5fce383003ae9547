import { type BlendWeights, blendWeights } from "./blend-weights.ts";
import type { ClipInfo, Marker } from "./types.ts";

/** A marker, placed on the timeline of the pin that plays it. */
export interface PlacedMarker {
  readonly marker: Marker;
  /** Part of its event id: the index in the clip's markers, counted on through a blend space's clips. */
  readonly ordinal: number;
  readonly time: number;
  /** Where a window closes; `time` for a plain marker. */
  readonly until: number;
  readonly isWindow: boolean;
}

/** One version of a clip, with what the runtime derives from it once. */
export class Pin {
  /** Replaced when the `uri` moves, and only then. */
  info: ClipInfo;
  /** Its place in its catalog, which names it on the wire. */
  readonly index: number;
  readonly duration: number;
  /** The clips whose content it shows: a blend space's points, or the pin itself. */
  readonly parts: readonly Pin[];
  /** For each part, its markers in the order of time. */
  readonly markersOfPart: readonly (readonly PlacedMarker[])[];
  /** Those of all parts, by ordinal. */
  readonly markers: readonly PlacedMarker[];
  readonly guarded: boolean;
  readonly hasWindows: boolean;
  readonly weightsAt: BlendWeights | undefined;

  constructor(info: ClipInfo, index: number, parts?: readonly Pin[]) {
    this.info = info;
    this.index = index;
    this.duration = info.duration;
    this.parts = parts ?? [this];
    this.weightsAt = info.points && blendWeights(info.points.map((point) => point.at));
    let ordinal = 0;
    const placed = this.parts.map((part) => {
      const scale = !parts ? 1 : part.duration > 0 ? 1 / part.duration : 0;
      const place = (time: number) => Math.min(time * scale, this.duration);
      return (part.info.markers ?? []).map((marker) => ({
        marker,
        ordinal: ordinal++,
        time: place(marker.time),
        until: place(marker.time + (marker.duration ?? 0)),
        isWindow: marker.duration !== undefined,
      }));
    });
    this.markers = placed.flat();
    this.markersOfPart = placed.map((markers) => markers.sort((a, b) => a.time - b.time));
    this.guarded = this.markers.some(({ marker }) => marker.kind === "gameplay" || marker.kind === "claim");
    this.hasWindows = this.markers.some((marker) => marker.isWindow);
  }
}
