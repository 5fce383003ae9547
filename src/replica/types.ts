import type { Json } from "../base/json.ts";
import type { Limits } from "../base/limits.ts";
import type { Catalog } from "../catalog/catalog.ts";
import type { PlayOptions } from "../catalog/types.ts";
import type { Host, LogicalEvents, MarkerEvent, Playback, PlaybackEvent } from "../playback/types.ts";
import type { ContentOptions, Evaluator, PresentationMetrics, PresentationOptions } from "../presenter/types.ts";
import type { Outcome, RefusalReason, Traffic } from "../wire/types.ts";

/** A playback on a replica: local, followed from the authority, or predicted. */
export interface ReplicaPlayback extends Playback {
  /** The authority's answer to a predicted play; ok at once for any other. Never rejects. */
  readonly confirmed: Promise<Outcome>;
  /** True while it is a prediction that the authority has not answered. */
  readonly predicted: boolean;
  /** A name means that marker's occurrence nearest to the current position. Never rejects. */
  claim(marker: string | MarkerEvent, payload?: Json): Promise<Outcome>;
}

/** A host on a replica: one of the authority's, or a local one. */
export interface ReplicaHost<Content> extends Host<ReplicaPlayback> {
  /** Whether it exists as far as this replica knows: the authority has sent it, or it is local and not destroyed. */
  readonly inView: boolean;
  /** Whether this client may command it. Always true for a local host. */
  readonly owned: boolean;
  /** On a networked host the play is predicted, unless `local` keeps it on this machine. */
  play(clip: string, options?: PlayOptions & { local?: boolean }): ReplicaPlayback;
  /** Gives it a mesh, now or later, in place of any that it had. Time and fades go on unchanged. */
  attach(evaluator: Evaluator<Content>): void;
  /** With an evaluator, only if that one is still attached. */
  detach(evaluator?: Evaluator<Content>): void;
  /** Poses it at most once in this many seconds: 0 on every frame (default), Infinity never. Time and events go on. */
  setPoseInterval(seconds: number): void;
  /** In place of the replica's `viewDelay`; undefined goes back to that. The change is eased. An owned host has no delay. */
  setViewDelay(seconds: number | undefined): void;
  /**
   * The instant of the authority's clock that it shows, at which to sample the game's own position snapshots.
   * Undefined before the first clock estimate.
   */
  viewTime(): number | undefined;
}

/** A host that exists on this machine alone, and is its own authority. */
export interface LocalHost<Content> extends ReplicaHost<Content> {
  /** A new host whose playbacks go on from the same positions, under ids of their own. */
  clone(id: string): LocalHost<Content>;
  /** Ends its playbacks, and frees its id. */
  destroy(): void;
}

/** What `new Replica` takes. Times are in seconds. */
export interface ReplicaOptions<Content> extends ContentOptions<Content>, PresentationOptions {
  /** Needed only without an authority: a connected replica is sent the catalog. */
  catalog?: Catalog;
  /** Any monotonic clock. Default: `performance.now()`. */
  nowSeconds?: () => number;
  /** Give the values that the authority has. */
  limits?: Partial<Limits>;
  /** How long a request or a claim waits for its answer. Default 3. */
  requestTimeout?: number;
  /** How far in the past hosts that this client does not own are shown, from 0 to 1 s. Default 0. */
  viewDelay?: number;
}

/** What `replica.on` can listen for. */
export interface ReplicaEvents extends LogicalEvents<ReplicaPlayback> {
  /** A playback is in the picture for the first time. */
  firstPosePresented: PlaybackEvent<ReplicaPlayback>;
  /** The picture has crossed into that cycle. */
  loopPresented: PlaybackEvent<ReplicaPlayback> & { cycle: number };
  /** A playback that was shown has left the picture for good. */
  presentationEnded: PlaybackEvent<ReplicaPlayback>;
  /** The picture passed a marker. A local host's gameplay markers and an owner's claim markers come unseen too. */
  marker: MarkerEvent<ReplicaPlayback>;
  /** One of the authority's hosts came into view: the time to make its mesh. */
  hostEntered: { hostId: string; data: Json | undefined };
  /** It was destroyed, or left the view. */
  hostLeft: { hostId: string };
  /** The authority refused a play, another command or a claim, or did not answer in time. */
  refused: RefusedEvent;
}

/** A request of this replica's that came to nothing. */
export interface RefusedEvent extends PlaybackEvent<ReplicaPlayback> {
  /** The name of the method that was called, such as "play", "setSpeed" or "claim". */
  command: string;
  /** A stable word for the cause. */
  reason: RefusalReason;
  /** The authority's own words, if it gave any. */
  detail: string | undefined;
  /** Only for a claim. */
  marker: { name: string; cycle: number } | undefined;
}

/** What `replica.metrics()` returns. */
export interface ReplicaMetrics extends PresentationMetrics, Traffic {
  /** Commands waiting now for the authority's answer. */
  pendingRequests: number;
  /** Content that is resident. */
  contentBytes: number;
  /** "connecting" lasts until the catalog and a first clock estimate are here. */
  connection: "offline" | "connecting" | "connected";
  /** The authority's `now()` less this replica's, and the current round trip. Undefined before the first estimate. */
  clock: { offset: number; roundTrip: number } | undefined;
}

/** Why one track shows what it shows. */
export interface TrackExplanation {
  /** The track's name. */
  track: string;
  /** A stable word for the cause. */
  status: "showing" | "waiting" | "hidden" | "idle";
  /** For a developer to read. Its wording may change. */
  sentence: string;
}
