import { Authority } from "playhead";
import { loadModel } from "playhead/gltf";
import { serve } from "playhead/ws-server";

const { catalog } = await loadModel("character.glb");
const authority = new Authority({ catalog });
const { url } = await serve(authority, {
  port: Number(process.env.PORT ?? 2567),
  onJoin: ({ client }) => authority.spawn(client, { owner: client }).play("idle", { loop: true }),
  onLeave: ({ client }) => authority.host(client).destroy(),
});
console.log(`Serving at ${url}`);
