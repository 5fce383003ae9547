import { execFileSync } from "node:child_process";
import { kernelInfo, Pose } from "playhead/pose";
import { createPosePool } from "playhead/workers";
import { afterEach, expect, test, vi } from "vitest";
import { QUEUE_CLAIMED, QUEUE_DONE, QUEUE_PUBLISHED } from "../../src/pose/kernel/format.ts";
import { loadKernel } from "../../src/pose/kernel/kernel.ts";
import { chainOf, channel, clipOf, layer, PATHS, turn } from "./support.js";

const names = Array.from({ length: 12 }, (_, i) => `n${i}`);
const skeleton = chainOf(names, { translation: [1, 0, 0] });
const bend = (degrees) => clipOf(...names.map((name) => channel(name, "rotation", [turn(0), turn(degrees)])));
const [walk, wave] = [bend(20), bend(-40)];
const layersOf = (i) => [
  layer(walk, (i * 0.618) % 1),
  layer(wave, 1, { weight: 0.3, mask: { include: [names[i % 12]] } }),
];
const crowd = (count, pool) => Array.from({ length: count }, () => new Pose(skeleton, { pool }));
const counter = (pool, offset) => (pool.queue.block.address + offset) >> 2;

function presentAll(poses, frame) {
  for (const [i, pose] of poses.entries()) pose.present(layersOf(i + frame));
}

function countWrong(poses, frame) {
  const isRight = (pose, i) =>
    pose.worldMatrix("n11").join() === PATHS.kernel(skeleton, layersOf(i + frame))("n11").join();
  return poses.length - poses.filter(isRight).length;
}

afterEach(() => {
  vi.unstubAllGlobals();
  vi.restoreAllMocks();
});

test("poses made before the first pool keep their matrices", async () => {
  const poses = crowd(3);
  for (const frame of [0, 1]) presentAll(poses, frame);
  await (await createPosePool({ workers: 1 })).dispose();
  expect(countWrong(poses, 1)).toBe(0);
});

test("workers give the very same matrices, for more jobs than the queue holds", async () => {
  const pool = await createPosePool({ workers: 2 });
  expect([pool.threads, pool.reason]).toEqual([3, undefined]);
  const poses = crowd(9000, pool);
  for (let frame = 0; frame < 4; frame++) presentAll(poses, frame);
  expect(countWrong(poses, 3)).toBe(0);
  await pool.dispose();
});

test("workers do the work unasked, from layers frozen at `present`", async () => {
  const pool = await createPosePool({ workers: 1 });
  const poses = crowd(64, pool);
  presentAll(poses, 0);
  for (const [i, pose] of poses.entries()) {
    const layers = layersOf(i + 5);
    pose.present(layers);
    layers[0].time = 0;
  }
  await expect.poll(() => Atomics.load(loadKernel().i32, counter(pool, QUEUE_DONE)), { timeout: 30_000 }).toBe(2);
  expect(countWrong(poses, 5)).toBe(0);
  await pool.dispose();
});

test("clips, poses and the pool can be disposed of with jobs under way", async () => {
  const pool = await createPosePool({ workers: 1 });
  const poses = crowd(500, pool);
  for (const frame of [0, 1]) presentAll(poses, frame);
  walk.dispose();
  PATHS.kernel(skeleton, [layer(bend(77), 1)]);
  poses.pop().dispose();
  expect(countWrong(poses, 1)).toBe(0);
  presentAll(poses, 2);
  const before = kernelInfo().usedBytes;
  await Promise.all([pool.dispose(), pool.dispose()]);
  expect(before - kernelInfo().usedBytes).toBeGreaterThan(1024 * 1024);
  expect([pool.threads, countWrong(poses, 2)]).toEqual([1, 0]);
  presentAll(poses, 3);
  expect(countWrong(poses, 3)).toBe(0);
});

test("a batch that is claimed and never finished is done on the main thread", async () => {
  const onFallback = vi.fn();
  const pool = await createPosePool({ workers: 1, onFallback });
  const poses = crowd(32, pool);
  presentAll(poses, 0);
  const { add } = Atomics;
  // Each batch is claimed just before it is published, as by a worker that then dies.
  await Promise.all(pool.workers.map((worker) => worker.end()));
  vi.spyOn(Atomics, "add").mockImplementation((array, index, value) => {
    if (index === counter(pool, QUEUE_PUBLISHED)) add(array, counter(pool, QUEUE_CLAIMED), 1);
    return add(array, index, value);
  });
  let now = 0;
  vi.spyOn(performance, "now").mockImplementation(() => (now += 100));
  presentAll(poses, 1);
  expect(countWrong(poses, 1)).toBe(0);
  await pool.dispose();
  expect(onFallback.mock.calls).toEqual([[expect.stringMatching(/stopped answering/)]]);
});

test("without shared memory it says so once, and uses one thread", async () => {
  vi.stubGlobal("crossOriginIsolated", false);
  const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
  const pool = await createPosePool({ workers: 2 });
  const poses = crowd(40, pool);
  for (const frame of [0, 1]) presentAll(poses, frame);
  expect([pool.threads, countWrong(poses, 1)]).toEqual([1, 0]);
  expect(warn.mock.calls).toEqual([[expect.stringMatching(/one thread.*Cross-Origin-Opener-Policy/)]]);
});

test("bad options are refused", async () => {
  for (const workers of [-1, 1.5, 65, "2"])
    await expect(createPosePool({ workers })).rejects.toThrow(/workers must be/);
});

test.each([
  ["an idle pool lets the process end", [], "2 undefined"],
  ["without WebAssembly it says why", ["--import", "./test/support/no-wasm.mjs"], "1 Workers need WebAssembly"],
])("%s", (_, flags, said) => {
  const script = `const pool = await (await import("playhead/workers")).createPosePool({ workers: 1, onFallback() {} });
    console.log(pool.threads + " " + pool.reason);`;
  const options = { encoding: "utf8", timeout: 50_000 };
  expect(execFileSync(process.execPath, [...flags, "--input-type=module", "-e", script], options)).toContain(said);
});
