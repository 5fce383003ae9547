import {
  BufferGeometry,
  type Intersection,
  Matrix4,
  Mesh,
  type Object3D,
  type Raycaster,
  Sphere,
  Vector3,
} from "three";
import { ENTRY_FLOATS } from "../../../pose/palette.ts";
import { RECORD } from "./layout.ts";
import type { Roster } from "./member.ts";
import type { Part } from "./parts.ts";
import type { Places } from "./places.ts";
import type { CrowdHit } from "./types.ts";

/**
 * Finds where a ray meets the members, triangle by triangle for those whose sphere it meets.
 * @param drawn By part: the object that a hit names.
 */
export function raycastCrowd(
  roster: Roster,
  places: Places,
  crowd: Object3D,
  drawn: readonly Object3D[],
  raycaster: Raycaster,
): CrowdHit[] {
  const { members, records, template } = roster;
  const ray = raycaster.ray.clone().applyMatrix4(crowd.matrixWorld.clone().invert());
  const sphere = new Sphere();
  return members.flatMap((member, index) => {
    sphere.center.fromArray(places.spheres, index * 4);
    sphere.radius = places.spheres[index * 4 + 3];
    if (!member.visible || !ray.intersectsSphere(sphere)) return [];
    const record = records.values.subarray(records.startOf(index), records.startOf(index + 1));
    return template.parts.flatMap((part, i) => {
      if (!member.shows[i] || !drawn[i].layers.test(raycaster.layers)) return [];
      const hits: Intersection[] = [];
      const mesh = posedMesh(part, record, template.morphStarts.get(part.morphNode ?? -1) ?? 0);
      mesh.matrixWorld.premultiply(crowd.matrixWorld);
      mesh.raycast(raycaster, hits);
      return hits.map((hit) => ({ ...hit, object: drawn[i], instanceId: index, member }));
    });
  });
}

/** A mesh that three.js can cast a ray at, which does on the CPU what the shader does. Its matrix is within the crowd. */
function posedMesh({ mesh: source, geometry, matrix, carrier }: Part, record: Float32Array, morphStart: number): Mesh {
  const { index, attributes, morphAttributes, morphTargetsRelative, groups, drawRange } = geometry;
  const shape = { index, attributes, morphAttributes, morphTargetsRelative, groups, drawRange };
  const boundingSphere = new Sphere(new Vector3(), Infinity);
  const mesh = new Mesh(Object.assign(new BufferGeometry(), shape, { boundingSphere }), source.material);
  const jointAt = (joint: number) => matrixAt(record, RECORD.joints + joint * ENTRY_FLOATS);
  mesh.morphTargetInfluences = mesh.morphTargetInfluences?.map((_, target) => record[morphStart + target]);
  mesh.matrixWorld.multiplyMatrices(matrixAt(record, RECORD.place), carrier === undefined ? matrix : jointAt(carrier));
  if (carrier !== undefined) return mesh;

  const intoMesh = matrix.clone().invert();
  const joints: Matrix4[] = [];
  const [unskinned, moved] = [new Vector3(), new Vector3()];
  mesh.getVertexPosition = (vertex, target) => {
    Mesh.prototype.getVertexPosition.call(mesh, vertex, unskinned);
    target.set(0, 0, 0);
    for (let i = 0; i < 4; i++) {
      const joint = attributes.skinIndex.getComponent(vertex, i);
      const weight = attributes.skinWeight.getComponent(vertex, i);
      joints[joint] ??= jointAt(joint).premultiply(intoMesh);
      if (weight !== 0) target.addScaledVector(moved.copy(unskinned).applyMatrix4(joints[joint]), weight);
    }
    return target;
  };
  return mesh;
}

function matrixAt(record: Float32Array, at: number): Matrix4 {
  return new Matrix4().fromArray([...record.subarray(at, at + ENTRY_FLOATS), 0, 0, 0, 1]).transpose();
}
