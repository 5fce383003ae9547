import { type Object3D, REVISION } from "three";
import { badArgument } from "../../base/checks.ts";
import { PlayheadError } from "../../base/errors.ts";

const OLDEST_REVISION = 163;

/** The package's peer range takes any three.js, so that an app that does not use this entry can install it. */
export function checkRoot(root: Object3D): void {
  if (Number.parseInt(REVISION, 10) < OLDEST_REVISION) {
    throw new PlayheadError(
      "unsupported",
      `Playhead needs three.js r${OLDEST_REVISION} or later, but this is r${REVISION}.`,
    );
  }
  if (!root?.isObject3D) throw badArgument("root", "a three.js object, such as gltf.scene", root);
}
