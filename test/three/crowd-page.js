// Runs in Chromium: draws the same characters as clones under the mixer and as a crowd, and compares the pixels.
import { loadModel } from "playhead/gltf";
import { threeCrowd } from "playhead/three";
import * as THREE from "three";
import { clone } from "three/examples/jsm/utils/SkeletonUtils.js";
import { gltfLoader } from "./loader.js";

const SIZE = 192;
const renderer = new THREE.WebGLRenderer({ preserveDrawingBuffer: true });
renderer.setSize(SIZE, SIZE);
renderer.shadowMap.enabled = true;

const meshesOf = (root) => root.getObjectsByProperty("isMesh", true);
const handOf = (root) => root.getObjectByName("handr") ?? root.getObjectByProperty("isBone", true);

function addProp(root, name, material, scale) {
  const prop = Object.assign(new THREE.Mesh(new THREE.SphereGeometry(0.3, 12, 8), material), { name });
  prop.scale.set(...scale);
  prop.rotation.set(0.4, 0, 0.8);
  handOf(root).add(prop);
  return prop;
}

/** Each may change the model, the scene, and each character: a clone, or a member. */
const CASES = {
  plain: {},
  "shadows, also from out of view": {
    model(root) {
      for (const mesh of meshesOf(root)) mesh.castShadow = mesh.receiveShadow = true;
    },
    scene(scene) {
      const lamp = new THREE.PointLight("orange", 30).translateY(2.5).translateZ(1.5);
      scene.add(lamp);
      for (const light of [lamp, scene.getObjectByName("sun")]) {
        light.castShadow = true;
        light.shadow.mapSize.set(256, 256);
        light.shadow.bias = -0.01;
      }
    },
    character: ({ position }, i) => i === 4 && position.set(4.5, 3, 2),
  },
  "uneven and mirrored scales": {
    model(root) {
      addProp(root, "egg", new THREE.MeshPhongMaterial({ color: "red" }), [2, 1, -0.5]);
    },
    character: ({ scale }, i) => scale.multiply({ x: i % 2 ? -1.5 : 0.6, y: 1, z: 0.5 + i / 3 }),
  },
  "a scene that is placed inside the root": {
    root: (scene) => new THREE.Group().add(scene.rotateY(2).translateY(0.3)).rotateZ(0.2),
  },
  "morphs, a shader of the game's, and glass": {
    model(root) {
      const striped = new THREE.MeshLambertMaterial();
      striped.onBeforeCompile = (shader) => {
        shader.vertexShader = shader.vertexShader.replace("#include <project_vertex>", "transformed.x *= 2.0;\n$&");
      };
      const prop = addProp(root, "balloon", striped, [1, 1, 1]);
      prop.geometry.morphAttributes.position = [new THREE.SphereGeometry(0.6, 12, 8).attributes.position];
      prop.updateMorphTargets();
      prop.morphTargetInfluences[0] = 0.5;
      const vertexShader = `varying vec3 at;
        void main() {
          at = (modelMatrix * vec4(position, 1.0)).xyz;
          gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
        }`;
      const fragmentShader = "varying vec3 at; void main() { gl_FragColor = vec4(abs(at) / 2.0, 0.6); }";
      const glass = new THREE.ShaderMaterial({ vertexShader, fragmentShader, transparent: true });
      addProp(root, "glass", glass, [3, 3, 3]);
    },
  },
  "tints, hidden meshes and hidden members": {
    model(root) {
      addProp(root, "ball", new THREE.MeshStandardMaterial(), [1, 1, 1]);
      addProp(root, "spare", new THREE.MeshStandardMaterial({ color: "blue" }), [2, 0.4, 2]).visible = false;
    },
    character(character, i) {
      const tint = new THREE.Color().setHSL(i / 5, 1, 0.7);
      character.visible = i !== 2;
      character.tint?.copy(tint);
      for (const mesh of character.isObject3D ? meshesOf(character) : []) {
        mesh.material = mesh.material.clone();
        mesh.material.color.multiply(tint);
      }
      for (const [name, visible] of Object.entries({ ball: i % 2 === 0, spare: i === 1 })) {
        if (character.isObject3D) character.getObjectByName(name).visible = visible;
        else character.setMeshVisible(name, visible);
      }
    },
  },
  "a pass with an override material": {
    scene: (scene) => Object.assign(scene, { overrideMaterial: new THREE.MeshNormalMaterial() }),
  },
};

function draw(changes, objects, size) {
  const floor = new THREE.Mesh(new THREE.PlaneGeometry(20, 20).rotateX(-Math.PI / 2), new THREE.MeshLambertMaterial());
  const sun = Object.assign(new THREE.DirectionalLight("white", 1.5), { name: "sun" });
  const holder = new THREE.Group().add(...objects).rotateY(0.3);
  const scene = new THREE.Scene().add(floor, sun, new THREE.HemisphereLight("white", "navy", 0.6), holder);
  const camera = new THREE.PerspectiveCamera(35, 1, 0.1, 100);
  floor.receiveShadow = true;
  sun.position.set(8, 7, 4);
  holder.scale.setScalar(1 / size);
  camera.position.set(0, 3.5, 8);
  camera.lookAt(0, 0.7, 0);
  changes.scene?.(scene);
  renderer.render(scene, camera);
  const [gl, pixels] = [renderer.getContext(), new Uint8Array(SIZE * SIZE * 4)];
  gl.readPixels(0, 0, SIZE, SIZE, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  return { pixels, triangles: renderer.info.render.triangles };
}

function countDifferent(a, b) {
  const differs = (at) => [0, 1, 2].some((i) => Math.abs(a.pixels[at + i] - b.pixels[at + i]) > 8);
  return Array.from({ length: SIZE * SIZE }, (_, pixel) => differs(pixel * 4)).filter(Boolean).length;
}

globalThis.compare = async (url, name, size = 1) => {
  const changes = CASES[name];
  const bytes = await (await fetch(url)).arrayBuffer();
  const [model, gltf] = [await loadModel(new Uint8Array(bytes)), await gltfLoader().parseAsync(bytes, "")];
  const root = changes.root?.(gltf.scene) ?? gltf.scene;
  changes.model?.(root);
  const crowd = threeCrowd(root);
  const clones = [];
  // The records of those who stay are moved when another leaves.
  const leaver = crowd.add();
  for (let i = 0; i < 5; i++) {
    const [copy, member] = [clone(root), crowd.add()];
    const index = (i * 3) % model.clips.length;
    const time = model.clips[index].duration * 0.4;
    // The last plays nothing.
    if (i < 4) {
      const mixer = new THREE.AnimationMixer(copy);
      mixer.clipAction(gltf.animations[index]).play();
      mixer.setTime(time);
      member.present([{ content: await model.load(model.clips[index]), track: "base", time, weight: 1 }]);
    }
    for (const mesh of meshesOf(copy)) mesh.frustumCulled = false;
    for (const character of [copy, member]) {
      character.position.set((i - 2) * 0.9 * size, 0, (i % 2) * 2 * size);
      character.quaternion.multiply(new THREE.Quaternion().setFromAxisAngle({ x: 0, y: 1, z: 0 }, i - 2));
      changes.character?.(character, i);
    }
    clones.push(copy);
  }
  leaver.dispose();
  const [empty, expected, actual] = [[new THREE.Group()], clones, [crowd.object]].map((each) =>
    draw(changes, each, size),
  );
  crowd.dispose();
  return {
    covered: countDifferent(empty, expected),
    wrong: countDifferent(actual, expected),
    triangles: actual.triangles / expected.triangles,
  };
};
