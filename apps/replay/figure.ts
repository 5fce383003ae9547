import { Bone, Box3, Group, type Object3D, SkeletonHelper, Vector3 } from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { clone } from "three/addons/utils/SkeletonUtils.js";
import { describeCause } from "../../src/base/errors.ts";
import type { SkeletonData } from "../../src/pose/data.ts";
import { download, notify } from "./notices.ts";

/** One copy of the model: `root` is to be animated, and `stand` holds it at the origin, one unit in size. */
export interface Figure {
  root: Object3D;
  stand: Object3D;
  /** For a model that is drawn as bones. It belongs in the scene's own space. */
  lines?: Object3D;
}

/** Loads the model, and returns what makes copies of it. One with no mesh that can be drawn is a stick figure. */
export async function loadFigures(skeleton: SkeletonData): Promise<() => Figure> {
  const mesh = await loadMesh();
  const source = mesh ?? bonesOf(skeleton);
  source.updateMatrixWorld(true);
  const bounds = new Box3().setFromObject(source);
  if (!mesh) source.traverse((bone) => bounds.expandByPoint(bone.getWorldPosition(new Vector3())));
  const scale = 1 / (Math.max(...bounds.getSize(new Vector3())) || 1);
  const foot = bounds.getCenter(new Vector3()).setY(bounds.min.y);
  return () => {
    const root = clone(source);
    root.traverse((part) => {
      part.frustumCulled = false;
    });
    const fitted = new Group().add(root);
    fitted.scale.setScalar(scale);
    fitted.position.addScaledVector(foot, -scale);
    return { root, stand: new Group().add(fitted), lines: mesh ? undefined : new SkeletonHelper(root) };
  };
}

async function loadMesh(): Promise<Object3D | undefined> {
  const file = await download("model/");
  try {
    const { scene } = await new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).parseAsync(file, "model/");
    return new Box3().setFromObject(scene).isEmpty() ? undefined : scene;
  } catch (error) {
    notify(`The model is drawn as bones, since its mesh cannot be read here: ${describeCause(error)}`);
    return undefined;
  }
}

function bonesOf({ nodes, roots }: SkeletonData): Object3D {
  const bones = nodes.map(({ name, translation, rotation, scale }) => {
    const bone = new Bone();
    bone.name = bone.userData.name = name;
    bone.position.fromArray(translation);
    bone.quaternion.fromArray([...rotation]);
    bone.scale.fromArray(scale);
    return bone;
  });
  for (const [i, { children }] of nodes.entries()) for (const child of children) bones[i].add(bones[child]);
  const group = new Group();
  for (const root of roots) group.add(bones[root]);
  return group;
}
