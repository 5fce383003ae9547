// The same crowd under three.js's mixer and under Playhead: every character blends a walk and a run, at a phase of its
// own. Runs in Node and in browsers.
import { Replica } from "playhead";
import { loadModel } from "playhead/gltf";
import { Pose } from "playhead/pose";
import { threeEvaluator } from "playhead/three";
import { AnimationMixer, Scene, Texture } from "three";
import { MeshoptDecoder } from "three/examples/jsm/libs/meshopt_decoder.module.js";
import { GLTFLoader } from "three/examples/jsm/loaders/GLTFLoader.js";
import { clone } from "three/examples/jsm/utils/SkeletonUtils.js";

export const STEP = 1 / 60;
export const phase = (i) => ((i * 0.618034) % 1) * 0.75;

export async function openModel(bytes) {
  globalThis.self ??= globalThis;
  const noTextures = () => ({ name: "no-textures", loadTexture: async () => new Texture() });
  const model = await loadModel(bytes);
  const gltf = await new GLTFLoader()
    .setMeshoptDecoder(MeshoptDecoder)
    .register(noTextures)
    .parseAsync(bytes.buffer, "");
  if (model.clips.length < 2) throw new Error("The benchmark needs a model with two clips or more");
  const find = (pattern, otherwise) => model.clips.find(({ name }) => pattern.test(name)) ?? model.clips[otherwise];
  const blend = [
    { clip: find(/^walk/i, 0), weight: 0.4 },
    { clip: find(/^run/i, 1), weight: 0.6 },
  ].map(({ clip, weight }) => ({ name: clip.name, index: model.clips.indexOf(clip), weight }));
  return { model, gltf, blend };
}

/** Clones in a scene, and the work that a renderer does on them before drawing. Headless, they have no meshes. */
export function sceneOf(gltf, mode, count) {
  const scene = new Scene();
  const skins = [];
  for (let i = 0; i < count; i++) {
    const character = clone(gltf.scene).translateX(i % 30);
    if (mode === "headless") for (const mesh of character.getObjectsByProperty("isMesh", true)) mesh.removeFromParent();
    const skinned = character.getObjectsByProperty("isSkinnedMesh", true);
    // Meshes of one skin share a skeleton, as they do when loaded. Cloning gave each its own.
    for (const mesh of skinned) {
      mesh.skeleton = skinned.find((other) => other.skeleton.boneInverses === mesh.skeleton.boneInverses).skeleton;
    }
    skins.push(...new Set(skinned.map((mesh) => mesh.skeleton)));
    scene.add(character);
  }
  const prepare = () => {
    scene.updateMatrixWorld();
    for (let i = 0; i < skins.length; i++) skins[i].update();
  };
  return { characters: scene.children, prepare };
}

/** Gives each character a mixer. Returns the function that moves them all on by a frame. */
export function mixersFor({ gltf, blend }, characters) {
  const mixers = characters.map((character, i) => {
    const mixer = new AnimationMixer(character);
    for (const { index, weight } of blend)
      Object.assign(mixer.clipAction(gltf.animations[index]).play(), { weight, time: phase(i) });
    return mixer;
  });
  return () => {
    for (const mixer of mixers) mixer.update(STEP);
  };
}

/** Gives each evaluator a host. Returns the function that moves them all on by a frame. */
export async function playOn({ model, blend }, evaluators, aims = false) {
  const clock = new Float64Array(1);
  const replica = new Replica({ catalog: model.catalog, load: model.load, nowSeconds: () => clock[0] });
  replica.on("error", (error) => console.error(error));
  const roles = ["spine", "chest", "head"].filter((role) => model.skeleton.humanoid?.[role]);
  if (aims) model.catalog.publishControl({ name: "look", aim: { joints: roles.map((role) => `@${role}`) } });
  await replica.preload([...blend.map(({ name }) => name), ...(aims ? ["look"] : [])]);
  for (const [i, evaluator] of evaluators.entries()) {
    const host = replica.spawn(`character${i}`);
    host.attach(evaluator);
    for (const { name, weight } of blend) host.play(name, { track: name, loop: true, weight, from: phase(i) });
    if (aims) host.play("look", { track: "eyes", target: [3 * Math.sin(i), 1 + phase(i), 3] });
  }
  return () => {
    clock[0] += STEP;
    replica.update();
  };
}

/** Returns the function that does one frame. */
export function withMixer(subject, { mode, count }) {
  const { characters, prepare } = sceneOf(subject.gltf, mode, count);
  const animate = mixersFor(subject, characters);
  return () => {
    animate();
    prepare();
  };
}

/** Returns the function that does one frame: all of `replica.update()`, then what a game would read or draw. */
export async function withPlayhead(subject, { mode, count, pool, aims }) {
  const { model, gltf } = subject;
  const scene = mode === "headless" ? undefined : sceneOf(gltf, mode, count);
  const evaluators = Array.from({ length: count }, (_, i) =>
    scene
      ? threeEvaluator(scene.characters[i], { direct: mode === "direct", pool })
      : new Pose(model.skeleton, { pool }),
  );
  const animate = await playOn(subject, evaluators, aims);
  const finish = scene ? scene.prepare : readJoints(model, evaluators);
  return () => {
    animate();
    finish();
  };
}

/** Returns the function that reads two joints of each pose, as a hit check would. */
export function readJoints(model, poses) {
  const [first = 0, second = 0] = model.skeleton.names.filter(Boolean);
  const sum = new Float64Array(1);
  return () => {
    for (let i = 0; i < poses.length; i++) sum[0] += poses[i].worldMatrix(first)[12] + poses[i].worldMatrix(second)[12];
  };
}

/** The median milliseconds a frame of each side. They take turns, so that a busy machine slows all alike. */
export function timeFrames(sides, nowMs, { rounds = 7, frames = 10 } = {}) {
  const timeOf = (frame) => {
    const start = nowMs();
    for (let i = 0; i < frames; i++) frame();
    return (nowMs() - start) / frames;
  };
  const all = Array.from({ length: rounds + 3 }, () => sides.map(timeOf)).slice(3);
  return sides.map((_, side) => all.map((round) => round[side]).sort((a, b) => a - b)[rounds >> 1]);
}
