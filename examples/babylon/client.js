import { Engine, ImportMeshAsync, Scene } from "@babylonjs/core";
import "@babylonjs/loaders/glTF/2.0/index.js";
import { Replica } from "playhead";
import { babylonEvaluator } from "playhead/babylon";
import { loadModel } from "playhead/gltf";
import { connect } from "playhead/ws";

const engine = new Engine(document.querySelector("canvas"), true);
const scene = new Scene(engine);
const { meshes } = await ImportMeshAsync("character.glb", scene);
scene.createDefaultCameraOrLight(true, true, true);
scene.activeCamera.alpha = Math.PI / 2;

const replica = new Replica({ load: (await loadModel("character.glb")).load });
connect(replica, "ws://localhost:2567");
replica.host("dancer").attach(babylonEvaluator(meshes[0]));

engine.runRenderLoop(() => {
  replica.update();
  scene.render();
});
