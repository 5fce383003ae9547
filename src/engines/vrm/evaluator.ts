import { badArgument } from "../../base/checks.ts";
import { type Character, characterOf } from "../three/character.ts";
import { CharacterEvaluator } from "../three/character-evaluator.ts";
import { checkRoot } from "../three/check-root.ts";
import type { ThreeEvaluator } from "../three/types.ts";
import { Expressions } from "./expressions.ts";
import { readVrmNodes } from "./nodes.ts";
import { NormalizedBones } from "./normalized-bones.ts";
import type { Vrm } from "./types.ts";

/**
 * Animates a VRM 0.x or 1.0 avatar of `@pixiv/three-vrm`, whose own table gives the roles. The game goes on calling
 * `vrm.update()`, after `replica.update()`, so spring bones, look-at, constraints and expressions work as before.
 *
 * @example
 * const { vrm } = (await loader.loadAsync("avatar.vrm")).userData;
 * replica.host("me").attach(vrmEvaluator(vrm));
 * renderer.setAnimationLoop(() => {
 *   replica.update();
 *   vrm.update(timer.update().getDelta());
 *   renderer.render(scene, camera);
 * });
 */
export function vrmEvaluator(vrm: Vrm): ThreeEvaluator {
  if (!vrm?.humanoid?.rawHumanBones) throw badArgument("vrm", "a VRM of three-vrm, as in gltf.userData.vrm", vrm);
  checkRoot(vrm.scene);
  return new VrmEvaluator(vrm, characterOf(readVrmNodes(vrm)));
}

/** Poses the file's own bones, as a server's `Pose` does, and then sees that `vrm.update()` will not undo it. */
class VrmEvaluator extends CharacterEvaluator {
  private readonly bones: NormalizedBones;
  private readonly expressions: Expressions;

  constructor(vrm: Vrm, character: Character) {
    super(character, false);
    this.bones = new NormalizedBones(vrm, character, this.pose);
    this.expressions = new Expressions(vrm, character, this.pose);
  }

  protected override write(): void {
    super.write();
    this.bones.write();
    this.expressions.write();
  }

  override dispose(): void {
    super.dispose();
    this.expressions.dispose();
  }
}
