import type { Humanoid } from "playhead/pose";
import {
  type AnimationClip,
  AnimationMixer,
  Box3,
  BufferGeometry,
  Group,
  LineBasicMaterial,
  LineSegments,
  LoadingManager,
  type Material,
  Mesh,
  MeshStandardMaterial,
  type Object3D,
  Vector3,
} from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { DRACOLoader } from "three/addons/loaders/DRACOLoader.js";
import { type GLTF, GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { clone } from "three/addons/utils/SkeletonUtils.js";
import type { Setup } from "../../messages.ts";
import { retargetForMixer } from "./mixer-clips.ts";

const HEIGHT = 1.8;

/** One copy of the model. `body` is what is animated; `root` stands on the ground and is the same size for any model. */
export interface Figure {
  root: Object3D;
  body: Object3D;
  /** For its evaluator: a three.js scene does not keep a VRM's table of roles. */
  humanoid: Humanoid | undefined;
}

export interface Character {
  /** For three.js's own mixer, by the catalog's names. */
  animations: Map<string, AnimationClip>;
  make(): Figure;
  /** A copy with another mesh on the same rig. */
  makeOther(): Promise<Figure>;
}

export async function loadCharacter(setup: Setup): Promise<Character> {
  const files = await Promise.all(setup.files.map(loadGltf));
  const inOrder = files.flatMap((file) =>
    file.animations.filter((clip) => files.length === 1 || clip.tracks.length > 0),
  );
  const animations = new Map(setup.clips.map(({ name }, i) => [name, inOrder[i]]));
  const { scene } = files[0];
  const { humanoid } = setup;
  scene.rotation.y = setup.turn;
  const foreign = files.length > 1 ? await retargetForMixer(scene, [...animations.keys()], humanoid) : [];
  for (const clip of foreign) animations.set(clip.name, clip);
  const box = measure(scene, animations.get(setup.cast.idle));
  const size = box.getSize(new Vector3());
  const scale = HEIGHT / (Math.max(size.y, 0.85 * size.x, 0.85 * size.z) || 1);
  const middle = box.getCenter(new Vector3());
  // A character stands on its origin, with a sword or a tail to one side. Anything else is centred.
  const isOnOrigin = Math.abs(middle.x) < size.x / 3 && Math.abs(middle.z) < size.z / 3;
  const feet = isOnOrigin ? new Vector3(0, box.min.y, 0) : middle.setY(box.min.y);

  function stand(source: Object3D): Figure {
    const body = clone(source);
    const fitted = new Group().add(body);
    fitted.scale.setScalar(scale);
    fitted.position.copy(feet).multiplyScalar(-scale);
    return { root: new Group().add(fitted), body, humanoid };
  }

  return {
    animations,
    make: () => stand(scene),
    async makeOther() {
      if (setup.otherLook) return stand((await loadGltf(setup.otherLook)).scene);
      return paint(stand(scene), new MeshStandardMaterial({ color: "#ffc53d", roughness: 0.4 }));
    },
  };
}

export function paint(figure: Figure, material: Material): Figure {
  figure.body.traverse((object) => {
    if (object instanceof Mesh || object instanceof LineSegments) object.material = material;
  });
  return figure;
}

async function loadGltf(url: string): Promise<GLTF> {
  // The server lists a model's other files by the text of their URIs, which may hold anything.
  const base = "linked:";
  const manager = new LoadingManager().setURLModifier((uri) =>
    uri.startsWith(base) ? `${url}/${encodeURIComponent(uri.slice(base.length))}` : uri,
  );
  const gltf = await createLoader(manager).parseAsync(await (await fetch(url)).arrayBuffer(), base);
  gltf.scene ??= new Group().add(...(await gltf.parser.getDependencies("node")).filter((node) => !node.parent));
  if (!prepareMeshes(gltf.scene)) drawBones(gltf.scene);
  return gltf;
}

export function createLoader(manager?: LoadingManager): GLTFLoader {
  return new GLTFLoader(manager).setMeshoptDecoder(MeshoptDecoder).setDRACOLoader(new DRACOLoader());
}

/** Returns whether there are any. */
export function prepareMeshes(scene: Object3D): boolean {
  let hasMesh = false;
  scene.traverse((object) => {
    if (!(object instanceof Mesh)) return;
    hasMesh = true;
    // Its bounds are those of one pose.
    object.frustumCulled = false;
    // There is no environment here for metal to reflect.
    for (const material of [object.material].flat()) material.metalness &&= Math.min(material.metalness, 0.2);
  });
  return hasMesh;
}

/** Gives a file of animation alone something to see: a line to each child, and a cross at each end. */
function drawBones(scene: Object3D): void {
  const material = new LineBasicMaterial({ color: "#fff4e0" });
  const nodes: Object3D[] = [];
  scene.traverse((node) => node !== scene && nodes.push(node));
  for (const node of nodes) {
    const arm = node.position.length() / 4 || 0.25;
    const cross = [0, 1, 2].flatMap((axis) => [-arm, arm].map((end) => new Vector3().setComponent(axis, end)));
    const bones = node.children.flatMap((child) => [new Vector3(), child.position]);
    node.add(new LineSegments(new BufferGeometry().setFromPoints(bones.length > 0 ? bones : cross), material));
  }
}

/** The room that the model takes during a clip. Its rest pose may have quite another size. */
function measure(scene: Object3D, clip: AnimationClip | undefined): Box3 {
  const copy = clone(scene);
  const mixer = new AnimationMixer(copy);
  if (clip) mixer.clipAction(clip).play();
  const box = new Box3();
  for (const share of [0, 0.25, 0.5, 0.75]) {
    mixer.setTime(share * (clip?.duration ?? 0));
    copy.updateMatrixWorld(true);
    box.expandByObject(copy, true);
  }
  return box.isEmpty() ? box.setFromPoints([new Vector3()]) : box;
}
