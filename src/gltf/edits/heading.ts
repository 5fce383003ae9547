import { clamp } from "../../base/numbers.ts";
import { invert, multiply, type Rotation } from "../../pose/rig/math.ts";

const DEGREE = Math.PI / 180;
/** A clip that ends facing further than this from how it began has a turn. */
const LEAST_TURN = 10 * DEGREE;
/** Hips swing by up to this to each side with every stride, which takes about `STRIDE` seconds. */
const [WIDEST_SWAY, STRIDE] = [15 * DEGREE, 1];

/** How a joint has turned about +Y since the first of its rotations, which are in the model's space. */
export class Heading {
  /** In radians at each time, not wrapped. */
  readonly yaws: number[] = [];
  /** Whether the joint leans too, as hips do and a root on the ground does not. */
  readonly tilts: boolean = false;

  constructor(rotations: readonly Rotation[]) {
    const fromStart = invert(rotations[0]);
    let yaw = 0;
    for (const rotation of rotations) {
      const [, y, , w] = multiply(rotation, fromStart);
      const cosineOfTilt = 2 * (y * y + w * w) - 1;
      // Upside down, as in the middle of a roll, a body has no heading.
      if (cosineOfTilt > -0.5) yaw += wrapped(2 * Math.atan2(y, w) - yaw);
      this.tilts ||= cosineOfTilt < Math.cos(DEGREE);
      this.yaws.push(yaw);
    }
  }

  get turns(): boolean {
    return Math.abs(wrapped(this.yaws[this.yaws.length - 1])) > LEAST_TURN;
  }

  /** The yaws with the sway of hips averaged out. The first and the last stay, so that cycles join. */
  withoutSway(times: ArrayLike<number>): number[] {
    const { yaws } = this;
    if (!this.tilts) return yaws;
    const areas = [0];
    for (let i = 1; i < yaws.length; i++) {
      areas.push(areas[i - 1] + ((yaws[i] + yaws[i - 1]) / 2) * (times[i] - times[i - 1]));
    }
    const end = times[yaws.length - 1];
    let [low, high] = [0, 0];
    return yaws.map((yaw, i) => {
      const reach = Math.min(STRIDE / 2, times[i], end - times[i]);
      while (low < i && times[low] < times[i] - reach) low++;
      while (high + 1 < yaws.length && times[high + 1] <= times[i] + reach) high++;
      const mean = reach > 0 && high > low ? (areas[high] - areas[low]) / (times[high] - times[low]) : yaw;
      return clamp(mean, yaw - WIDEST_SWAY, yaw + WIDEST_SWAY);
    });
  }
}

function wrapped(angle: number): number {
  return angle - 2 * Math.PI * Math.round(angle / (2 * Math.PI));
}
