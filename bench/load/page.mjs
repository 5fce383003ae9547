import { loadModel } from "playhead/gltf";

let bytes;

globalThis.download = async () => {
  bytes = await (await fetch("/model.glb")).arrayBuffer();
};

/** Milliseconds for `loadModel`, from bytes that have arrived. */
globalThis.measure = async () => {
  const start = performance.now();
  await loadModel(bytes);
  return performance.now() - start;
};
