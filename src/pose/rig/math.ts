// Vectors and rotations as plain values. Every function allocates, so they are for binding a clip and not for frames.

/** x, y, z. */
export type Vector = readonly number[];
/** A quaternion: x, y, z, w. */
export type Rotation = readonly number[];

export const ORIGIN: Vector = [0, 0, 0];
export const UP: Vector = [0, 1, 0];
export const NO_TURN: Rotation = [0, 0, 0, 1];

/** A copy of an array from elsewhere. One that the engine stores in another form would slow all of these down. */
export const vector = (a: ArrayLike<number>): Vector => [a[0], a[1], a[2]];
export const add = (a: Vector, b: Vector): Vector => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
export const subtract = (a: Vector, b: Vector): Vector => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
export const scale = (a: Vector, factor: number): Vector => [a[0] * factor, a[1] * factor, a[2] * factor];
export const midpoint = (a: Vector, b: Vector): Vector => scale(add(a, b), 0.5);
export const dot = (a: Vector, b: Vector): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const length = (a: Vector): number => Math.sqrt(dot(a, a));
export const distance = (a: Vector, b: Vector): number => length(subtract(a, b));
/** A vector of no length stays so. */
export const unit = (a: Vector): Vector => scale(a, 1 / (length(a) || 1));
/** Of the angle between two vectors; 0 if either has no length. */
export const cosine = (a: Vector, b: Vector): number => dot(unit(a), unit(b));
/** The part of `a` that is square to `axis`, which has unit length. */
export const across = (a: Vector, axis: Vector): Vector => subtract(a, scale(axis, dot(a, axis)));

export function cross(a: Vector, b: Vector): Vector {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

export const invert = (q: Rotation): Rotation => [-q[0], -q[1], -q[2], q[3]];

/** `b`, and then `a`. */
export function multiply(a: Rotation, b: Rotation): Rotation {
  return [
    a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1],
    a[3] * b[1] + a[1] * b[3] + a[2] * b[0] - a[0] * b[2],
    a[3] * b[2] + a[2] * b[3] + a[0] * b[1] - a[1] * b[0],
    a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2],
  ];
}

export function rotate(q: Rotation, v: Vector): Vector {
  const x = 2 * (q[1] * v[2] - q[2] * v[1]);
  const y = 2 * (q[2] * v[0] - q[0] * v[2]);
  const z = 2 * (q[0] * v[1] - q[1] * v[0]);
  return [
    v[0] + q[3] * x + q[1] * z - q[2] * y,
    v[1] + q[3] * y + q[2] * x - q[0] * z,
    v[2] + q[3] * z + q[0] * y - q[1] * x,
  ];
}

/** Of unit length. One with no direction becomes no turn. */
export function normalized(q: Rotation): Rotation {
  const size = Math.sqrt(dot(q, q) + q[3] * q[3]);
  return size > 0 ? [q[0] / size, q[1] / size, q[2] / size, q[3] / size] : NO_TURN;
}

/** `axis` has unit length. */
export function turnAbout(axis: Vector, radians: number): Rotation {
  const sine = Math.sin(radians / 2);
  return [axis[0] * sine, axis[1] * sine, axis[2] * sine, Math.cos(radians / 2)];
}

/** The shortest turn from one direction to another. */
export function arc(from: Vector, to: Vector): Rotation {
  const lengths = Math.sqrt(dot(from, from) * dot(to, to));
  const w = lengths + dot(from, to);
  const areOpposite = w < lengths * 1e-9;
  const axis = cross(from, areOpposite ? [from[1], from[2], -from[0]] : to);
  return normalized([axis[0], axis[1], axis[2], w]);
}

/** The cosine of the angle between two rotations. */
export function likeness(a: Rotation, b: Rotation): number {
  return 2 * (dot(a, b) + a[3] * b[3]) ** 2 - 1;
}

/** The value that this share of the values are below. */
export function percentile(values: readonly number[], share: number): number {
  return Float64Array.from(values).sort()[Math.floor((values.length - 1) * share)];
}
