// Masks in the model's space. Their layers blend like any other; then a joint whose parent was posed by other layers
// is turned back by what those did.
import type { Binding } from "../binding.ts";
import type { Channel } from "../channel.ts";
import { LANES, localIndex, MOVES, OFFSETS } from "../layout.ts";
import { isInMask } from "../mask.ts";
import type { Skeleton } from "../skeleton.ts";
import { stack } from "../stack.ts";
import { sample, sampleTime } from "../typed/sample.ts";
import { mirrorAxis, rotationOf, turnJoint } from "./joints.ts";
import { Quat } from "./vector.ts";

/** By node and then by layer: how much of the joint's rotation is that layer's. */
let shares = new Float64Array(0);
const rotationsByNode = new WeakMap<Binding, Map<number, Channel>>();
const value = new Float64Array(4);
const [drift, own] = /* @__PURE__ */ Array.from({ length: 2 }, () => new Quat());

export function keepModelOrientations(skeleton: Skeleton): void {
  const { order, parents, slots } = skeleton;
  const { blended } = stack;
  if (shares.length < parents.length * blended) shares = new Float64Array(parents.length * blended);
  for (let i = 0; i < order.length; i++) {
    const node = order[i];
    findShares(node, slots[node]);
    if (parents[node] < 0) continue;
    const at = node * blended;
    const parentAt = parents[node] * blended;
    // What a layer has of both the joint and its parent was turned back with the parent.
    let inherited = 0;
    for (let layer = 0; layer < blended; layer++) {
      if (stack.isInModelSpace(layer)) inherited += Math.min(shares[at + layer], shares[parentAt + layer]);
    }
    for (let layer = 0; layer < blended; layer++) {
      const gained = shares[at + layer] - shares[parentAt + layer];
      if (!stack.isInModelSpace(layer) || gained < 1e-6) continue;
      findDrift(skeleton, layer, parents[node]);
      turnJoint(localIndex(slots[node]), drift.scale(Math.min(gained / (1 - inherited), 1)));
    }
  }
}

/** Follows the rules of blending, from the highest priority down. */
function findShares(node: number, slot: number): void {
  const { blended, bindings, masks, weights } = stack;
  const at = node * blended;
  let uncovered = 1;
  for (let layer = blended - 1, last = layer, sum = 0; layer >= 0; layer--) {
    const turnsJoint = bindings[layer].moves[node] & MOVES.rotation && isInMask(masks[layer], slot);
    shares[at + layer] = turnsJoint ? weights[layer] : 0;
    sum += shares[at + layer];
    if (layer > 0 && !stack.endsPriority(layer - 1)) continue;
    for (; last >= layer; last--) shares[at + last] *= uncovered / Math.max(sum, 1);
    uncovered *= Math.max(1 - sum, 0);
    sum = 0;
  }
}

/** Sets `drift` to the turn, in the node's own space, from how the pose has it to how the layer's clip alone would. */
function findDrift(skeleton: Skeleton, layer: number, node: number): void {
  const rotations = rotationsOf(stack.bindings[layer]);
  sampleTime[0] = stack.times[layer];
  drift.set(0, 0, 0, 1);
  for (const each of skeleton.tree.path(-1, node)) {
    const joint = localIndex(skeleton.slots[each]);
    const channel = rotations.get(each);
    if (channel) sample(channel, value);
    else for (let i = 0; i < 4; i++) value[i] = skeleton.rest[joint + OFFSETS.rotation + i * LANES];
    drift.multiply(rotationOf(joint, own).invert(), drift);
    drift.multiply(drift, own.set(value[0], value[1], value[2], value[3]));
    mirrorAxis(joint, drift);
  }
}

function rotationsOf(binding: Binding): Map<number, Channel> {
  let rotations = rotationsByNode.get(binding);
  if (rotations === undefined) {
    const turns = binding.transforms.filter(({ isRotation }) => isRotation);
    rotations = new Map(turns.map(({ slot, channel }) => [binding.skeleton.nodeAt(slot), channel]));
    rotationsByNode.set(binding, rotations);
  }
  return rotations;
}
