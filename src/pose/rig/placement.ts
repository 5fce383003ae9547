import { add, multiply, NO_TURN, ORIGIN, type Rotation, rotate, scale, type Vector } from "./math.ts";

/** A node's transform in the model's space. Uneven scale is averaged, since a rotation cannot carry it down. */
export interface Placement {
  readonly position: Vector;
  readonly rotation: Rotation;
  /** Negative where the node is mirrored. */
  readonly size: number;
}

export const MODEL: Placement = { position: ORIGIN, rotation: NO_TURN, size: 1 };

/** Where a child with this local transform is. */
export function place(parent: Placement, translation: Vector, rotation: Rotation, scaling: Vector): Placement {
  return {
    position: add(parent.position, rotate(parent.rotation, scale(translation, parent.size))),
    rotation: multiply(multiply(parent.rotation, rotation), flipOf(scaling)),
    size: parent.size * sizeOf(scaling),
  };
}

/** The even scale that stands for this one. */
export function sizeOf(scaling: ArrayLike<number>): number {
  return Math.cbrt(scaling[0] * scaling[1] * scaling[2]);
}

/** A scale with mixed signs is a half turn about the odd axis, and a scale of one sign. */
export function flipOf(scaling: Vector): Rotation {
  const [x, y, z] = scaling.map((factor) => factor < 0);
  return x === y && y === z ? NO_TURN : [+(y === z), +(x === z), +(x === y), 0];
}
