import type { Point } from "../../catalog/types.ts";
import type { PlaybackRecord } from "../../playback/record.ts";
import type { Layer } from "../../playback/types.ts";
import type { CatchUp } from "../bend.ts";
import type { PresentedHandle } from "../context.ts";
import type { ShownTimeline } from "./shown-timeline.ts";

/** Why a playback is, or is not, in the picture. Only "over" is final. */
export type Status =
  | "scheduled"
  | "unattached"
  | "loading"
  | "unfit"
  | "showing"
  /** It was stopped or superseded before it could be shown. */
  | "unseen"
  /** Its late-bind policy has no more to show of it. */
  | "expired"
  /** Its timeline is done here, which news may still undo. */
  | "faded"
  | "over";

/** What the parts that weigh a host's playbacks against each other need of each. */
export interface Member {
  readonly handle: PresentedHandle;
  readonly timeline: ShownTimeline;
  /** What the picture follows. */
  readonly record: PlaybackRecord;
  readonly status: Status;
  readonly wasShown: boolean;
  /** Its host was presented without it, for want of its content. */
  readonly hasWaited: boolean;
  /** What the weighing sets: the weight of its moving layers, and its frozen ones, if it has any. */
  weight: number;
  frozen: FrozenCopy | undefined;
  /** Set while nothing but a catch-up keeps that weight from the timeline's. */
  catchUp: CatchUp | undefined;
  /** Puts it into this frame where its timeline is, and returns the timeline's weight. */
  enterFrame(now: number): number;
  /** Which of its pin's parts has that content, or -1. */
  partOf(content: unknown): number;
}

/** A playback's layers as they were on the frame before its track began to wait for content. */
export interface FrozenCopy {
  /** Each `share` is of the copy's `weight`. */
  readonly layers: readonly { part: number; cycle: number; time: number; share: number; target: Point | undefined }[];
  weight: number;
}

/** The playback's weight in a frame's layers. */
export function weightIn(layers: readonly Layer<unknown>[], { handle }: Member): number {
  let sum = 0;
  for (const layer of layers) if (layer.playback === handle) sum += layer.weight;
  return sum;
}
