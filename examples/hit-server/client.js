import { setTimeout } from "node:timers/promises";
import { Replica } from "playhead";
import { loadModel } from "playhead/gltf";
import { Pose } from "playhead/pose";
import { connect } from "playhead/ws";
import { graph } from "./graph.js";

const model = await loadModel("character.glb");
const replica = new Replica({ load: model.load });
const connection = connect(replica, `ws://localhost:${process.env.PORT ?? 2567}`);
const frames = setInterval(() => replica.update(), 1000 / 60);
const me = replica.host(await connection.ready);
me.attach(new Pose(model.skeleton));
await replica.preload(["attack"]);
while (!me.owned) await setTimeout(10);
const driver = graph.drive(me);

for (const target of ["near", "far"]) {
  const stop = replica.on("marker", (marker) => marker.name === "hit" && marker.playback.claim(marker, target));
  driver.send("attack");
  await me.track("base").finished;
  stop();
}
clearInterval(frames);
connection.close();
