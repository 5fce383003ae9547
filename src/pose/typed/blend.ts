import type { Target } from "../binding.ts";
import { LANES } from "../layout.ts";
import { stack } from "../stack.ts";
import { fraction, multiply, turnTowards } from "./quaternion.ts";
import { sample, sampleTime } from "./sample.ts";

// For the priority in hand, and laid out like the output: the weighted mean so far, and the sum of its weights.
// Every sum is 0 again when a priority has been applied.
let means = new Float64Array(0);
let sums = new Float64Array(0);
let value = new Float64Array(4);
const turned = new Float64Array(4);
const difference = new Float64Array(4);

/** Blends the stack's layers over `out`, which holds the rest pose: the local transforms, or the morph weights. */
export function blend(part: "transforms" | "morphs", out: Float32Array, length: number): void {
  if (means.length < length) {
    means = new Float64Array(length);
    sums = new Float64Array(length);
  }
  let priorityStart = 0;
  for (let layer = 0; layer < stack.count; layer++) {
    const targets = stack.bindings[layer][part];
    const mask = stack.masks[layer];
    sampleTime[0] = stack.times[layer];
    for (let i = 0; i < targets.length; i++) {
      const target = targets[i];
      if (mask !== undefined && !((mask[target.slot >> 2] >> (target.slot & 3)) & 1)) continue;
      if (value.length < target.channel.width) value = new Float64Array(target.channel.width);
      sample(target.channel, value);
      if (layer < stack.blended) average(target, layer);
      else add(target, layer, out);
    }
    if (!stack.endsPriority(layer)) continue;
    for (; priorityStart <= layer; priorityStart++) {
      const covering = stack.bindings[priorityStart][part];
      for (let i = 0; i < covering.length; i++) cover(covering[i], out);
    }
  }
}

function average({ at, stride, width, isRotation }: Target, layer: number): void {
  const weight = stack.weights[layer];
  if (!isRotation) {
    for (let i = 0, j = at; i < width; i++, j += stride) {
      means[j] = sums[j] === 0 ? value[i] : means[j] + ((value[i] - means[j]) * weight) / (sums[j] + weight);
      sums[j] += weight;
    }
    return;
  }
  const isFirst = sums[at] === 0;
  sums[at] += weight;
  if (!isFirst) {
    for (let i = 0; i < 4; i++) turned[i] = means[at + i * LANES];
    fraction[0] = weight / sums[at];
    turnTowards(turned, value);
  }
  for (let i = 0; i < 4; i++) means[at + i * LANES] = isFirst ? value[i] : turned[i];
}

/** Lays a priority's mean over what is below it. */
function cover({ at, stride, width, isRotation }: Target, out: Float32Array): void {
  if (!isRotation) {
    for (let i = 0, j = at; i < width; i++, j += stride) {
      out[j] = sums[j] >= 1 ? means[j] : out[j] + (means[j] - out[j]) * sums[j];
      sums[j] = 0;
    }
    return;
  }
  if (sums[at] === 0) return;
  for (let i = 0; i < 4; i++) value[i] = means[at + i * LANES];
  if (sums[at] < 1) {
    for (let i = 0; i < 4; i++) turned[i] = out[at + i * LANES];
    fraction[0] = sums[at];
    turnTowards(turned, value);
  }
  for (let i = 0; i < 4; i++) out[at + i * LANES] = sums[at] < 1 ? turned[i] : value[i];
  sums[at] = 0;
}

function add({ at, stride, width, isRotation, channel }: Target, layer: number, out: Float32Array): void {
  const { first } = channel;
  if (channel.times.length === 1) return;
  if (!isRotation) {
    for (let i = 0; i < width; i++) out[at + i * stride] += (value[i] - first[i]) * stack.weights[layer];
    return;
  }
  for (let i = 0; i < 4; i++) turned[i] = i === 3 ? first[i] : -first[i];
  multiply(turned, value);
  for (let i = 0; i < 4; i++) difference[i] = i === 3 ? 1 : 0;
  fraction[0] = stack.weights[layer];
  turnTowards(difference, turned);
  for (let i = 0; i < 4; i++) turned[i] = out[at + i * LANES];
  multiply(turned, difference);
  for (let i = 0; i < 4; i++) out[at + i * LANES] = turned[i];
}
