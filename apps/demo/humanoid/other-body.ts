import {
  Bone,
  type BufferGeometry,
  CapsuleGeometry,
  Group,
  MathUtils,
  Mesh,
  MeshStandardMaterial,
  type Object3D,
  Quaternion,
  SphereGeometry,
  Vector3,
} from "three";
import { ARM, type BodyPart, LEG, type OtherRig, TRUNK } from "./other-rigs.ts";

const UP = new Vector3(0, 1, 0);

/** A joint in metres, on a body that faces +Z. `tip` is where the next one is, or its own end. */
interface Placed {
  part: BodyPart;
  name: string;
  parent: Placed | undefined;
  at: Vector3;
  tip: Vector3;
}

/** A jointed figure on that rig, as a loader would give it. It has no clips, and nothing tells its joints' roles. */
export function makeOtherBody(rig: OtherRig): Object3D {
  const armature = Object.assign(new Group(), { name: "Armature" });
  armature.scale.setScalar(rig.unit);
  if (rig.isZUp) armature.rotation.x = -Math.PI / 2;
  const root = new Group().add(armature);
  const facing = new Quaternion().setFromAxisAngle(UP, rig.facesBack ? Math.PI : 0);
  const materials = [...rig.colors, "#1c2340"].map((color) => new MeshStandardMaterial({ color, roughness: 0.55 }));

  const bones = new Map<Placed | undefined, Object3D>([[undefined, armature]]);
  for (const joint of placeJoints(rig)) {
    const bone = Object.assign(new Bone(), { name: joint.name });
    const along = joint.tip.clone().sub(joint.at).normalize().applyQuaternion(facing);
    bone.position.copy(joint.at).applyQuaternion(facing);
    bone.scale.setScalar(rig.unit);
    if (rig.boneAxis) bone.quaternion.setFromUnitVectors(new Vector3(...rig.boneAxis), along);
    // `attach` keeps an object where it is, and works out its local transform.
    bones.get(joint.parent)?.attach(bone);
    bones.set(joint, bone);
    for (const [geometry, material] of shapesOf(joint, rig)) {
      bone.attach(new Mesh(geometry.applyQuaternion(facing), materials[material]));
    }
  }
  root.quaternion.copy(facing);
  return root;
}

/** Parents first. */
function placeJoints({ names, sides, size, armDrop, thighsHangFromSpine }: OtherRig): Placed[] {
  const joints: Placed[] = [];
  /** `points` has one more than there are parts: the last one's tip. */
  function chain(parts: readonly BodyPart[], spelling: string[], points: Vector3[], top?: Placed): Placed[] {
    const first = joints.length;
    for (const [i, part] of parts.entries()) {
      joints.push({
        part,
        name: spelling[i],
        parent: i === 0 ? top : joints.at(-1),
        at: points[i],
        tip: points[i + 1],
      });
    }
    return joints.slice(first);
  }

  const ankle = 1.5 * size.limb;
  const thighs = ankle + size.leg;
  const neck = thighs + size.trunk;
  const heights = [0.08, 0.25, 0.55, 1].map((share) => thighs + share * size.trunk);
  const spine = [...heights, neck + 0.06, neck + 0.06 + 2 * size.head].map((y) => new Vector3(0, y, 0));
  const trunk = chain(TRUNK, names[0], spine);

  for (const [i, side] of sides.entries()) {
    const x = i === 0 ? 1 : -1;
    const [armNames, legNames] = names.slice(1).map((all) => all.map((name) => name.replace("*", side)));
    const shoulder = new Vector3(x * size.shoulders, neck - 0.06, 0);
    const drop = MathUtils.degToRad(armDrop);
    const outward = new Vector3(x * Math.cos(drop), -Math.sin(drop), 0);
    const arm = [0, 0.52, 1, 1.2].map((share) => shoulder.clone().addScaledVector(outward, share * size.arm));
    chain(ARM, armNames, [shoulder.clone().setX(x * 0.03), ...arm], trunk[2]);

    const at = (y: number, z: number) => new Vector3(x * 0.5 * size.shoulders, y, z);
    const foot = 0.06 + size.limb;
    const leg = [at(thighs, 0), at(ankle + size.leg / 2, 0.01), at(ankle, 0), at(0.03, foot), at(0.03, 1.5 * foot)];
    chain(LEG, legNames, leg, trunk[thighsHangFromSpine ? 1 : 0]);
  }
  return joints;
}

/** Each with the index of its material. */
function shapesOf({ part, at, tip }: Placed, { size }: OtherRig): [BufferGeometry, number][] {
  const middle = at.clone().lerp(tip, 0.5);
  const length = at.distanceTo(tip);
  const ball = (x: number, y: number, z: number) =>
    new SphereGeometry(1, 16, 10).scale(x, y, z).translate(middle.x, middle.y, middle.z);
  const { head, limb, shoulders } = size;
  switch (part) {
    case "head":
      return [
        [ball(head, head, head), 0],
        [ball(0.75 * head, 0.35 * head, 0.6 * head).translate(0, 0.1 * head, 0.5 * head), 2],
      ];
    case "chest":
      return [[ball(shoulders, 0.62 * length, 0.62 * shoulders), 0]];
    case "spine":
      return [[ball(0.65 * shoulders, 0.8 * length, 0.5 * shoulders), 1]];
    case "hips":
      return [[ball(0.8 * shoulders, length, 0.55 * shoulders).translate(0, -length / 2, 0), 0]];
    case "foot":
      return [[ball(1.15 * limb, 0.9 * limb, 0.8 * length + limb / 2).translate(0, 0.9 * limb - middle.y, 0), 0]];
    case "toes":
    case "shoulder":
      return [];
    default: {
      const along = new Quaternion().setFromUnitVectors(UP, tip.clone().sub(at).normalize());
      const isLower = part === "lowerArm" || part === "lowerLeg" || part === "neck";
      const [radius, height] = part === "hand" ? [1.2 * limb, length / 3] : [isLower ? 0.85 * limb : limb, length];
      const capsule = new CapsuleGeometry(radius, height, 4, 10);
      return [[capsule.applyQuaternion(along).translate(middle.x, middle.y, middle.z), isLower ? 1 : 0]];
    }
  }
}
