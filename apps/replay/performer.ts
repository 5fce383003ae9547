import type { Object3D } from "three";
import { quote } from "../../src/base/errors.ts";
import type { ClipInfo } from "../../src/catalog/types.ts";
import { type ThreeEvaluator, threeEvaluator } from "../../src/engines/three/index.ts";
import type { Layer } from "../../src/playback/types.ts";
import type { Clip } from "../../src/pose/clip.ts";
import type { SkeletonData } from "../../src/pose/data.ts";
import { skeletonOf } from "../../src/pose/skeleton.ts";

/** Undefined while a clip downloads, and "absent" if there is none. */
type ContentOf = (clip: ClipInfo) => Clip | "absent" | undefined;

/** Shows a host's recorded layers on one copy of the model. */
export class Performer {
  readonly #evaluator: ThreeEvaluator;
  readonly #contentOf: ContentOf;
  readonly #notify: (text: string) => void;

  constructor(root: Object3D, skeleton: SkeletonData, contentOf: ContentOf, notify: (text: string) => void) {
    // A scene has lost the roles that a VRM's table or a markers file gave.
    const humanoid = skeleton.humanoid && (skeletonOf(skeleton).humanoid ?? false);
    this.#evaluator = threeEvaluator(root, { humanoid });
    this.#contentOf = contentOf;
    this.#notify = notify;
  }

  /** Returns how many of the layers the model can never show. */
  present(layers: readonly Layer<ClipInfo>[]): number {
    let unfit = 0;
    const shown = layers.flatMap((layer) => {
      const content = this.#contentOf(layer.content);
      if (!content) return [];
      const misfit = content !== "absent" && this.#evaluator.check(content);
      if (misfit) this.#notify(`${quote(layer.content.name)} does not fit the model: ${misfit}`);
      if (content !== "absent" && !misfit) return [{ ...layer, content }];
      unfit++;
      return [];
    });
    this.#evaluator.present(shown);
    return unfit;
  }
}
