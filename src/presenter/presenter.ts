import { emptySummary } from "../base/summary.ts";
import type { Context } from "../playback/handle.ts";
import { ContentCoordinator } from "./content.ts";
import type { Stage } from "./stage.ts";
import type { ContentOptions, PresentationMetrics } from "./types.ts";

export const PRESENTER_DEFAULTS = {
  contentBudget: 64 * 2 ** 20,
  loadTimeout: Infinity,
  lateFadeIn: 0.1,
  replayWait: 5,
  markerMaxAge: 1,
};

/** What the stages of one replica share. */
export class Presenter<Content> {
  readonly context: Context;
  readonly settings: Readonly<typeof PRESENTER_DEFAULTS>;
  readonly content: ContentCoordinator<Content>;
  /** Those with an evaluator or a playback. */
  readonly stages = new Set<Stage<Content>>();
  framedAt = -Infinity;
  readonly metrics: Omit<PresentationMetrics, "staleDrops"> = {
    pending: 0,
    peakPending: 0,
    pendingDwell: emptySummary(),
    contentGap: emptySummary(),
    bindError: emptySummary(),
    lateBind: { phaseAligned: 0, replayOnce: 0, expireIfMissed: 0 },
    sameMeshNoops: 0,
    evaluatorRebuilds: 0,
    resurrections: 0,
  };

  constructor(context: Context, options: ContentOptions<Content>, settings: typeof PRESENTER_DEFAULTS) {
    const { load, unload, sizeOf } = options;
    this.context = context;
    this.settings = settings;
    this.content = new ContentCoordinator(context, { ...settings, load, unload, sizeOf });
  }

  frame(now: number): void {
    this.framedAt = now;
    for (const stage of this.stages) stage.frame(now);
    this.content.update(now);
  }
}
