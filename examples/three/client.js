import { Replica } from "playhead";
import { loadModel } from "playhead/gltf";
import { threeEvaluator } from "playhead/three";
import { connect } from "playhead/ws";
import { HemisphereLight, PerspectiveCamera, Scene, WebGLRenderer } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { clone } from "three/addons/utils/SkeletonUtils.js";

const renderer = new WebGLRenderer({ canvas: document.querySelector("canvas"), antialias: true });
renderer.setSize(innerWidth, innerHeight);
const camera = new PerspectiveCamera(45, innerWidth / innerHeight);
camera.position.set(0, 1, 5);
const scene = new Scene().add(new HemisphereLight("white", "gray", 3));
const gltf = await new GLTFLoader().loadAsync("character.glb");

const replica = new Replica({ load: (await loadModel("character.glb")).load });
const connection = connect(replica, "ws://localhost:2567");
const characters = new Map();
replica.on("hostEntered", ({ hostId }) => {
  const character = clone(gltf.scene);
  replica.host(hostId).attach(threeEvaluator(character));
  characters.set(hostId, character);
  scene.add(character);
});
replica.on("hostLeft", ({ hostId }) => {
  replica.host(hostId).detach();
  scene.remove(characters.get(hostId));
  characters.delete(hostId);
});
window.onclick = async () =>
  replica.host(await connection.ready).play("wave", { track: "emote", priority: 1, fadeIn: 0.2, fadeOut: 0.2 });

renderer.setAnimationLoop(() => {
  const ids = [...characters.keys()].sort();
  for (const [i, id] of ids.entries()) characters.get(id).position.x = i - (ids.length - 1) / 2;
  replica.update();
  renderer.render(scene, camera);
});
