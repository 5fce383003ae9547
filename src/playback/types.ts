import type { PlayheadError } from "../base/errors.ts";
import type { Json } from "../base/json.ts";
import type { Catalog } from "../catalog/catalog.ts";
import type { ClipInfo, Layering, MarkerKind, PlayOptions, Point } from "../catalog/types.ts";
import type { Motion } from "./motion.ts";

/** Where a playback is in its life. "stopping" is the fade after its end, a stop or a newer play. */
export type PlaybackState = "scheduled" | "playing" | "holding" | "stopping" | "done";
/** Why a playback is done. */
export type EndReason = "ended" | "stopped" | "superseded" | "destroyed" | "rejected" | "hidden";

/** One call of `play()`. Getters are exact for the current instant, with or without `update()`. */
export interface Playback {
  /** The same on the authority and on every replica, and never reused. Provisional until a prediction is confirmed. */
  readonly id: string;
  /** Unique on this machine and fixed for the handle's life: for maps and React keys. */
  readonly key: number;
  /** The id of its host. */
  readonly hostId: string;
  /** The name of its track. */
  readonly track: string;
  /** Until a replica has the catalog, only its name is set: version "" and duration 0. */
  readonly clip: ClipInfo;
  /** Where it is in its life. */
  readonly state: PlaybackState;
  /** Within [0, clip.duration]. */
  readonly time: number;
  /** Index of the current cycle. */
  readonly cycle: number;
  /** Negative when it runs backwards. */
  readonly speed: number;
  /** As of this instant, with its fades. */
  readonly weight: number;
  /** Whether it has a pause reason of its own. A pause of its host or world does not show here. */
  readonly paused: boolean;
  /** Where it stands in its blend space. Undefined for a plain clip. */
  readonly blend: readonly number[] | undefined;
  /** Where a control aims or reaches, in the model's space. Undefined for a clip, and until one is given. */
  readonly target: Point | undefined;
  /** Settles when the state becomes "done". Never rejects. */
  readonly finished: Promise<EndReason>;
  /** Jumps within the current cycle. */
  seek(time: number): void;
  /** A negative speed plays backwards. Speed 0 is no pause. */
  setSpeed(speed: number): void;
  /** Ramps from the current weight over `fade` seconds (default 0). */
  setWeight(weight: number, fade?: number): void;
  /** Moves a blend space's point along a line, over `fade` seconds (default 0). */
  setBlend(at: readonly number[], fade?: number): void;
  /** Moves a control's target along a line, over `fade` seconds (default 0). */
  setTarget(target: Point, fade?: number): void;
  /** Makes the current cycle the last. It then ends, or holds, as any playback does. */
  finishLoop(): void;
  /** Whether it is inside a window of that name. */
  inWindow(name: string): boolean;
  /** Freezes its position, while fades go on, until each reason has been lifted. */
  pause(reason?: string): void;
  /** Lifts that reason. Paused time is not caught up. */
  resume(reason?: string): void;
  /** Fades out while the position runs on. Default: its `fadeOut`. */
  stop(fade?: number): void;
}

/** Anything that animates: a character, a door. */
export interface Host<P extends Playback = Playback> {
  /** The name that it was spawned under. */
  readonly id: string;
  /** What it was spawned with on the authority. Undefined for a local host, and while a replica does not see it. */
  readonly data: Json | undefined;
  /** The clips that it can play. Undefined on a replica that has no catalog yet. */
  readonly catalog: Catalog | undefined;
  /** Whether this machine decides what it plays: true on the authority and for a local host. */
  readonly authoritative: boolean;
  /** Its own clock, in seconds, which stands still while it is paused. */
  now(): number;
  /** Makes a playback at once, which supersedes what the track was playing. */
  play(clip: string, options?: PlayOptions): P;
  /** Starts when the track's last playback ends. */
  queue(clip: string, options?: Omit<PlayOptions, "delay" | "restart">): P;
  /** The newest playback that has started on the track, until it is done. */
  track(name: string): P | undefined;
  /** Every playback that is not done, those fading out included, oldest first. */
  playbacks(): P[];
  /**
   * How far clips with root motion have moved it since the last call, in the frame that it had then. The total is the
   * same at any frame rate and on every machine, so a correction or a refusal gives travel back.
   */
  takeRootMotion(): Motion;
  /** Freezes all its playbacks, fades and later plays included, until each reason has been lifted. */
  pause(reason?: string): void;
  /** Lifts that reason. */
  resume(reason?: string): void;
}

/** Something happened to a playback. */
export interface PlaybackEvent<P extends Playback = Playback> {
  /** The same handle that `play` returned. */
  playback: P;
}

/** A playback crossed a marker, or the edge of a window. */
export interface MarkerEvent<P extends Playback = Playback> extends PlaybackEvent<P> {
  /** Made of playback id, cycle and the marker's ordinal: the same on every machine, once the play is confirmed. */
  id: string;
  /** The marker's name. */
  name: string;
  /** The marker's kind. */
  kind: MarkerKind;
  /** True from the authority and for local hosts: the game may act on it. False for a fact about the picture. */
  authoritative: boolean;
  /** The cycle in which it was crossed. */
  cycle: number;
  /** The marker's `data`. */
  data?: Json;
  /** When it was crossed, on the emitter's `now()`. For a claim inside a window, when the claimed position was. */
  at: number;
  /** How long before this event that was. */
  late: number;
}

/** What happened to the intent, whether or not anyone saw it. */
export interface LogicalEvents<P extends Playback> {
  /** A playback was made, or this replica learned of it. */
  playAccepted: PlaybackEvent<P>;
  /** `stop` was called. It may still be fading. */
  stopped: PlaybackEvent<P>;
  /** A newer play took its track. */
  superseded: PlaybackEvent<P>;
  /** It reached its natural end. */
  ended: PlaybackEvent<P>;
  /** It entered a window. */
  windowOpened: MarkerEvent<P>;
  /** It left a window, by whatever way. Each opening has one. */
  windowClosed: MarkerEvent<P>;
  /** Something failed that no call could throw. With no listener it goes to the console. */
  error: PlayheadError;
}

/** One clip at one instant, with its weight. */
export interface Layer<Content> extends Readonly<Layering> {
  /** What the loader gave for the clip. */
  readonly content: Content;
  /** The track of its playback. */
  readonly track: string;
  /** Seconds into the clip. */
  readonly time: number;
  /** 0 or more. */
  readonly weight: number;
  /** Always set by the runtime; a layer built by hand may leave them out. */
  readonly playback?: Playback;
  /** The index of its playback's cycle. */
  readonly cycle?: number;
  /** Only on a control's layer: its target in the model's space. */
  readonly target?: Point;
}
