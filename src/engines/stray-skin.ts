import { quote } from "../base/errors.ts";
import type { Clip } from "../pose/clip.ts";
import type { Skeleton } from "../pose/skeleton.ts";

/** A skinned mesh below an evaluator's root whose bones are not. */
export interface StraySkin {
  readonly mesh: string;
  /** The evaluator's own nodes that are copies of those bones. */
  readonly twins: readonly number[];
  /** The engine's function that makes a copy with bones of its own. */
  readonly copier: string;
}

/** Says so if the clip is for such a mesh's bones. One that moves only its morphs, say, plays. */
export function straySkinProblem(strays: readonly StraySkin[], clip: Clip, skeleton: Skeleton): string | undefined {
  const { moves, misfit, note } = clip.bind(skeleton);
  const stray = strays.find(({ twins }) => (twins.length === 0 ? (misfit ?? note) : twins.some((node) => moves[node])));
  if (!stray) return undefined;
  return (
    `The bones of the mesh ${quote(stray.mesh)} are not below the evaluator's root, so it would not move. ` +
    `Give the evaluator an object that holds them too, and copy a character with ${stray.copier}, never with clone().`
  );
}
