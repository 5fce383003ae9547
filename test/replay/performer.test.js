import { Authority, Catalog } from "playhead";
import { openRecording, record } from "playhead/recording";
import { Vector3 } from "three";
import { expect, test } from "vitest";
import { Clips } from "../../apps/replay/clips.ts";
import { Past } from "../../apps/replay/past.ts";
import { Performer } from "../../apps/replay/performer.ts";
import { loadModel } from "../../src/gltf/load-model.ts";
import { readModel } from "../../src/gltf/read-model.ts";
import { exercise, fileOf, makeBody } from "../pose/humanoids.js";
import { RIG_NAMES } from "../pose/rig-names.js";
import { gltfLoader } from "../three/loader.js";

const [actor, body] = [makeBody(RIG_NAMES.Mixamo), makeBody(RIG_NAMES.Mixamo, { oddAxes: true, thigh: 0.3 })];
// Its names say nothing, so only the option makes it a humanoid.
for (const [i, node] of body.nodes.entries()) node.name = `joint${i}`;
const character = fileOf(body, undefined, { scenes: [{ nodes: [body.nodes.length - 1] }] });
const sources = [[character, fileOf(actor, exercise(actor))], { humanoid: body.roles }];
const model = await loadModel(...sources);
const look = { name: "look", aim: { joints: ["@spine", "@head"] } };

function recordAim() {
  let now = 0;
  const chunks = [];
  const authority = new Authority({ catalog: new Catalog(model.clips), nowSeconds: () => now });
  authority.catalog.publishControl(look);
  const recorder = record(authority, (chunk) => chunks.push(chunk));
  const host = authority.spawn("a");
  host.play("exercise", { loop: true });
  host.play("look", { track: "eyes", target: [0, 1, 4] }).setTarget([4, 1, 4], 1);
  now = 2;
  authority.update();
  recorder.stop();
  return openRecording(Buffer.concat(chunks));
}

test("a recorded aim and another rig's clip show on a character whose roles were given", async () => {
  const { scene } = await gltfLoader().parseAsync(new Uint8Array(character).buffer, "");
  const exercised = await model.load(model.clips[0]);
  const contentOf = (clip) => (clip.control ? new Clips().get(clip) : exercised);
  const notices = [];
  const { skeleton } = await readModel(...sources);
  const performer = new Performer(scene, skeleton, contentOf, (text) => notices.push(text));
  const layers = recordAim().layersAt("a", 0.5);
  expect([performer.present(layers), notices]).toEqual([0, []]);

  const shown = scene.getObjectByName(`joint${body.roles.leftHand}`).getWorldPosition(new Vector3());
  const missBy = (some) => shown.distanceTo(new Vector3().fromArray(model.pose(some).worldMatrix("@leftHand"), 12));
  expect(missBy(layers)).toBeLessThan(1e-3);
  expect(missBy(layers.slice(0, 1))).toBeGreaterThan(0.02);
});

test("a control's sentence gives its target, and no position", () => {
  const past = new Past(recordAim());
  const histories = past.histories(["a"], past.rangeAround(0.5), new Set());
  expect(histories.get("a").track("eyes").explanation.sentence).toBe("look towards 2.00, 1.00, 4.00, weight 1.00");
});
