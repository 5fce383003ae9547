import { invert, NO_TURN, rotate } from "../rig/math.ts";
import type { Skeleton } from "../skeleton.ts";
import { Vec } from "./vector.ts";

/** The way that the character faces at rest, in a node's own space. One that is no humanoid faces +Z, as in glTF. */
export function forwardIn({ tree, body }: Skeleton, node: number): Vec {
  const { rotation, size } = tree.rest(node);
  const [x, y, z] = rotate(invert(rotation), rotate(body?.facing ?? NO_TURN, [0, 0, size < 0 ? -1 : 1]));
  return new Vec().set(x, y, z);
}
