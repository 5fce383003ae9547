import { add, multiply, NO_TURN, normalized, ORIGIN, type Rotation, rotate, scale, type Vector } from "./math.ts";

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
  const turned = multiply(parent.rotation, normalized(rotation));
  const volume = scaling[0] * scaling[1] * scaling[2];
  return {
    position: add(parent.position, rotate(parent.rotation, scale(translation, parent.size))),
    rotation: multiply(turned, flipOf(scaling)),
    size: volume === 1 ? parent.size : parent.size * Math.cbrt(volume),
  };
}

/** A scale with mixed signs is a half turn about the odd axis, and a scale of one sign. */
function flipOf(scaling: Vector): Rotation {
  const x = scaling[0] < 0;
  const y = scaling[1] < 0;
  const z = scaling[2] < 0;
  return x === y && y === z ? NO_TURN : [+(y === z), +(x === z), +(x === y), 0];
}
