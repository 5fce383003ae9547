import type { Json } from "../base/json.ts";

export type MarkerKind = "cosmetic" | "gameplay" | "claim";
export type LateBind = "phaseAligned" | "replayOnce" | "expireIfMissed";

/** Something that a client may do to a guarded clip only if its `clientMay` lists it. */
export type Right = "speed" | "seek" | "loop" | "pause";

export interface Marker {
  name: string;
  time: number;
  /** cosmetic (default): local only. gameplay: fired by the authority. claim: sent up by the owner. */
  kind?: MarkerKind;
  /** Makes it a window, open from `time` for this long. */
  duration?: number;
  data?: Json;
}

/** All that is known of a clip without downloading it. (name, version) is the pin. */
export interface ClipInfo {
  name: string;
  version: string;
  duration: number;
  uri?: string;
  markers?: readonly Marker[];
  /** Used where a play gives no value of its own. */
  defaults?: Omit<PlayOptions, "version" | "delay" | "restart">;
  /** What a client may change although the clip is guarded. */
  clientMay?: readonly Right[];
  /** Only on a blend space: the pins of its clips, and where they stand. It has no content of its own. */
  points?: readonly { clip: string; version: string; at: readonly number[] }[];
}

export interface BlendSpace {
  name: string;
  /** Each `at` has one coordinate, or each has two. */
  points: readonly { clip: string; at: readonly number[] }[];
  defaults?: ClipInfo["defaults"];
  clientMay?: ClipInfo["clientMay"];
}

/** How a layer combines with the others. */
export interface Layering {
  /** A higher priority covers a lower one by its weight. Default 0. */
  priority?: number;
  /** The joints in `include` (default: all) with their descendants, less those in `exclude` with theirs. */
  mask?: { include?: readonly string[]; exclude?: readonly string[] };
  /** Adds the clip's difference from its own first frame. Default false. */
  additive?: boolean;
}

export interface PlayOptions extends Layering {
  /** Default "base". */
  track?: string;
  /** Default: the current one. */
  version?: string;
  /** Default false. A number is the count of cycles. */
  loop?: boolean | number;
  /** Default 1. */
  speed?: number;
  /** Default 1. */
  weight?: number;
  /** Default: the start, or the end when `speed` is negative. */
  from?: number;
  /** Also the crossfade from what the track was playing. Default 0. */
  fadeIn?: number;
  /** After the natural end, and the default for `stop()`. Default 0. */
  fadeOut?: number;
  /** Stays on the last frame after the end. Default false. */
  hold?: boolean;
  /** What to show when the clip or the mesh comes too late. Default "phaseAligned". */
  lateBind?: LateBind;
  /** How long after its start it counts as missed. Default: its natural end. */
  missedAfter?: number;
  /** False returns the track's playback if it already plays this clip, so it is safe on every frame. Default true. */
  restart?: boolean;
  /** Keeps clients from commanding or superseding it. Default false. */
  locked?: boolean;
  /** Takes over the track this much later. Default 0. */
  delay?: number;
  /** A blend space's first point. Default: that of its first clip. */
  blend?: readonly number[];
}
