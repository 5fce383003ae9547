import * as THREE from "three";
import { channel, clipOf, turn } from "../pose/support.js";

export const named = (object, name) => Object.assign(object, { name });

/** Two skinned meshes, one with a morph target, on three bones; and a sword. */
export function figure() {
  const [hips, arm, hand] = ["hips", "arm", "hand"].map((name) => named(new THREE.Bone(), name));
  const sword = named(new THREE.Mesh(new THREE.BoxGeometry()), "sword");
  for (const object of [arm, hand, sword]) object.position.x = 1;
  const rig = named(new THREE.Object3D(), "rig");
  const root = new THREE.Group().add(rig.add(hips.add(arm.add(hand.add(sword)))));
  root.updateMatrixWorld();
  const skin = new THREE.Skeleton([hips, arm, hand]);
  const geometry = new THREE.BoxGeometry().translate(2, 0, 0);
  const perVertex = (value) => new THREE.Float32BufferAttribute(Array(24).fill(value).flat(), 4);
  geometry.setAttribute("skinIndex", perVertex([2, 0, 0, 0])).setAttribute("skinWeight", perVertex([1, 0, 0, 0]));
  geometry.morphAttributes.position = [geometry.attributes.position];
  for (const name of ["body", "face"]) {
    const mesh = named(new THREE.SkinnedMesh(geometry), name);
    mesh.userData.name = name;
    rig.add(mesh);
    mesh.bind(skin, new THREE.Matrix4());
  }
  return root;
}

export const raise = clipOf(channel("arm", "rotation", [turn(0), turn(90)]), channel("face", "weights", [[0], [1]]));
export const hop = clipOf(channel("rig", "translation", [[0, 3, 0]]), channel("sword", "scale", [[2, 2, 2]]));

/** All that a renderer would draw with. */
export function drawn(top) {
  top.updateMatrixWorld();
  const numbers = [];
  top.traverse((object) => {
    object.skeleton?.update();
    numbers.push(...object.matrixWorld.elements, ...(object.morphTargetInfluences ?? []));
    if (object.skeleton) numbers.push(...object.bindMatrixInverse.elements, ...object.skeleton.boneMatrices);
  });
  return numbers;
}
