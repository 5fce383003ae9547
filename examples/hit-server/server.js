import { Authority } from "playhead";
import { loadModel } from "playhead/gltf";
import { serve } from "playhead/ws-server";
import { graph } from "./graph.js";

const model = await loadModel("character.glb");
// "attack" has a claim marker, which makes it guarded: clients may play it only when `authorize` says so.
const authority = new Authority({ catalog: model.catalog, authorize: graph.authorize });

// In the attacker's own space. A game would take them from its world.
const targets = new Map([
  ["near", [0, 0.9, 0.6]],
  ["far", [0, 0.9, 3]],
]);

// Playhead has checked the owner, the marker and the timing. What is left is where the hand was.
authority.on("claim", ({ client, at, payload }) => {
  const target = targets.get(payload);
  if (!target) return;
  const hand = model.pose(authority.host(client).layersAt(at)).worldMatrix("hand.r").slice(12, 15);
  const distance = Math.hypot(...target.map((x, axis) => x - hand[axis]));
  console.log(`${payload}: ${distance < 0.6 ? "hit" : "missed"}, ${distance.toFixed(2)} m from the hand`);
});

const { url } = await serve(authority, {
  port: Number(process.env.PORT ?? 2567),
  onJoin: ({ client }) => authority.spawn(client, { owner: client }),
  onLeave: ({ client }) => authority.host(client).destroy(),
});
console.log(`Serving at ${url}`);
