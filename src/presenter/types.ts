import type { Summary } from "../base/summary.ts";
import type { ClipInfo, Layering } from "../catalog/types.ts";
import type { Layer } from "../playback/types.ts";

/** Whatever turns layers into something visible. It owns no time and no playback state. */
export interface Evaluator<Content> {
  /** Equal keys mean the same mesh and skeleton. */
  readonly key: unknown;
  /** Why this content does not fit, or undefined when it does. */
  check?(content: Content): string | undefined;
  /** What is wrong with this mask, or undefined. Reported once as `bad-mask`; the layer is presented all the same. */
  checkMask?(mask: NonNullable<Layering["mask"]>): string | undefined;
  /** How this content is adapted to the skeleton, such as "retargeted from another rig". `explain` adds it. */
  describe?(content: Content): string | undefined;
  /** Called in place of `present` on a frame that a finite pose interval skips, to write the last pose again. */
  repeat?(): void;
  /** What to show from now on, oldest playback first. The array and its layers are only valid during the call. */
  present(layers: readonly Layer<Content>[]): void;
}

/** How a replica gets, keeps and lets go of the content of clips. */
export interface ContentOptions<Content> {
  /** Fetches exactly this pin. The signal aborts when nobody waits any more, or the load has stalled. */
  load: (clip: ClipInfo, signal: AbortSignal) => Promise<Content>;
  /** Called when content is evicted, or arrives when nobody wants it any more. */
  unload?: (content: Content) => void;
  /** In bytes, for the eviction budget. Default: the content's `byteLength`, or else 64 KiB. */
  sizeOf?: (content: Content) => number;
  /** In bytes. Default 64 MiB. */
  contentBudget?: number;
  /** A load that takes longer fails and is retried, with twice as long each time. Default: no limit. */
  loadTimeout?: number;
}

/** What a replica shows of playbacks that come late. Times are in seconds. */
export interface PresentationOptions {
  /** How long a playback that had to wait takes to fade in, and a refused prediction to give way. Default 0.1. */
  lateFadeIn?: number;
  /** How long after its natural end a `replayOnce` playback may still wait. Default 5. */
  replayWait?: number;
  /** Skipped markers that are older than this are dropped. Default 1. */
  markerMaxAge?: number;
}

/** How playbacks have fared on their way to the screen. Times are in seconds. */
export interface PresentationMetrics {
  /** Playbacks waiting now for an evaluator or for content. */
  pending: number;
  /** The most that ever waited at once. */
  peakPending: number;
  /** From learning of a playback to its host having an evaluator. */
  pendingDwell: Summary;
  /** From learning of a playback to its content being here. */
  contentGap: Summary;
  /** Distance between shown and logical position at the first pose. */
  bindError: Summary;
  /** Missed playbacks, by the policy that dealt with them. */
  lateBind: { phaseAligned: number; replayOnce: number; expireIfMissed: number };
  /** Load results that came for a revoked ticket. */
  staleDrops: number;
  /** Evaluators attached with the key that the host already had. */
  sameMeshNoops: number;
  /** Evaluators attached with another key. */
  evaluatorRebuilds: number;
  /** Layers of a playback that must stay unseen, counted where they are handed to the evaluator. Must be 0. */
  resurrections: number;
}
