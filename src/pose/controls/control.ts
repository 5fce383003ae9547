import { quote } from "../../base/errors.ts";
import { suggestNames } from "../../base/nearest.ts";
import type { ControlAction } from "../../catalog/types.ts";
import { ARM, LEG, SIDES } from "../rig/roles.ts";
import type { Skeleton } from "../skeleton.ts";
import { Aim } from "./aim.ts";
import { Reach } from "./reach.ts";

/** A control, with its names looked up in one skeleton. One that does not fit does nothing. */
export interface BoundControl {
  readonly solver: Aim | Reach | undefined;
  /** The nodes that it turns. */
  readonly turned: readonly number[];
  /** The morph weights that it moves: the node, and the place among a pose's weights. */
  readonly morphs: readonly { readonly node: number; readonly at: number }[];
  /** Why it does not fit, or undefined. */
  readonly misfit: string | undefined;
}

export function bindControl(name: string, action: ControlAction, skeleton: Skeleton): BoundControl {
  const bound =
    "aim" in action
      ? bindAim(action.aim, skeleton)
      : "reach" in action
        ? bindReach(action.reach, skeleton)
        : bindMorph(action.morph, skeleton);
  const nothing = { solver: undefined, turned: [], morphs: [], misfit: undefined };
  return { ...nothing, ...(typeof bound === "string" ? { misfit: `The control ${quote(name)} ${bound}` } : bound) };
}

/** A string says what is wrong, as the rest of a sentence. */
type Bound = Partial<BoundControl> | string;

function bindAim(
  { joints, limit = Math.PI / 2 }: { joints: readonly string[]; limit?: number },
  skeleton: Skeleton,
): Bound {
  const { tree } = skeleton;
  const nodes = joints.map((joint) => skeleton.find(joint)[0] ?? -1);
  if (nodes.includes(-1)) return lacks(joints[nodes.indexOf(-1)], skeleton);
  const last = nodes.length - 1;
  const stray = nodes.findIndex((node) => !tree.holds(node, nodes[last]));
  if (stray >= 0)
    return `aims ${quote(joints[last])}, which is not below ${quote(joints[stray])}. List the joints from the top down.`;
  const turned = [...new Set(nodes)].sort((a, b) => tree.depths[a] - tree.depths[b]);
  return { turned, solver: new Aim(skeleton, turned, limit) };
}

function bindReach({ joint, relative = false }: { joint: string; relative?: boolean }, skeleton: Skeleton): Bound {
  const { parents, body } = skeleton;
  const [end] = skeleton.find(joint);
  if (end === undefined) return lacks(joint, skeleton);
  // A humanoid's limb may have twist joints or a wrist in between, which must not bend.
  const limbs = SIDES.flatMap((side) => [ARM, LEG].map((limb) => limb.map((part) => body?.roles[side + part] ?? -1)));
  const limb = limbs.find((each) => each[2] === end) ?? [parents[parents[end]] ?? -1, parents[end], end];
  if (limb[0] < 0) return `needs two joints above ${quote(joint)} to bend.`;
  return { turned: limb.slice(0, 2), solver: new Reach(skeleton, limb, relative) };
}

function bindMorph(name: string, { tree, morphStarts }: Skeleton): Bound {
  const morphs = tree.morphsNamed(name).map(({ node, morph }) => ({ node, at: morphStarts[node] + morph }));
  if (morphs.length > 0) return { morphs };
  const known = new Set(tree.nodes.flatMap(({ morphNames = [] }) => morphNames.filter(Boolean)));
  return `names ${quote(name)}, which is no morph target of any mesh.${suggestNames(name, known)}`;
}

function lacks(joint: string, skeleton: Skeleton): string {
  return `names ${quote(joint)}, which is no joint of the skeleton.${skeleton.suggest(joint)}`;
}
