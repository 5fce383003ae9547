import type { Context, Handle } from "../playback/handle.ts";
import type { ContentCoordinator } from "./content/coordinator.ts";
import type { PresentationMeter } from "./meter.ts";
import type { TimeBase } from "./reused-layer.ts";

export const PRESENTER_DEFAULTS = {
  contentBudget: 64 * 2 ** 20,
  loadTimeout: Infinity,
  lateFadeIn: 0.1,
  replayWait: 5,
  markerMaxAge: 1,
};

/** What the presenters of one replica share. */
export interface PresenterContext<Content> extends Context {
  readonly settings: Readonly<typeof PRESENTER_DEFAULTS>;
  readonly content: ContentCoordinator<Content>;
  readonly meter: PresentationMeter;
  /** The hosts that get frames: those with an evaluator or a playback. */
  readonly hosts: Set<{ frame(now: number): void }>;
  /** The replica's `now()` at the latest frame, and at the one before. */
  readonly framedAt: number;
  readonly lastFramedAt: number;
}

/** What a presenter reads of a playback. It never writes to one. */
export type PresentedHandle = Handle & {
  readonly predicted: boolean;
  readonly owner: {
    readonly timeBase: TimeBase;
    /** For how long news of the next clip may be on its way after an end. */
    readonly newsWait: number;
  };
};
