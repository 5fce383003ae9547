import { Euler, type Object3D } from "three";

/** Counts the times that quaternions were written behind three.js's back. */
export interface Writes {
  readonly count: number;
}

type Fields = Record<string, unknown>;

/**
 * Stands in for `object.rotation`. three.js works the angles out on every write to the quaternion, which would be a
 * third of a frame's cost; this does it when they are next used, so `head.rotation.y += 0.3` still works.
 */
class LazyRotation {
  readonly isEuler = true;
  private readonly angles: Euler;
  private readonly object: Object3D;
  private readonly writes: Writes;
  private seen = -1;

  constructor(object: Object3D, writes: Writes) {
    this.angles = object.rotation;
    this.object = object;
    this.writes = writes;
  }

  private current(): Fields {
    if (this.seen !== this.writes.count) this.angles.setFromQuaternion(this.object.quaternion, undefined, false);
    this.seen = this.writes.count;
    return this.angles as unknown as Fields;
  }

  /** Called on first use, so that importing this module has no effect. */
  static inherit(): void {
    Object.setPrototypeOf(LazyRotation.prototype, Euler.prototype);
    // Euler's own methods and accessors all go through these fields, and `clone` through the constructor.
    Object.defineProperty(LazyRotation.prototype, "constructor", { value: Euler });
    for (const field of ["_x", "_y", "_z", "_order", "_onChangeCallback"]) {
      Object.defineProperty(LazyRotation.prototype, field, {
        get(this: LazyRotation) {
          return this.current()[field];
        },
        set(this: LazyRotation, value: unknown) {
          this.current()[field] = value;
        },
      });
    }
  }
}

/** Keeps `object.rotation` true although its quaternion's fields are written directly. */
export function keepRotationTrue(object: Object3D, writes: Writes): void {
  if (!(LazyRotation.prototype instanceof Euler)) LazyRotation.inherit();
  const known = (object.rotation as unknown as { writes?: Writes }).writes;
  if (known !== writes) Object.defineProperty(object, "rotation", { value: new LazyRotation(object, writes) });
}
