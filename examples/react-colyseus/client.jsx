import { Client } from "@colyseus/sdk";
import { Canvas, useLoader } from "@react-three/fiber";
import { Replica } from "playhead";
import { connectRoom } from "playhead/colyseus";
import { loadModel } from "playhead/gltf";
import { PlayheadProvider, useHost, useHostIds } from "playhead/react";
import { StrictMode, useMemo } from "react";
import { createRoot } from "react-dom/client";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { clone } from "three/addons/utils/SkeletonUtils.js";

const replica = new Replica({ load: (await loadModel("character.glb")).load });
const connection = connectRoom(replica, () => new Client("http://localhost:2567").joinOrCreate("plaza"));
const wave = async () =>
  replica.host(await connection.ready).play("wave", { track: "emote", priority: 1, fadeIn: 0.2, fadeOut: 0.2 });

function Character({ id, x }) {
  const { scene } = useLoader(GLTFLoader, "character.glb");
  const { ref } = useHost(id);
  return <primitive ref={ref} object={useMemo(() => clone(scene), [scene])} position={[x, -1, 0]} />;
}

function Everyone() {
  const ids = useHostIds().toSorted();
  return ids.map((id, i) => <Character key={id} id={id} x={i - (ids.length - 1) / 2} />);
}

createRoot(document.querySelector("main")).render(
  <StrictMode>
    <PlayheadProvider replica={replica}>
      <Canvas camera={{ fov: 45 }} onClick={wave}>
        <hemisphereLight args={["white", "gray", 3]} />
        <Everyone />
      </Canvas>
    </PlayheadProvider>
  </StrictMode>,
);
