import type { Mesh } from "three";
import type { LocalPose } from "../../pose/local-pose.ts";
import type { Character } from "../three/character.ts";
import type { Vrm, VrmExpression } from "./types.ts";

/** Gives a pose's weights to a VRM's expressions, and keeps those from wiping the morph targets that clips move. */
export class Expressions {
  private readonly expressions: readonly VrmExpression[];
  private readonly character: Character;
  private readonly pose: LocalPose;
  private revision = 0;
  /** `at` is a place in the pose's morph weights. */
  private moved: { expression: VrmExpression; at: number }[] = [];
  private morphs: { mesh: Mesh; target: number; at: number }[] = [];

  /** `vrm.update()` zeroes each morph target that any expression uses, and then applies the expressions in order. */
  private readonly lastBind = {
    clearAppliedWeight() {},
    applyWeight: () => {
      for (const { mesh, target, at } of this.morphs) {
        const influences = mesh.morphTargetInfluences;
        if (influences) influences[target] = Math.max(influences[target], this.pose.morphs[at]);
      }
    },
  };

  constructor({ expressionManager }: Vrm, character: Character, pose: LocalPose) {
    this.expressions = expressionManager?.expressions ?? [];
    this.character = character;
    this.pose = pose;
  }

  write(): void {
    if (this.revision !== this.pose.revision) this.list();
    for (const { expression, at } of this.moved) expression.weight = Math.min(Math.max(this.pose.morphs[at], 0), 1);
  }

  dispose(): void {
    this.expressions.at(-1)?.deleteBind(this.lastBind);
  }

  private list(): void {
    const { morphed, skeleton } = this.character;
    const weightsOf = (node: number) =>
      this.pose.movedTargets(node).map((target) => ({ target, at: skeleton.morphStarts[node] + target }));
    this.revision = this.pose.revision;
    this.moved = weightsOf(morphed.length - 1).map(({ target, at }) => ({ expression: this.expressions[target], at }));
    this.morphs = morphed
      .slice(0, -1)
      .flatMap((meshes, node) => meshes.flatMap((mesh) => weightsOf(node).map((weight) => ({ mesh, ...weight }))));
    this.dispose();
    if (this.morphs.length > 0) this.expressions.at(-1)?.addBind(this.lastBind);
  }
}
