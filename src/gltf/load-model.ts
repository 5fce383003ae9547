import { type Model, modelFromData } from "../files/model.ts";
import type { ModelOptions, ModelSource } from "../files/options.ts";
import { readModel } from "./read-model.ts";

/**
 * Reads the clips and the skeleton of a .glb, .gltf, .vrm or .vrma, from a URL, a file path (in Node) or its bytes.
 * Meshes and textures are never decoded. Several files make one catalog, with the first one's skeleton.
 *
 * @example
 * const knight = await loadModel("knight.glb", { markers: "knight.markers.json" });
 * const hero = await loadModel(["hero.glb", "walk.glb", "wave.glb"]);
 */
export async function loadModel(source: ModelSource | readonly ModelSource[], options?: ModelOptions): Promise<Model> {
  return modelFromData(await readModel(source, options));
}
