import type { ClipInfo } from "../catalog/types.ts";
import type { Layer } from "../playback/types.ts";
import type { Evaluator } from "../presenter/types.ts";
import type { VirtualTime } from "./virtual-time.ts";

/** A copy of a layer that stays valid. */
export interface PresentedLayer<Content> extends Layer<Content> {
  /** The name of its playback's clip or blend space. */
  readonly clip: string | undefined;
  /** The virtual time at which it was presented. */
  readonly at: number;
}

/** An evaluator that draws nothing and remembers all that it is told to show. */
export class RecordingEvaluator<Content = ClipInfo> implements Evaluator<Content> {
  /** One for each call of `present`, oldest first. Empty the array to free them. */
  readonly frames: { readonly at: number; readonly layers: readonly PresentedLayer<Content>[] }[] = [];
  /** Which mesh it stands for. Default: one of its own. */
  readonly key: unknown;
  /** Says why content does not fit. Default: all fits. */
  readonly check: Evaluator<Content>["check"];
  readonly #time: VirtualTime;

  constructor(time: VirtualTime, options: Partial<Pick<Evaluator<Content>, "key" | "check">> = {}) {
    this.#time = time;
    this.key = options.key ?? Symbol("mesh");
    this.check = options.check;
  }

  /** What it shows now. */
  get layers(): readonly PresentedLayer<Content>[] {
    return this.frames.at(-1)?.layers ?? [];
  }

  /** Every layer that it has shown of one clip or blend space, oldest first. */
  history(clip: string): PresentedLayer<Content>[] {
    return this.frames.flatMap((frame) => frame.layers.filter((layer) => layer.clip === clip));
  }

  /** Records a frame. The replica calls it. */
  present(layers: readonly Layer<Content>[]): void {
    const at = this.#time.now;
    const copies = layers.map((layer) => {
      // A layer is reused on the next frame, and has fields that are no part of `Layer`.
      const { content, track, time, weight, priority, mask, additive, playback, cycle } = layer;
      const copy = { content, track, time, weight, priority, mask, additive, playback, cycle };
      return { clip: playback?.clip.name, at, ...copy, ...(layer.target && { target: [...layer.target] as const }) };
    });
    this.frames.push({ at, layers: copies });
  }
}
