import { loadModel } from "playhead/gltf";

/** Milliseconds for `loadModel`, from bytes that have arrived. */
globalThis.measure = async () => {
  const bytes = await (await fetch("/model.glb")).arrayBuffer();
  const start = performance.now();
  await loadModel(bytes);
  return performance.now() - start;
};
