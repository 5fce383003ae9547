import {
  BufferGeometry,
  Float32BufferAttribute,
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

/** A mesh that three.js can cast a ray at, posed on the CPU as the shader poses it. Its matrix is within the crowd. */
function posedMesh({ mesh: source, geometry, matrix, carrier }: Part, record: Float32Array, morphStart: number): Mesh {
  const jointAt = (joint: number) => matrixAt(record, RECORD.joints + joint * ENTRY_FLOATS);
  const morphed = new Mesh(geometry, source.material);
  morphed.morphTargetInfluences = morphed.morphTargetInfluences?.map((_, target) => record[morphStart + target]);

  const { position, uv, skinIndex, skinWeight } = geometry.attributes;
  const posed = new Float32BufferAttribute(position.count * 3, 3);
  const intoMesh = matrix.clone().invert();
  const joints: Matrix4[] = [];
  const [point, moved, skinned] = [new Vector3(), new Vector3(), new Vector3()];
  for (let vertex = 0; vertex < position.count; vertex++) {
    morphed.getVertexPosition(vertex, point);
    skinned.set(0, 0, 0);
    for (let i = 0; i < 4 && carrier === undefined; i++) {
      const joint = skinIndex.getComponent(vertex, i);
      joints[joint] ??= jointAt(joint).premultiply(intoMesh);
      skinned.addScaledVector(moved.copy(point).applyMatrix4(joints[joint]), skinWeight.getComponent(vertex, i));
    }
    (carrier === undefined ? skinned : point).toArray(posed.array, vertex * 3);
  }

  const { index, groups, drawRange } = geometry;
  const shape = { index, groups, drawRange, attributes: { position: posed, ...(uv && { uv }) } };
  const mesh = new Mesh(Object.assign(new BufferGeometry(), shape), source.material);
  mesh.matrixWorld.multiplyMatrices(matrixAt(record, RECORD.place), carrier === undefined ? matrix : jointAt(carrier));
  return mesh;
}

function matrixAt(record: Float32Array, at: number): Matrix4 {
  return new Matrix4().fromArray([...record.subarray(at, at + ENTRY_FLOATS), 0, 0, 0, 1]).transpose();
}
