import type { Json } from "../base/json.ts";
import type { Limits } from "../base/limits.ts";
import type { Catalog } from "../catalog/catalog.ts";
import type { PlayOptions } from "../catalog/types.ts";
import type { Host, LogicalEvents, MarkerEvent, Playback, PlaybackEvent } from "../playback/types.ts";
import type { ContentOptions, Evaluator, PresentationMetrics, PresentationOptions } from "../presenter/types.ts";
import type { Outcome, Traffic } from "../wire/types.ts";

export interface ReplicaPlayback extends Playback {
  /** The authority's answer to a predicted play; ok at once for any other. Never rejects. */
  readonly confirmed: Promise<Outcome>;
  /** True while it is a prediction that the authority has not answered. */
  readonly predicted: boolean;
  /** A name means that marker's occurrence nearest to the current position. Never rejects. */
  claim(marker: string | MarkerEvent, payload?: Json): Promise<Outcome>;
}

export interface ReplicaHost<Content> extends Host<ReplicaPlayback> {
  /** Whether it exists as far as this replica knows: the authority has sent it, or it is local and not destroyed. */
  readonly inView: boolean;
  /** Whether this client may command it. Always true for a local host. */
  readonly owned: boolean;
  /** On a networked host the play is predicted, unless `local` keeps it on this machine. */
  play(clip: string, options?: PlayOptions & { local?: boolean }): ReplicaPlayback;
  attach(evaluator: Evaluator<Content>): void;
  /** With an evaluator, only if that one is still attached. */
  detach(evaluator?: Evaluator<Content>): void;
  /** Poses it at most once in this many seconds: 0 on every frame (default), Infinity never. Time and events go on. */
  setPoseInterval(seconds: number): void;
}

export interface LocalHost<Content> extends ReplicaHost<Content> {
  clone(id: string): LocalHost<Content>;
  destroy(): void;
}

export interface ReplicaOptions<Content> extends ContentOptions<Content>, PresentationOptions {
  /** Needed only without an authority: a connected replica is sent the catalog. */
  catalog?: Catalog;
  /** Any monotonic clock. Default: `performance.now()`. */
  nowSeconds?: () => number;
  limits?: Partial<Limits>;
  /** How long a request or a claim waits for its answer. Default 3. */
  requestTimeout?: number;
}

export interface ReplicaEvents extends LogicalEvents<ReplicaPlayback> {
  firstPosePresented: PlaybackEvent<ReplicaPlayback>;
  loopPresented: PlaybackEvent<ReplicaPlayback> & { cycle: number };
  presentationEnded: PlaybackEvent<ReplicaPlayback>;
  marker: MarkerEvent<ReplicaPlayback>;
  /** One of the authority's hosts came into view: the time to make its mesh. */
  hostEntered: { hostId: string };
  /** It was destroyed, or left the view. */
  hostLeft: { hostId: string };
}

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
  track: string;
  /** A stable word for the cause. */
  status: "showing" | "waiting" | "hidden" | "idle";
  sentence: string;
}
