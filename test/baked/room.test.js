import { Authority, Replica } from "playhead";
import { clipLoader, loadBakedModel, loadCatalog } from "playhead/baked";
import { Pose } from "playhead/pose";
import { expect, test } from "vitest";
import { playhead } from "../cli/run.js";
import { makeGlb, slide } from "../gltf/make-gltf.js";
import { scratch } from "../support/scratch.js";

/** Its "sit" is a pose, with the hips at `x`. */
const heroWith = (x) =>
  makeGlb({
    clips: [
      { name: "sit", channels: [{ node: 0, times: [0], values: [x, 0, 0] }] },
      { name: "walk", channels: [slide(0)] },
      { name: "run", channels: [{ node: 0, times: [0, 1], values: [6, 0, 0, 6, 0, 0] }] },
    ],
  });
const MARKERS = '{"blendSpaces":{"move":{"points":[{"clip":"walk","at":[0]},{"clip":"run","at":[1]}]}}}';

test("after another bake, a joiner and the server's pose both have the version that each playback pinned", async () => {
  const at = scratch({ "1.glb": heroWith(4), "2.glb": heroWith(8), "m.json": MARKERS });
  const bake = (file) => playhead(at(), "bake", file, "--markers", "m.json", "--out", "out");
  let now = 0;
  const nowSeconds = () => now;
  await bake("1.glb");
  const authority = new Authority({ catalog: await loadCatalog(at("out")), nowSeconds });
  authority.spawn("early").play("sit", { hold: true });
  await bake("2.glb");
  await loadCatalog(at("out"), { into: authority.catalog });
  authority.spawn("late").play("sit", { hold: true });
  authority.spawn("mover").play("move", { loop: true, blend: [0.5] });

  const model = await loadBakedModel(at("out"));
  const replica = new Replica({ load: clipLoader(at("out")), nowSeconds });
  const inFlight = [];
  const peer = authority.accept("joiner", { send: (packet) => inFlight.push([() => link, packet.slice()]) });
  const link = replica.connect({ send: (packet) => inFlight.push([() => peer, packet.slice()]) });
  const ids = ["early", "late", "mover"];
  const poses = ids.map(() => new Pose(model.skeleton));
  for (const [i, id] of ids.entries()) replica.host(id).attach(poses[i]);
  const xOf = (pose) => pose.worldMatrix("hips")[12];
  const frame = () => {
    now += 0.05;
    for (const [to, packet] of inFlight.splice(0)) to().receive(packet);
    authority.update();
    replica.update();
    return poses.map(xOf);
  };
  await expect.poll(frame, { timeout: 30_000 }).toEqual([4, 8, 3]);
  expect(ids.map((id) => xOf(model.pose(authority.host(id).layersAt())))).toEqual([4, 8, 3]);
});
