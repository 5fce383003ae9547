// Quaternions are x, y, z, w in arrays of their own. Fractions travel in an array too: a number passed to a function
// that is not inlined is boxed, which would be garbage on every frame.

/** How far `slerp` and `turnTowards` go. Beyond 1 they carry on along the same arc. */
export const fraction = new Float64Array(1);

/** Moves `a` along the arc to `b`, whichever way their signs say. */
export function slerp(a: Float64Array, b: Float64Array): void {
  const cosine = a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
  let to = fraction[0];
  let from = 1 - to;
  // On a short arc the chord is within 0.001° of it, and far cheaper.
  if (cosine < 0.997 || to > 1) {
    let squared = 0;
    for (let i = 0; i < 4; i++) squared += (b[i] - a[i] * cosine) * (b[i] - a[i] * cosine);
    const sine = Math.sqrt(squared);
    if (sine < 1e-12) return;
    const angle = Math.atan2(sine, cosine) * to;
    to = Math.sin(angle) / sine;
    from = Math.cos(angle) - cosine * to;
  }
  const x = a[0] * from + b[0] * to;
  const y = a[1] * from + b[1] * to;
  const z = a[2] * from + b[2] * to;
  const w = a[3] * from + b[3] * to;
  const scale = 1 / Math.sqrt(x * x + y * y + z * z + w * w);
  a[0] = x * scale;
  a[1] = y * scale;
  a[2] = z * scale;
  a[3] = w * scale;
}

/** Moves `a` the short way to `b`. May change the sign of `b`. */
export function turnTowards(a: Float64Array, b: Float64Array): void {
  if (a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3] < 0) for (let i = 0; i < 4; i++) b[i] = -b[i];
  slerp(a, b);
}

/** `a` becomes `a` × `b`. */
export function multiply(a: Float64Array, b: Float64Array): void {
  const x = a[0];
  const y = a[1];
  const z = a[2];
  const w = a[3];
  a[0] = w * b[0] + x * b[3] + y * b[2] - z * b[1];
  a[1] = w * b[1] + y * b[3] + z * b[0] - x * b[2];
  a[2] = w * b[2] + z * b[3] + x * b[1] - y * b[0];
  a[3] = w * b[3] - x * b[0] - y * b[1] - z * b[2];
}
