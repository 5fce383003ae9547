import type { Layer } from "../../playback/types.ts";
import type { Clip } from "../../pose/clip.ts";
import type { Evaluator } from "../../presenter/types.ts";

/** An evaluator that animates a three.js character. Give it to `host.attach`. */
export interface ThreeEvaluator extends Evaluator<Clip> {
  /** Why the clip does not fit this character, or undefined when it does. */
  check(clip: Clip): string | undefined;
  /** What was done to make the clip fit, such as retargeting; or undefined. */
  describe(clip: Clip): string | undefined;
  /** The mask's names that the character lacks, with the nearest that it has; or undefined. */
  checkMask(mask: NonNullable<Layer<Clip>["mask"]>): string | undefined;
  /** Puts what its clips have moved back to rest, undoes `direct` and gives its kernel memory back. Detach it first. */
  dispose(): void;
}
