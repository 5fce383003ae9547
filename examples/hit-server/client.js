import { Replica } from "playhead";
import { loadModel } from "playhead/gltf";
import { Pose } from "playhead/pose";
import { connect } from "playhead/ws";

const model = await loadModel("character.glb");
const replica = new Replica({ load: model.load });
const connection = connect(replica, `ws://localhost:${process.env.PORT ?? 2567}`);
const frames = setInterval(() => replica.update(), 1000 / 60);
const me = replica.host(await connection.ready);
me.attach(new Pose(model.skeleton));
await replica.preload(["attack"]);

for (const target of ["near", "far"]) {
  const stop = replica.on("marker", (marker) => marker.name === "hit" && marker.playback.claim(marker, target));
  await me.play("attack").finished;
  stop();
}
clearInterval(frames);
connection.close();
