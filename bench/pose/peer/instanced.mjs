// The crowd under @three.ez/instanced-mesh, as its documentation has it: one mixer poses each instance in turn.
import { InstancedMesh2 } from "@three.ez/instanced-mesh";
import { AnimationMixer, Object3D } from "three";
import { clone } from "three/examples/jsm/utils/SkeletonUtils.js";
import { phase } from "../crowd.mjs";

/** Its best case: the model counts as one merged mesh, so it pays for one draw and one texture of bones. */
export function instancedCrowd({ gltf, blend }, count, renderer) {
  const model = clone(gltf.scene);
  const { geometry, material, skeleton } = model.getObjectByProperty("isSkinnedMesh", true);
  const mixer = new AnimationMixer(model);
  const actions = blend.map(({ index, weight }) =>
    mixer.clipAction(gltf.animations[index]).setEffectiveWeight(weight).play(),
  );
  const mesh = new InstancedMesh2(geometry.clone(), material.clone(), { capacity: count, renderer });
  model.updateMatrixWorld();
  mesh.initSkeleton(skeleton);
  mesh.addInstances(count);
  mesh.frustumCulled = false;
  const bodies = Array.from({ length: count }, () => new Object3D());
  return {
    objects: [mesh],
    bodies,
    animate(time) {
      for (let i = 0; i < count; i++) {
        for (const action of actions) action.time = (time + phase(i)) % action.getClip().duration;
        mixer.update(0);
        mesh.setBonesAt(i);
        bodies[i].updateMatrix();
        mesh.setMatrixAt(i, bodies[i].matrix);
      }
    },
  };
}
