import { Authority } from "playhead";
import { loadModel } from "playhead/gltf";
import { serve } from "playhead/ws-server";

const { catalog } = await loadModel("character.glb");
const authority = new Authority({ catalog });
authority.spawn("dancer").play("dance", { loop: true });
const { url } = await serve(authority, { port: Number(process.env.PORT ?? 2567) });
console.log(`Serving at ${url}`);
