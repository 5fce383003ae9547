// Runs in Chromium: poses a small crowd through a pool, and says how.

import { Clip } from "../../src/pose/clip.ts";
import { kernelInfo, Pose } from "../../src/pose/index.ts";
import { Skeleton } from "../../src/pose/skeleton.ts";
import { createPosePool } from "../../src/pose/workers/index.ts";

globalThis.result = (async () => {
  const node = {
    name: "box",
    children: [],
    translation: [0, 0, 0],
    rotation: [0, 0, 0, 1],
    scale: [1, 1, 1],
    weights: [],
  };
  const skeleton = new Skeleton({ nodes: [node], roots: [0] });
  const keys = { times: Float32Array.of(0, 1024), values: Float32Array.of(0, 0, 0, 1024, 0, 0) };
  const channel = { node: "box", occurrence: 0, path: "translation", interpolation: "LINEAR", ...keys };
  const content = new Clip({ name: "slide", duration: 1024, channels: [channel] });
  const told = [];
  const pool = await createPosePool({ workers: 1, onFallback: (reason) => told.push(reason) });
  const poses = Array.from({ length: 500 }, () => new Pose(skeleton, { pool }));
  for (const frame of [0, 1, 2]) {
    for (const [i, pose] of poses.entries()) pose.present([{ content, track: "base", time: i + frame, weight: 1 }]);
  }
  const isRight = poses.every((pose, i) => pose.worldMatrix("box")[12] === i + 2);
  const { threads } = pool;
  await pool.dispose();
  return { path: kernelInfo().path, threads, isRight, told };
})();
