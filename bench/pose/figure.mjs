// Measures one figure and prints it as JSON. Each has a process of its own, so that none warms or litters another's.
import { readFileSync } from "node:fs";
import { GCProfiler, getHeapStatistics } from "node:v8";
import { kernelInfo } from "playhead/pose";
import { createPosePool } from "playhead/workers";
import { errorAtAnyAngle, errorOnModel } from "./accuracy.mjs";
import { openModel, timeFrames, withMixer, withPlayhead } from "./crowd.mjs";
import { movingMixer, movingPlayhead } from "./moving.mjs";

const { figure, file, ...options } = JSON.parse(process.argv[2]);
const subject = await openModel(new Uint8Array(readFileSync(file)));

function cpuMs() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

function bytesHeld() {
  for (let i = 0; i < 3; i++) gc();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers + kernelInfo().usedBytes;
}

const FIGURES = {
  speed: async () => timeFrames([withMixer(subject, options), await withPlayhead(subject, options)], cpuMs),

  async moving() {
    // The authority's work is no part of a client's frame, so that clock stands still for it.
    let untimed = 0;
    const sides = [movingMixer(subject, options), await movingPlayhead(subject, options)].map(
      ({ serve, frame }) =>
        () => {
          const start = cpuMs();
          serve?.();
          untimed += cpuMs() - start;
          frame();
        },
    );
    return timeFrames(sides, () => cpuMs() - untimed, { rounds: 9, frames: 30 });
  },

  async scaling() {
    const sides = [
      await withPlayhead(subject, options),
      await withPlayhead(subject, { ...options, count: options.count * 10 }),
    ];
    // As many poses in each turn of either, so that refilling the cache after the other's weighs alike.
    const [small, large] = timeFrames([() => Array.from({ length: 10 }, sides[0]), sides[1]], cpuMs, { rounds: 15 });
    return [small / 10, large];
  },

  async aim() {
    const sides = [await withPlayhead(subject, options), await withPlayhead(subject, { ...options, aims: true })];
    return timeFrames(sides, cpuMs, { rounds: 21 });
  },

  async workers() {
    const pool = await createPosePool({ workers: 1 });
    if (pool.reason) throw new Error(pool.reason);
    const sides = [await withPlayhead(subject, options), await withPlayhead(subject, { ...options, pool })];
    return timeFrames(sides, () => performance.now(), { rounds: 15 });
  },

  async memory() {
    const kept = [];
    for (const make of [withMixer, withPlayhead]) {
      // A first crowd pays for what all characters share: compiled code and bound clips.
      const first = await make(subject, { ...options, count: 100 });
      for (let i = 0; i < 200; i++) first();
      const before = bytesHeld();
      const frame = await make(subject, options);
      for (let i = 0; i < 20; i++) frame();
      kept.push({ first, frame, bytes: (bytesHeld() - before) / options.count });
    }
    return kept.map(({ bytes }) => bytes);
  },

  async garbage() {
    const [frame, frames] = [await withPlayhead(subject, options), 100];
    const perFrame = () => {
      const profiler = new GCProfiler();
      profiler.start();
      const before = getHeapStatistics().used_heap_size;
      for (let i = 0; i < frames; i++) frame();
      const grown = getHeapStatistics().used_heap_size - before;
      const freedBy = ({ beforeGC, afterGC }) =>
        beforeGC.heapStatistics.usedHeapSize - afterGC.heapStatistics.usedHeapSize;
      return profiler.stop().statistics.reduce((sum, collection) => sum + freedBy(collection), grown) / frames;
    };
    // The first turn is the compiler's.
    return Array.from({ length: 4 }, perFrame)
      .slice(1)
      .sort((a, b) => a - b)[1];
  },

  accuracy: async () => [await errorOnModel(subject), errorAtAnyAngle()],
};

console.log(JSON.stringify(await FIGURES[figure]()));
