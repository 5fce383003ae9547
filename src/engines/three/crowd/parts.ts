import {
  Box3,
  BufferGeometry,
  InstancedBufferGeometry,
  Matrix4,
  type Mesh,
  type MeshStandardMaterial,
  type Object3D,
  type SkinnedMesh,
  Uint16BufferAttribute,
  Vector3,
} from "three";
import { quote } from "../../../base/errors.ts";
import type { SceneNodes } from "../scene-nodes.ts";
import { checkDrawable, unsupported } from "./refusals.ts";
import type { Spaces } from "./spaces.ts";

/** One mesh of the model, ready to be drawn many times. */
export interface Part {
  /** A copy of the mesh's settings, without children. */
  readonly mesh: Pick<Mesh, (typeof SETTINGS)[number]>;
  /** Its own names and those of the objects above it. */
  readonly names: readonly string[];
  /** A copy, whose `skinIndex` counts among the crowd's joints. */
  readonly geometry: InstancedBufferGeometry;
  readonly isVisible: boolean;
  /** Relative to the root, at rest. */
  readonly matrix: Matrix4;
  /** The joint that carries all of it, or undefined if it is skinned. */
  readonly carrier: number | undefined;
  /** The node that has its morph weights, if it has any. */
  readonly morphNode: number | undefined;
}

/** A node that moves vertices, with what takes them into its space, and a box round them. */
export interface Joint {
  readonly node: number;
  readonly inverse: Matrix4;
  readonly box: Box3;
}

const SETTINGS = [
  "name",
  "material",
  "castShadow",
  "receiveShadow",
  "renderOrder",
  "layers",
  "customDepthMaterial",
  "customDistanceMaterial",
] as const;

/** The model's meshes, and the joints that they use. A joint that moves no vertex is left out. */
export function readParts(scene: SceneNodes, spaces: Spaces): { parts: Part[]; joints: Joint[] } {
  const [root] = scene.objects;
  const joints = new JointList();
  const parts: Part[] = [];
  root.traverse((mesh) => {
    const line = [mesh];
    for (let above = mesh; above !== root; line.push(above)) above = above.parent as Object3D;
    // Games hide the root that they only copy from.
    const isVisible = line.every((object) => object.visible || object === root);
    if (!checkDrawable(mesh, isVisible) || !mesh.geometry.attributes.position) return;
    const node = spaces.nodeOf(mesh) ?? (spaces.nodeOf(mesh.parent) as number);
    const geometry = BufferGeometry.prototype.copy.call(new InstancedBufferGeometry(), mesh.geometry);
    const isSkinned = "isSkinnedMesh" in mesh;
    const carrier = isSkinned ? undefined : joints.indexOf(node, new Matrix4());
    if (carrier === undefined) geometry.setAttribute("skinIndex", skinIndices(mesh as SkinnedMesh, spaces, joints));
    else forEachVertex(mesh, (_, box) => joints.all[carrier].box.union(box));
    parts.push({
      mesh: Object.fromEntries(SETTINGS.map((name) => [name, mesh[name]])) as Part["mesh"],
      names: line.flatMap(({ name, userData }) => (typeof userData.name === "string" ? [name, userData.name] : name)),
      geometry: geometry as InstancedBufferGeometry,
      isVisible,
      matrix: spaces.restMatrix(node),
      carrier,
      morphNode: mesh.morphTargetInfluences?.length ? node : undefined,
    });
  });
  return { parts, joints: joints.all };
}

/** Meshes that share a bone and its inverse share the joint. */
class JointList {
  readonly all: Joint[] = [];

  indexOf(node: number, inverse: Matrix4): number {
    const index = this.all.findIndex((joint) => joint.node === node && joint.inverse.equals(inverse));
    return index >= 0 ? index : this.all.push({ node, inverse, box: new Box3() }) - 1;
  }
}

function skinIndices(mesh: SkinnedMesh, spaces: Spaces, joints: JointList): Uint16BufferAttribute {
  const { position, skinIndex, skinWeight } = mesh.geometry.attributes;
  const indices = new Uint16BufferAttribute(position.count * 4, 4);
  const byBone: number[] = [];
  const jointOf = (bone: number) => {
    const node = spaces.nodeOf(mesh.skeleton?.bones[bone]);
    if (node !== undefined)
      return joints.indexOf(node, mesh.skeleton.boneInverses[bone].clone().multiply(mesh.bindMatrix));
    throw unsupported(
      `The bones of the mesh ${quote(mesh.name)} are not below the crowd's root. ` +
        "Give threeCrowd the loaded scene, or a copy from SkeletonUtils.clone(), never from clone().",
    );
  };
  if (!skinIndex || !skinWeight) throw unsupported(`The skinned mesh ${quote(mesh.name)} has no skin weights.`);
  forEachVertex(mesh, (vertex, box) => {
    for (let i = 0; i < 4; i++) {
      if (skinWeight.getComponent(vertex, i) === 0) continue;
      const bone = skinIndex.getComponent(vertex, i);
      byBone[bone] ??= jointOf(bone);
      indices.setComponent(vertex, i, byBone[bone]);
      joints.all[byBone[bone]].box.union(box);
    }
  });
  return indices;
}

/** Gives a box round each vertex, wherever morph weights from 0 to 1 and a displacement map may put it. */
function forEachVertex({ geometry, material }: Mesh, visit: (vertex: number, box: Box3) => void): void {
  const { position } = geometry.attributes;
  const margin = Math.max(0, ...([material].flat() as MeshStandardMaterial[]).map(displacementOf));
  const [box, point, step, clamped, zero] = [new Box3(), new Vector3(), new Vector3(), new Vector3(), new Vector3()];
  for (let vertex = 0; vertex < position.count; vertex++) {
    point.fromBufferAttribute(position, vertex);
    box.set(point, point).expandByScalar(margin);
    for (const target of geometry.morphAttributes.position ?? []) {
      step.fromBufferAttribute(target, vertex).sub(geometry.morphTargetsRelative ? zero : point);
      box.min.add(clamped.copy(step).min(zero));
      box.max.add(clamped.copy(step).max(zero));
    }
    visit(vertex, box);
  }
}

function displacementOf({ displacementMap, displacementScale, displacementBias }: MeshStandardMaterial): number {
  return displacementMap ? Math.abs(displacementScale) + Math.abs(displacementBias) : 0;
}
