// Reads and turns the joints of the pose in hand. A joint is where its local transform starts, as layout.ts describes.
import { LANES, localIndex, OFFSETS } from "../layout.ts";
import type { Skeleton } from "../skeleton.ts";
import { Quat, type Vec } from "./vector.ts";

const ROTATION = OFFSETS.rotation;
const SCALE = OFFSETS.scale;

/** The local transforms that these functions work on, from `start` on. */
export const posed: { values: Float32Array; start: number } = { values: new Float32Array(0), start: 0 };
const own = /* @__PURE__ */ new Quat();

export function jointsOf({ slots }: Skeleton, nodes: readonly number[]): number[] {
  return nodes.map((node) => localIndex(slots[node]));
}

export function translationOf(joint: number, out: Vec): Vec {
  const { values } = posed;
  const at = posed.start + joint;
  return out.set(values[at], values[at + LANES], values[at + 2 * LANES]);
}

export function rotationOf(joint: number, out: Quat): Quat {
  const { values } = posed;
  const at = posed.start + joint + ROTATION;
  return out.set(values[at], values[at + LANES], values[at + 2 * LANES], values[at + 3 * LANES]);
}

/** Every control writes through this. A rotation that is not a number is dropped, so none reaches a matrix. */
export function setRotation(joint: number, { x, y, z, w }: Quat): void {
  const { values } = posed;
  const at = posed.start + joint + ROTATION;
  const factor = 1 / Math.sqrt(x * x + y * y + z * z + w * w);
  if (!(factor > 0 && factor < Infinity)) return;
  values[at] = x * factor;
  values[at + LANES] = y * factor;
  values[at + 2 * LANES] = z * factor;
  values[at + 3 * LANES] = w * factor;
}

/** `turn` is in the space of the joint's parent. */
export function turnJoint(joint: number, turn: Quat): void {
  setRotation(joint, own.multiply(turn, rotationOf(joint, own)));
}

/** Takes a direction or an offset from the joint's space to its parent's. */
export function offsetUp(joint: number, offset: Vec): Vec {
  const { values } = posed;
  const at = posed.start + joint + SCALE;
  offset.x *= values[at];
  offset.y *= values[at + LANES];
  offset.z *= values[at + 2 * LANES];
  return offset.rotate(rotationOf(joint, own));
}

/** Takes a direction or an offset from the space of the joint's parent to its own. */
export function offsetDown(joint: number, offset: Vec): Vec {
  const { values } = posed;
  const at = posed.start + joint + SCALE;
  offset.rotate(rotationOf(joint, own).invert());
  offset.x /= values[at];
  offset.y /= values[at + LANES];
  offset.z /= values[at + 2 * LANES];
  return offset;
}

export function pointUp(joint: number, point: Vec): Vec {
  return moveBy(joint, offsetUp(joint, point), 1);
}

export function pointDown(joint: number, point: Vec): Vec {
  return offsetDown(joint, moveBy(joint, point, -1));
}

/** Takes an axis of rotation through the joint's scale, which matters only where that mirrors. */
export function mirrorAxis(joint: number, axis: Vec | Quat): void {
  const { values } = posed;
  const at = posed.start + joint + SCALE;
  const [x, y, z] = [values[at] < 0, values[at + LANES] < 0, values[at + 2 * LANES] < 0];
  if (y !== z) axis.x = -axis.x;
  if (x !== z) axis.y = -axis.y;
  if (x !== y) axis.z = -axis.z;
}

function moveBy(joint: number, point: Vec, sign: 1 | -1): Vec {
  const { values } = posed;
  const at = posed.start + joint;
  point.x += values[at] * sign;
  point.y += values[at + LANES] * sign;
  point.z += values[at + 2 * LANES] * sign;
  return point;
}
