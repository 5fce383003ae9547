import { type BufferGeometry, Color, CylinderGeometry, MathUtils, SphereGeometry, Vector3 } from "three";
import { type JointName, jointIndex, restPosition, type Vec3 } from "./rig.ts";

/** A piece of the mesh in one colour. */
export interface Part {
  geometry: BufferGeometry;
  color: Color;
  /** The two joints that move a vertex at height `y`, and the second one's share. */
  skin(y: number): [number, number, number];
}

/** A solid between a ball (`roundness` 1) and a box (0) that follows one joint. `radii` are half its sides. */
export function blob(joint: JointName, color: string, at: Vec3, radii: Vec3, roundness = 1): Part {
  const large = Math.min(...radii) > 0.14;
  const geometry = new SphereGeometry(1, large ? 16 : roundness < 1 ? 12 : 8, large ? 10 : 6);
  const { position, normal } = geometry.attributes;
  const raise = (v: Vector3, power: number) => v.fromArray(v.toArray().map((x) => Math.sign(x) * Math.abs(x) ** power));
  for (let i = 0; i < position.count; i++) {
    const onSphere = new Vector3().fromBufferAttribute(position, i);
    raise(onSphere.clone(), roundness).toArray(position.array, 3 * i);
    raise(onSphere, 2 - roundness).toArray(normal.array, 3 * i);
  }
  geometry.scale(...radii).translate(...at);
  return { geometry, color: new Color(color), skin: () => [jointIndex(joint), 0, 0] };
}

/** An arm or a leg: one tube down three joints, which bends smoothly at the middle one. */
export function limb([top, middle, end]: readonly JointName[], color: string, radius: number): Part {
  const [x, from] = restPosition(top);
  const [, bend] = restPosition(middle);
  const [, to] = restPosition(end);
  const geometry = new CylinderGeometry(radius, radius * 0.85, from - to, 8, 8, true).translate(x, (from + to) / 2, 0);
  return {
    geometry,
    color: new Color(color),
    skin: (y) => [jointIndex(top), jointIndex(middle), 1 - MathUtils.smoothstep(y, bend - 0.08, bend + 0.08)],
  };
}

/** The parts as the arrays of one skinned glTF primitive, so that a character is one draw call. */
export function mergeParts(parts: readonly Part[]) {
  const [positions, normals, colors, joints, weights, indices]: number[][] = [[], [], [], [], [], []];
  for (const { geometry, color, skin } of parts) {
    const { position, normal } = geometry.attributes;
    const first = positions.length / 3;
    for (const index of geometry.index?.array ?? []) indices.push(first + index);
    positions.push(...position.array);
    normals.push(...normal.array);
    for (let i = 0; i < position.count; i++) {
      const [a, b, share] = skin(position.getY(i));
      const weight = Math.round(share * 255);
      colors.push(...[color.r, color.g, color.b, 1].map((channel) => Math.round(channel * 255)));
      joints.push(weight < 255 ? a : 0, weight > 0 ? b : 0, 0, 0);
      weights.push(255 - weight, weight, 0, 0);
    }
  }
  return {
    positions: new Float32Array(positions),
    normals: new Float32Array(normals),
    colors: new Uint8Array(colors),
    joints: new Uint8Array(joints),
    weights: new Uint8Array(weights),
    indices: new Uint16Array(indices),
  };
}
