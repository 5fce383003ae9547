import type { PlayheadError } from "../base/errors.ts";
import type { Json } from "../base/json.ts";
import type { ClipInfo, Layering, MarkerKind, PlayOptions } from "../catalog/types.ts";

export type PlaybackState = "scheduled" | "playing" | "holding" | "stopping" | "done";
export type EndReason = "ended" | "stopped" | "superseded" | "destroyed" | "rejected" | "hidden";

/** One call of `play()`. Getters are exact for the current instant, with or without `update()`. */
export interface Playback {
  /** The same on the authority and on every replica, and never reused. Provisional until a prediction is confirmed. */
  readonly id: string;
  /** Unique on this machine and fixed for the handle's life: for maps and React keys. */
  readonly key: number;
  readonly hostId: string;
  readonly track: string;
  /** Until a replica has the catalog, only its name is set: version "" and duration 0. */
  readonly clip: ClipInfo;
  readonly state: PlaybackState;
  /** Within [0, clip.duration]. */
  readonly time: number;
  /** Index of the current cycle. */
  readonly cycle: number;
  readonly speed: number;
  readonly weight: number;
  /** Whether it has a pause reason of its own. A pause of its host or world does not show here. */
  readonly paused: boolean;
  /** Where it stands in its blend space. Undefined for a plain clip. */
  readonly blend: readonly number[] | undefined;
  /** Settles when the state becomes "done". Never rejects. */
  readonly finished: Promise<EndReason>;
  /** Jumps within the current cycle. */
  seek(time: number): void;
  setSpeed(speed: number): void;
  setWeight(weight: number, fade?: number): void;
  setBlend(at: readonly number[], fade?: number): void;
  inWindow(name: string): boolean;
  pause(reason?: string): void;
  resume(reason?: string): void;
  /** Fades out while the position runs on. Default: its `fadeOut`. */
  stop(fade?: number): void;
}

/** Anything that animates: a character, a door. */
export interface Host<P extends Playback = Playback> {
  readonly id: string;
  play(clip: string, options?: PlayOptions): P;
  /** Starts when the track's last playback ends. */
  queue(clip: string, options?: Omit<PlayOptions, "delay" | "restart">): P;
  /** The newest playback that has started on the track, until it is done. */
  track(name: string): P | undefined;
  /** Every playback that is not done, those fading out included, oldest first. */
  playbacks(): P[];
  pause(reason?: string): void;
  resume(reason?: string): void;
}

export interface PlaybackEvent<P extends Playback = Playback> {
  playback: P;
}

export interface MarkerEvent<P extends Playback = Playback> extends PlaybackEvent<P> {
  /** Made of playback id, cycle and the marker's ordinal: the same on every machine, once the play is confirmed. */
  id: string;
  name: string;
  kind: MarkerKind;
  /** True from the authority and for local hosts: the game may act on it. False for a fact about the picture. */
  authoritative: boolean;
  cycle: number;
  data?: Json;
  /** When it was crossed, on the emitter's `now()`. For a claim inside a window, when the claimed position was. */
  at: number;
  /** How long before this event that was. */
  late: number;
}

/** What happened to the intent, whether or not anyone saw it. */
export interface LogicalEvents<P extends Playback> {
  playAccepted: PlaybackEvent<P>;
  stopped: PlaybackEvent<P>;
  superseded: PlaybackEvent<P>;
  ended: PlaybackEvent<P>;
  windowOpened: MarkerEvent<P>;
  windowClosed: MarkerEvent<P>;
  error: PlayheadError;
}

/** One clip at one instant, with its weight. */
export interface Layer<Content> extends Readonly<Layering> {
  readonly content: Content;
  readonly track: string;
  readonly time: number;
  readonly weight: number;
  /** Always set by the runtime; a layer built by hand may leave them out. */
  readonly playback?: Playback;
  readonly cycle?: number;
}
