// What the benchmark runs in Chromium. A page cannot read its CPU time, so these are elapsed times.
import { createPosePool } from "playhead/workers";
import { openModel, timeFrames, withMixer, withPlayhead } from "./crowd.mjs";

const open = async () => openModel(new Uint8Array(await (await fetch("/model")).arrayBuffer()));
const nowMs = () => performance.now();

globalThis.bench = {
  async speed(options) {
    const subject = await open();
    return timeFrames([withMixer(subject, options), await withPlayhead(subject, options)], nowMs);
  },
  async workers(options) {
    const [subject, pool] = [await open(), await createPosePool({ workers: 1 })];
    if (pool.reason) throw new Error(pool.reason);
    return timeFrames([await withPlayhead(subject, options), await withPlayhead(subject, { ...options, pool })], nowMs);
  },
};
