import type { PlaybackRecord } from "../../playback/record.ts";
import type { Layer } from "../../playback/types.ts";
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

/** What the parts that weigh a host's playbacks against each other read of each, and the one thing that they write. */
export interface Member {
  readonly handle: PresentedHandle;
  readonly timeline: ShownTimeline;
  /** What the picture follows. */
  readonly record: PlaybackRecord;
  readonly status: Status;
  weight: number;
}

/** The playback's weight in a frame's layers. */
export function weightIn(layers: readonly Layer<unknown>[], { handle }: Member): number {
  let sum = 0;
  for (const layer of layers) if (layer.playback === handle) sum += layer.weight;
  return sum;
}
