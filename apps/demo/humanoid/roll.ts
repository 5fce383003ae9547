import { MathUtils, Vector3 } from "three";
import type { Motion } from "./motion.ts";
import { keyed, type Posture } from "./posture.ts";
import { restPosition, SIDES, sign } from "./rig.ts";

const DURATION = 0.7;
const DISTANCE = 2.4;
const X_AXIS = new Vector3(1, 0, 0);
/** Curled up, the body is a ball of this radius, whose middle is this far from the hips. */
const RADIUS = 0.56;
const MIDDLE = new Vector3(0, 0.14, 0.28);

const curled: Posture = {
  spine: [42, 0, 0],
  chest: [32, 0, 0],
  head: [30, 0, 0],
  eyes: [1.2, 0.3, 1],
  antenna: [-70, 0, 0],
  scarf: [30, 0, 0],
  "upperarm.l": [-45, 0, 25],
  "forearm.l": [-90, 0, 0],
  "upperarm.r": [-45, 0, 35],
  "forearm.r": [-60, 0, 0],
  "hand.r": [0, -80, 0],
};

const [CURLED_AT, UNCURLS_AT] = [0.16, 0.52];
const upperBody = keyed([0, {}], [CURLED_AT, curled], [UNCURLS_AT, curled], [DURATION, {}]);

/** A forward roll whose hips really travel, as an animator would key it. */
export const roll: Motion = {
  name: "roll",
  duration: DURATION,
  posture(time) {
    const { smoothstep } = MathUtils;
    const curl = smoothstep(time, 0, CURLED_AT) - smoothstep(time, UNCURLS_AT, DURATION);
    const degrees = 360 * smoothstep(time, 0.02, 0.64);
    const turned = (offset: Vector3) => offset.clone().applyAxisAngle(X_AXIS, MathUtils.degToRad(degrees));
    const restingHips = new Vector3(...restPosition("hips"));
    const hips = new Vector3(0, restingHips.y - 0.02, 0).lerp(
      new Vector3(0, RADIUS, MIDDLE.z).sub(turned(MIDDLE)),
      curl,
    );
    hips.z += DISTANCE * smoothstep(time, 0, DURATION);

    const posture: Posture = {
      ...upperBody(time),
      hips: [degrees, 0, 0],
      shift: hips.clone().sub(restingHips).toArray(),
    };
    for (const side of SIDES) {
      const restingAnkle = new Vector3(...restPosition(`foot.${side}`));
      const fromHips = new Vector3(0.13 * sign(side), -0.58 + 0.36 * curl, 0.16 * curl);
      posture[`step.${side}`] = turned(fromHips).add(hips).sub(restingAnkle).toArray();
      posture[`foot.${side}`] = [degrees, 8, 0];
    }
    return posture;
  },
};
