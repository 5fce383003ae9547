import { Catalog } from "playhead";

export const catalog = new Catalog([
  { name: "idle", version: "1", duration: 2 },
  { name: "walk", version: "1", duration: 1.1, markers: [{ name: "step", time: 0.3 }] },
  { name: "wave", version: "1", duration: 0.8 },
  { name: "pulse", version: "1", duration: 0.5, markers: [{ name: "beat", time: 0.25, kind: "gameplay" }] },
  { name: "attack", version: "1", duration: 0.6, markers: [{ name: "hit", time: 0.3, kind: "claim" }] },
]);

export const GROUPS = ["north", "south", "east", "west"];

/** The lowest of several readings after collection, since packets and fades in flight come and go. */
export async function heapAfterCollection() {
  const readings = [];
  for (let i = 0; i < 5; i++) {
    globalThis.gc();
    const { heapUsed, arrayBuffers } = process.memoryUsage();
    readings.push(heapUsed + arrayBuffers);
    await new Promise((resolve) => setTimeout(resolve, 200));
  }
  return Math.min(...readings);
}
