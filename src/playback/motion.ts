/** A move along the ground and a turn, in the frame from before the move. */
export interface Motion {
  /** To the side, in the model's units. */
  x: number;
  /** Upwards. 0 unless the clip's root motion is `vertical`. */
  y: number;
  /** Along the model's z axis. */
  z: number;
  /** In radians about +Y, by the right hand. It is not wrapped, so two whole turns are 4π. */
  yaw: number;
}

export const NO_MOTION: Readonly<Motion> = Object.freeze({ x: 0, y: 0, z: 0, yaw: 0 });

/** `first`, and from there `second`. */
export function chain(first: Readonly<Motion>, second: Readonly<Motion>): Motion {
  const [sin, cos] = [Math.sin(first.yaw), Math.cos(first.yaw)];
  return {
    x: first.x + second.x * cos + second.z * sin,
    y: first.y + second.y,
    z: first.z + second.z * cos - second.x * sin,
    yaw: first.yaw + second.yaw,
  };
}

/** The motion that leads from `from` to `to`, which are measured from the same start. */
export function motionBetween(from: Readonly<Motion>, to: Readonly<Motion>): Motion {
  const step = { x: to.x - from.x, y: to.y - from.y, z: to.z - from.z, yaw: to.yaw };
  return chain({ ...NO_MOTION, yaw: -from.yaw }, step);
}

/** By squaring, since a loop may have run for days. A negative count undoes it that often. */
export function repeated(motion: Readonly<Motion>, count: number): Readonly<Motion> {
  let result = NO_MOTION;
  let power = count < 0 ? motionBetween(motion, NO_MOTION) : motion;
  for (let left = Math.abs(count); left > 0; left = Math.floor(left / 2)) {
    if (left % 2 === 1) result = chain(result, power);
    power = chain(power, power);
  }
  return result;
}
