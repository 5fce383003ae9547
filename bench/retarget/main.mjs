// npm run bench -- retarget [clips.glb character.glb]
// What it takes to bind a clip to a skeleton that it has not met, and what a frame of that clip then costs.
import { cpus } from "node:os";
import { loadModel } from "playhead/gltf";
import { Pose } from "playhead/pose";
import { exercise, fileOf, makeBody } from "../../test/pose/humanoids.js";
import { RIG_NAMES } from "../../test/pose/rig-names.js";

const [BINDS, FRAMES, ROUNDS] = [200, 20_000, 9];

const mixamo = makeBody(RIG_NAMES.Mixamo);
const unreal = makeBody(RIG_NAMES["Unreal mannequin"], { oddAxes: true, unit: 0.01, droop: 0.8 });
const [clipsFile = fileOf(mixamo, exercise(mixamo)), characterFile = fileOf(unreal)] = process.argv.slice(2);

const source = await loadModel(clipsFile);
const [info] = source.clips.toSorted((a, b) => Math.abs(a.duration - 2) - Math.abs(b.duration - 2));
const clip = await source.load(info);
const at = (time) => [{ content: clip, track: "base", time, weight: 1 }];
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The clock also counts other programs, and CPU time the compiler's threads, so the lesser is nearer the truth. */
function timeMs(work) {
  const [start, before] = [performance.now(), process.cpuUsage()];
  work();
  const { user, system } = process.cpuUsage(before);
  return Math.min(performance.now() - start, (user + system) / 1000);
}

// Each load makes a new skeleton, so matching its joints counts too, and so does laying the keys out for the kernel.
const poses = [];
for (let i = 0; i < BINDS; i++) poses.push(new Pose((await loadModel(characterFile)).skeleton));
new Pose(source.skeleton).present(at(0));
const binds = poses.map((pose) => timeMs(() => pose.present(at(0))));

const frameMicroseconds = (pose) => {
  const layers = at(0);
  const play = () => {
    for (let frame = 0; frame < FRAMES; frame++) {
      layers[0].time = (frame / 60) % info.duration;
      pose.present(layers);
    }
  };
  return (median(Array.from({ length: ROUNDS }, () => timeMs(play))) * 1000) / FRAMES;
};

console.log(`"${info.name}", ${info.duration.toFixed(1)} s, ${poses[0].describe(clip) ?? "as keyed"}.`);
console.log(`${cpus()[0]?.model}, Node ${process.version}.`);
console.log(`binding  ${median(binds).toFixed(2)} ms, the median of ${BINDS}`);
console.log(`         ${binds[0].toFixed(1)} ms for the first in the process, before its code is compiled`);
for (const [label, pose] of [
  ["its own rig", new Pose(source.skeleton)],
  ["the other", poses[0]],
]) {
  console.log(`a frame  ${frameMicroseconds(pose).toFixed(2)} µs on ${label}, of ${pose.skeleton.names.length} nodes`);
}
