/** A column-major 4×4 matrix as translation, rotation and scale. A mirroring goes into the scale of x. */
export function decompose(matrix: readonly number[]): Record<"translation" | "rotation" | "scale", number[]> {
  const axes = [0, 4, 8].map((start) => matrix.slice(start, start + 3));
  const [x, y, z] = axes;
  const determinant =
    x[0] * (y[1] * z[2] - y[2] * z[1]) + x[1] * (y[2] * z[0] - y[0] * z[2]) + x[2] * (y[0] * z[1] - y[1] * z[0]);
  const scale = axes.map((axis) => Math.hypot(...axis));
  if (determinant < 0) scale[0] = -scale[0];
  const rotation = toQuaternion(axes.map((axis, i) => axis.map((value) => value / scale[i])));
  return { translation: matrix.slice(12, 15), rotation: orIdentity(rotation), scale };
}

/** A matrix that scales to nothing, as for a hidden prop, has no rotation to find. */
export function orIdentity(rotation: number[]): number[] {
  const length = Math.hypot(...rotation);
  return length > 1e-12 && length < Infinity ? rotation : [0, 0, 0, 1];
}

/** The rotation that takes x, y and z to these unit axes. */
function toQuaternion([x, y, z]: number[][]): number[] {
  // Row i is the quaternion times four times its own part i. The row of a large part loses least to rounding.
  const rows = [
    [1 + x[0] - y[1] - z[2], x[1] + y[0], x[2] + z[0], y[2] - z[1]],
    [x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]],
    [x[2] + z[0], y[2] + z[1], 1 - x[0] - y[1] + z[2], x[1] - y[0]],
    [y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + x[0] + y[1] + z[2]],
  ];
  const part = rows[3][3] > 1 ? 3 : [0, 1, 2].reduce((best, i) => (rows[i][i] > rows[best][best] ? i : best));
  return rows[part].map((value) => value / (2 * Math.sqrt(rows[part][part])));
}
