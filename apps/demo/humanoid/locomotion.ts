import { MathUtils } from "three";
import { GAITS, SPEEDS } from "../gaits.ts";
import { cos, type Motion, sin } from "./motion.ts";
import type { Posture } from "./posture.ts";
import { SIDES, sign } from "./rig.ts";

/** `contact` is the share of a cycle that a foot spends on the ground. Lengths are in metres, angles in degrees. */
const STYLES = {
  walk: { duration: 0.8, contact: 0.55, lift: 0.1, crouch: 0.05, bob: 0.02, lean: 4, swing: 32, elbow: 25, wind: 20 },
  run: { duration: 0.6, contact: 0.3, lift: 0.27, crouch: 0.06, bob: -0.045, lean: 15, swing: 55, elbow: 80, wind: 65 },
};

export const idle: Motion = {
  name: "idle",
  duration: 2.4,
  posture(time) {
    const t = time / 2.4;
    const blink = Math.max(0, 1 - Math.abs(time - 1.7) / 0.1);
    return {
      shift: [0.015 * sin(t), -0.03 + 0.014 * cos(2 * t), 0],
      chest: [2 * sin(2 * t), 0, -2 * sin(t)],
      head: [-2 * sin(2 * t - 0.1), 14 * sin(t), 3 * sin(t)],
      eyes: [1, 1 - 0.9 * blink, 1],
      antenna: [8 * sin(2 * t - 0.25), 0, 8 * sin(t - 0.2)],
      "upperarm.l": [4, 0, 15 + 3 * sin(2 * t)],
      "upperarm.r": [4, 12, 15 + 3 * sin(2 * t)],
    };
  },
};

/** Every gait puts the left foot down at the start and the right one half way, so that any two blend. */
export const gaits: Motion[] = GAITS.map(({ clip, pace, at }) => {
  const { duration, contact, lift, crouch, bob, lean, swing, elbow, wind } = STYLES[pace];
  const [left, forward] = at.map((speed) => speed / SPEEDS[pace]);
  const stride = SPEEDS[pace] * duration * contact;
  // The legs turn towards the way, or away from it when backing, which keeps them from crossing.
  const turn = left * (forward < -0.1 ? -55 : 60);

  function posture(time: number): Posture {
    const t = time / duration;
    const bounce = 2 * t - contact;
    const result: Posture = {
      shift: [0, -crouch + bob * cos(bounce), 0],
      pelvis: [0, turn - 8 * forward * cos(t), 0],
      spine: [lean * forward, 0, -0.6 * lean * left],
      chest: [0, 0.3 * swing * cos(t), 0],
      head: [-0.6 * lean * forward + 3 * sin(bounce), -0.25 * swing * cos(t) + 15 * left, 0],
      antenna: [-0.3 * wind * forward + 14 * sin(bounce), 0, 0.3 * wind * left],
      scarf: [12 + wind * Math.max(0, forward) + 0.2 * wind * sin(bounce), 0, -0.5 * wind * left],
    };
    for (const side of SIDES) {
      const phase = (t + (side === "l" ? 0 : 0.5)) % 1;
      const air = Math.max(0, (phase - contact) / (1 - contact));
      const along = stride * (phase < contact ? 0.5 - phase / contact : MathUtils.smoothstep(air, 0.1, 0.9) - 0.5);
      const hip = 0.11 * sign(side);
      result[`step.${side}`] = [
        along * left + hip * (cos(turn / 360) - 1),
        lift * sin(air ** 0.8 / 2),
        along * forward - hip * sin(turn / 360),
      ];
      result[`foot.${side}`] = [lift * 200 * sin(air) * (air < 0.5 ? 1 : 0.35), turn * sign(side), 0];
      result[`upperarm.${side}`] = [swing * cos(phase) * (side === "l" ? 1 : 0.7), side === "l" ? 0 : 15, 16];
      result[`forearm.${side}`] = [-elbow + 14 * cos(phase), 0, 0];
    }
    result["hand.r"] = [elbow * 0.4, 0, 0];
    return result;
  }

  const markers = SIDES.map((side, i) => ({ name: "footstep", time: (i * duration) / 2, data: `foot.${side}` }));
  return { name: clip, duration, markers, posture };
});
