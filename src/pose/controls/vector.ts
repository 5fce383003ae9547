// Vectors and rotations that change in place, since controls run on every frame and should make little garbage.

export class Vec {
  x = 0;
  y = 0;
  z = 0;

  set(x: number, y: number, z: number): this {
    this.x = x;
    this.y = y;
    this.z = z;
    return this;
  }

  copy({ x, y, z }: Vec): this {
    return this.set(x, y, z);
  }

  /** Adds `other` times `factor`. */
  add(other: Vec, factor = 1): this {
    return this.set(this.x + other.x * factor, this.y + other.y * factor, this.z + other.z * factor);
  }

  scale(factor: number): this {
    return this.set(this.x * factor, this.y * factor, this.z * factor);
  }

  dot(other: Vec): number {
    return this.x * other.x + this.y * other.y + this.z * other.z;
  }

  length(): number {
    return Math.sqrt(this.dot(this));
  }

  /** A vector of no length stays so. */
  normalize(): this {
    return this.scale(1 / (this.length() || 1));
  }

  cross(a: Vec, b: Vec): this {
    return this.set(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
  }

  /** Keeps only the part that is square to `axis`, which has unit length. */
  flatten(axis: Vec): this {
    return this.add(axis, -this.dot(axis));
  }

  /** Becomes some vector that is square to `other`. */
  squareTo({ x, y, z }: Vec): this {
    return Math.abs(x) > Math.abs(z) ? this.set(-y, x, 0) : this.set(0, -z, y);
  }

  rotate({ x, y, z, w }: Quat): this {
    const a = 2 * (y * this.z - z * this.y);
    const b = 2 * (z * this.x - x * this.z);
    const c = 2 * (x * this.y - y * this.x);
    this.x += w * a + y * c - z * b;
    this.y += w * b + z * a - x * c;
    this.z += w * c + x * b - y * a;
    return this;
  }
}

export class Quat {
  x = 0;
  y = 0;
  z = 0;
  w = 1;

  set(x: number, y: number, z: number, w: number): this {
    this.x = x;
    this.y = y;
    this.z = z;
    this.w = w;
    return this;
  }

  invert(): this {
    return this.set(-this.x, -this.y, -this.z, this.w);
  }

  /** Becomes `b`, and then `a`. Either may be this one. */
  multiply(a: Quat, b: Quat): this {
    const x = a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y;
    const y = a.w * b.y + a.y * b.w + a.z * b.x - a.x * b.z;
    const z = a.w * b.z + a.z * b.w + a.x * b.y - a.y * b.x;
    this.w = a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z;
    this.x = x;
    this.y = y;
    this.z = z;
    return this;
  }

  /** Becomes a turn about `turn` by its length in radians. */
  fromVector(turn: Vec): this {
    const angle = turn.length();
    const factor = angle > 0 ? Math.sin(angle / 2) / angle : 0;
    return this.set(turn.x * factor, turn.y * factor, turn.z * factor, Math.cos(angle / 2));
  }

  /** Becomes the shortest turn from one direction to another. It is no turn if either has no length. */
  fromArc(from: Vec, to: Vec): this {
    const lengths = from.length() * to.length();
    const w = lengths + from.dot(to);
    if (!(lengths > 0)) return this.set(0, 0, 0, 1);
    const { x, y, z } = w < lengths * 1e-12 ? axis.squareTo(from).normalize().scale(lengths) : axis.cross(from, to);
    const size = Math.sqrt(x * x + y * y + z * z + w * w);
    return this.set(x / size, y / size, z / size, w / size);
  }

  /** Becomes this share of itself, the short way round. */
  scale(share: number): this {
    const sine = axis.set(this.x, this.y, this.z).length();
    if (share === 1 || sine === 0) return this;
    const angle = 2 * Math.atan2(sine, Math.abs(this.w)) * (this.w < 0 ? -1 : 1);
    return this.fromVector(axis.scale((angle * share) / sine));
  }
}

const axis = /* @__PURE__ */ new Vec();
