import { Euler, MathUtils, Quaternion, Vector3 } from "three";
import { JOINTS, type JointName, LEG_BONE, restPosition, SIDES, type Side, sign, type Vec3 } from "./rig.ts";

/**
 * What an animator sets. A joint takes degrees about X, Y and Z, mirrored on the right side. A foot's angles are
 * relative to the ground, and "eyes" is a scale. "shift" moves the hips and "step" an ankle, in metres from rest.
 */
export type Posture = Partial<Record<JointName | "shift" | `step.${Side}`, Vec3>>;

const ZERO: Vec3 = [0, 0, 0];

/** What every posture falls back on. */
const STANDING: Posture = {
  shift: [0, -0.02, 0],
  eyes: [1, 1, 1],
  scarf: [8, 0, 0],
  "upperarm.l": [4, 0, 14],
  "forearm.l": [-22, 0, 0],
  "upperarm.r": [4, 12, 14],
  "forearm.r": [-35, 0, 0],
  "step.l": [0.02, 0, 0],
  "step.r": [-0.02, 0, 0],
  "foot.l": [0, 8, 0],
  "foot.r": [0, 8, 0],
};

const read = (posture: Posture, control: keyof Posture): Vec3 => posture[control] ?? STANDING[control] ?? ZERO;

/** Eases from each posture to the next. The times are in seconds, rising. */
export function keyed(...keys: [time: number, posture: Posture][]): (time: number) => Posture {
  return (time) => {
    const next = keys.findIndex(([at]) => at > time);
    if (next < 0) return keys[keys.length - 1][1];
    const [[start, from], [end, to]] = [keys[next - 1], keys[next]];
    const eased = MathUtils.smoothstep(time, start, end);
    const mixed: Posture = {};
    for (const control of Object.keys({ ...from, ...to }) as (keyof Posture)[]) {
      const { x, y, z } = new Vector3(...read(from, control)).lerp(new Vector3(...read(to, control)), eased);
      mixed[control] = [x, y, z];
    }
    return mixed;
  };
}

/** The joints' local transforms, with the legs bent so that each ankle is where it was put. */
export function solve(posture: Posture) {
  const rotations = Object.fromEntries(
    JOINTS.map(({ name }) => {
      const [x, y, z] = (name === "eyes" ? ZERO : read(posture, name)).map(MathUtils.degToRad);
      const mirror = name.endsWith(".r") ? -1 : 1;
      return [name, new Quaternion().setFromEuler(new Euler(x, y * mirror, z * mirror, "YXZ"))];
    }),
  ) as Record<JointName, Quaternion>;
  const rest = (name: JointName) => new Vector3(...restPosition(name));
  const hips = rest("hips").add(new Vector3(...read(posture, "shift")));
  const pelvis = rest("pelvis").sub(rest("hips")).applyQuaternion(rotations.hips).add(hips);
  const pelvisTurn = rotations.hips.clone().multiply(rotations.pelvis);

  for (const side of SIDES) {
    const reach = rest(`foot.${side}`)
      .add(new Vector3(...read(posture, `step.${side}`)))
      .sub(pelvis)
      .applyQuaternion(pelvisTurn.clone().invert())
      .sub(rest(`thigh.${side}`).sub(rest("pelvis")));
    const bend = Math.acos(Math.min(1, reach.length() / (2 * LEG_BONE)));
    const kneeAxis = new Vector3(1, 0, -0.12 * sign(side)).normalize();
    const thigh = rotations[`thigh.${side}`]
      .setFromUnitVectors(new Vector3(0, -1, 0), reach.normalize())
      .multiply(new Quaternion().setFromAxisAngle(kneeAxis, -bend));
    const shin = rotations[`shin.${side}`].setFromAxisAngle(kneeAxis, 2 * bend);
    rotations[`foot.${side}`].premultiply(pelvisTurn.clone().multiply(thigh).multiply(shin).invert());
  }
  return { rotations, hips: hips.toArray(), eyes: read(posture, "eyes") };
}
