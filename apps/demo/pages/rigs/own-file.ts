import { type VRM, VRMLoaderPlugin, VRMUtils } from "@pixiv/three-vrm";
import { loadModel, type Model } from "playhead/gltf";
import { type ThreeEvaluator, threeEvaluator } from "playhead/three";
import { vrmEvaluator } from "playhead/vrm";
import { Box3, Group, LoadingManager, type Object3D } from "three";
import { turnToFront } from "../../facing.ts";
import { createLoader, prepareMeshes } from "../common/character.ts";

const HEIGHT = 1.75;

/** A character on its podium. */
export interface Body {
  root: Object3D;
  evaluator: ThreeEvaluator;
  /** After the replica's update. */
  update?(elapsed: number): void;
  dispose?(): void;
}

/** Reads a visitor's file, which goes nowhere else. A file of clips alone has no body. */
export async function openOwnFile(file: File, prefix: string): Promise<{ model: Model; body?: Body }> {
  const bytes = await file.arrayBuffer();
  const model = await loadModel(new Uint8Array(bytes), { prefix });
  // A file may name any address for a texture, and opening it should fetch nothing.
  const manager = new LoadingManager().setURLModifier((uri) =>
    /^(blob|data):/.test(uri) || uri.startsWith(`${location.origin}/assets/`) || uri.startsWith("/assets/")
      ? uri
      : "data:,",
  );
  const loader = createLoader(manager).register((parser) => new VRMLoaderPlugin(parser));
  const { scene, userData } = await loader.parseAsync(bytes, "");
  if (!scene || !prepareMeshes(scene)) return { model };

  const vrm: VRM | undefined = userData.vrm ?? undefined;
  const evaluator = vrm ? vrmEvaluator(vrm) : threeEvaluator(scene);
  const root = new Group().add(scene).rotateY(turnToFront(model.skeleton));
  root.updateMatrixWorld();
  const { min, max } = new Box3().setFromObject(root, true);
  root.scale.setScalar(HEIGHT / (max.y - min.y || HEIGHT));
  root.position.y = -min.y * root.scale.y;
  root.updateMatrixWorld();
  vrm?.springBoneManager?.reset();
  const update = (elapsed: number) => vrm?.update(Math.min(elapsed, 0.1));
  return { model, body: { root, evaluator, update, dispose: () => VRMUtils.deepDispose(scene) } };
}
