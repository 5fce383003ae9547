import { Texture } from "three";
import { MeshoptDecoder } from "three/examples/jsm/libs/meshopt_decoder.module.js";
import { GLTFLoader } from "three/examples/jsm/loaders/GLTFLoader.js";

/** A loader that needs no browser, and leaves textures empty. */
export function gltfLoader() {
  globalThis.self ??= globalThis;
  globalThis.ProgressEvent ??= Event;
  const noTextures = () => ({ name: "no-textures", loadTexture: async () => new Texture() });
  return new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).register(noTextures);
}
