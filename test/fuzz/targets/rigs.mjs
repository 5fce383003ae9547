// A VRM humanoid whose table, hierarchy and rest pose may lie. Clips are retargeted to it and from it.
import assert from "node:assert/strict";
import { loadModel } from "playhead/gltf";
import { Pose } from "playhead/pose";
import { makeParts } from "../../gltf/make-gltf.js";
import { exercise, fileOf, makeBody } from "../../pose/humanoids.js";
import { RIG_NAMES } from "../../pose/rig-names.js";
import { mutateJson } from "../mutate-json.mjs";
import { packGlb } from "../samples.mjs";
import { parser } from "./parser.mjs";

const twoKeys = ({ path, node, values }) => ({
  node,
  path,
  times: [0, 0.05],
  values: values.slice(0, path === "rotation" ? 8 : 6),
});
const keysOf = (body) => exercise(body, /hips|spine|Leg|leftUpperArm/).map(twoKeys);
const [body, otherBody] = ["Roblox R15", "SMPL"].map((name) => makeBody(RIG_NAMES[name], { oddAxes: name === "SMPL" }));
const other = await loadModel(fileOf(otherBody, keysOf(otherBody)));

const bones = Object.entries(body.roles);
const samples = [
  {},
  { VRMC_vrm: { humanoid: { humanBones: Object.fromEntries(bones.map(([role, node]) => [role, { node }])) } } },
  { VRM: { humanoid: { humanBones: bones.map(([bone, node]) => ({ bone, node })) } } },
].map((extensions) => makeParts({ nodes: body.nodes, clips: [{ name: "move", channels: keysOf(body) }], extensions }));

async function show(source, { skeleton }) {
  for (const info of source.clips) {
    const [clip, pose] = [await source.load(info), new Pose(skeleton)];
    pose.present([{ content: clip, track: "base", time: 0.02, weight: 1 }]);
    for (const node of skeleton.names.keys()) assert.ok(pose.worldMatrix(node).every(Number.isFinite));
    pose.dispose();
    clip.dispose();
  }
}

export const rigs = parser({
  mutate(draw) {
    const { json, binary } = draw.pick(samples);
    return packGlb(mutateJson(draw, JSON.stringify(json)), binary);
  },
  parse: (bytes) => loadModel(bytes, { maxBytes: 2 ** 20 }),
  async use(model) {
    await show(model, other);
    await show(other, model);
  },
});
