// Runs in Chromium: the main thread's time for a whole frame of a moving crowd, with `renderer.render`.
import { threeCrowd } from "playhead/three";
import { DirectionalLight, HemisphereLight, PerspectiveCamera, Scene, Vector3, WebGLRenderer } from "three";
import { mixersFor, openModel, playOn, STEP, sceneOf } from "./crowd.mjs";
import { instancedCrowd } from "./peer/instanced.mjs";

const UP = new Vector3(0, 1, 0);
const [WARM_ROUNDS, ROUNDS, FRAMES_IN_TURN] = [4, 11, 3];

/** Each gives the objects to draw, a body to move for each character, and what takes the clips to a time. */
const SIDES = {
  mixer(subject, count) {
    const bodies = [...sceneOf(subject.gltf, "bones", count).characters];
    for (const body of bodies) for (const mesh of body.getObjectsByProperty("isMesh", true)) mesh.frustumCulled = false;
    return { objects: bodies, bodies, animate: mixersFor(subject, bodies) };
  },
  instanced: instancedCrowd,
  async playhead(subject, count) {
    const crowd = threeCrowd(subject.gltf.scene);
    const bodies = Array.from({ length: count }, () => crowd.add());
    return { objects: [crowd.object], bodies, animate: await playOn(subject, bodies) };
  },
};

/** Returns the function that does one frame and says what it cost. */
async function stage(makeSide, subject, count) {
  const renderer = new WebGLRenderer();
  const gl = renderer.getContext();
  renderer.setSize(64, 64);
  const { objects, bodies, animate } = await makeSide(subject, count, renderer);
  const scene = new Scene().add(new HemisphereLight(), new DirectionalLight(), ...objects);
  const columns = Math.ceil(Math.sqrt(count));
  const camera = new PerspectiveCamera(60, 1, 1, 100 * columns);
  camera.position.set(0, 4 * columns, 4 * columns);
  camera.lookAt(0, 0, 0);
  let time = 0;
  return () => {
    const start = performance.now();
    time += STEP;
    for (let i = 0; i < count; i++) {
      const [x, z] = [(i % columns) - columns / 2, Math.floor(i / columns) - columns / 2];
      bodies[i].position.set(3 * x + Math.cos(time + i), 0, 3 * z - Math.sin(time + i));
      bodies[i].quaternion.setFromAxisAngle(UP, time + i);
    }
    animate(time);
    renderer.render(scene, camera);
    const ms = performance.now() - start;
    // Waits for the GPU, so that no side's frame is held up by another's.
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
    return { ms, draws: renderer.info.render.calls };
  };
}

globalThis.bench = {
  async drawn({ count }) {
    const subject = await openModel(new Uint8Array(await (await fetch("/model")).arrayBuffer()));
    // Without a graphics card the triangles would take seconds. They cost every side the same, and not on this thread.
    for (const mesh of subject.gltf.scene.getObjectsByProperty("isMesh", true)) mesh.geometry.setDrawRange(0, 3);
    const frames = [];
    for (const makeSide of Object.values(SIDES)) frames.push(await stage(makeSide, subject, count));
    // The sides take turns. A turn's last frame counts, since its first ones refill the processor's cache.
    const turnOf = (frame) => Array.from({ length: FRAMES_IN_TURN }, frame).at(-1);
    const rounds = Array.from({ length: WARM_ROUNDS + ROUNDS }, () => frames.map(turnOf)).slice(WARM_ROUNDS);
    const medianOf = (side) => rounds.map((round) => round[side]).sort((a, b) => a.ms - b.ms)[ROUNDS >> 1];
    return Object.fromEntries(Object.keys(SIDES).map((name, side) => [name, medianOf(side)]));
  },
};
