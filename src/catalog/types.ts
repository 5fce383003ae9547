import type { Json } from "../base/json.ts";

/** Who acts on a marker: each screen alone, the authority, or the owner by a claim. */
export type MarkerKind = "cosmetic" | "gameplay" | "claim";
/** What to show of a playback whose clip or mesh came too late. */
export type LateBind = "phaseAligned" | "replayOnce" | "expireIfMissed";

/** Something that a client may do to a guarded clip only if its `clientMay` lists it. */
export type Right = "speed" | "seek" | "loop" | "pause" | "overlap";

/** A place in the model's space. */
export type Point = readonly [x: number, y: number, z: number];

/** How far a clip has travelled by `time`, in the model's space as it was at the start. `yaw` is about +Y. */
export type TravelKey = readonly [time: number, x: number, y: number, z: number, yaw: number];

/** What a control does to the pose that the clips have made. Joints are named, or given by role as "@head". */
export type ControlAction =
  | {
      /** Turns the joints until the last one faces the target, by at most `limit` radians (default π/2). */
      aim: { joints: readonly string[]; limit?: number };
    }
  | {
      /** Bends the limb until the joint is at the target. With `relative`, the target is an offset from the joint. */
      reach: { joint: string; relative?: boolean };
    }
  | {
      /** Moves that morph target, or VRM expression, towards 1 by the playback's weight. */
      morph: string;
    };

/** A catalog entry with no keys. It plays as a clip does, until it is stopped. */
export type Control = { name: string; defaults?: ClipInfo["defaults"] } & ControlAction;

/** A named instant of a clip. */
export interface Marker {
  /** Several markers of a clip may share a name. */
  name: string;
  /** Seconds from the clip's start. */
  time: number;
  /** cosmetic (default): local only. gameplay: fired by the authority. claim: sent up by the owner. */
  kind?: MarkerKind;
  /** Makes it a window, open from `time` for this long. */
  duration?: number;
  /** The game's own, handed on with each event. */
  data?: Json;
}

/** All that is known of a clip without downloading it. Its name and version together are its pin. */
export interface ClipInfo {
  /** What `play` is given. */
  name: string;
  /** Names one frozen state of the clip. Loaders hash it from the keys and markers. */
  version: string;
  /** In seconds. 0 makes it a pose. */
  duration: number;
  /** Where the loader finds its content. */
  uri?: string;
  /** In any order. */
  markers?: readonly Marker[];
  /** Used where a play gives no value of its own. */
  defaults?: Omit<PlayOptions, "version" | "delay" | "restart">;
  /** What a client may change although the clip is guarded. */
  clientMay?: readonly Right[];
  /** Only on a blend space: the pins of its clips, and where they stand. It has no content of its own. */
  points?: readonly { clip: string; version: string; at: readonly number[] }[];
  /** Only on a blend space: each clip is shifted so that its first marker of this name starts the cycle. */
  sync?: string;
  /** The root motion that was taken out of the keys, from time 0 to the duration. It is linear between keys. */
  travel?: readonly TravelKey[];
  /** Only on a control. It has duration 0, and loaders make its content from this with no download. */
  control?: ControlAction;
}

/** Clips at points in one or two dimensions, which play as one playback. */
export interface BlendSpace {
  /** What `play` is given. */
  name: string;
  /** Each `at` has one coordinate, or each has two. */
  points: readonly { clip: string; at: readonly number[] }[];
  /** Used where a play gives no value of its own. */
  defaults?: ClipInfo["defaults"];
  /** What a client may change although one of its clips is guarded. */
  clientMay?: ClipInfo["clientMay"];
  /** A marker's name. Each clip is shifted so that its first such marker starts the cycle, which keeps feet in step. */
  sync?: string;
}

/** How a layer combines with the others. */
export interface Layering {
  /** A higher priority covers a lower one by its weight. Default 0. */
  priority?: number;
  /**
   * The joints in `include` (default: all) with their descendants, less those in `exclude` with theirs. With `space`
   * "model" they keep the orientation that their clip gives them, whatever other layers do to their parents.
   */
  mask?: { include?: readonly string[]; exclude?: readonly string[]; space?: "local" | "model" };
  /** Adds the clip's difference from its own first frame. Default false. */
  additive?: boolean;
}

/**
 * How a clip is played. Times are in seconds.
 * An option that is left out comes from the clip's `defaults`, or else has the default named here.
 */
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
  /** Odd cycles run from the end to the start. Default false. */
  pingPong?: boolean;
  /** Where a control starts. An aim or a reach does nothing until it has a target. */
  target?: Point;
}
