// A room in virtual time, for the test to drive.
import { defineGraph } from "playhead/graph";
import { mountInspector } from "playhead/inspector";
import { TestRoom } from "playhead/testing";

const clip = (name, duration, markers) => ({ name, version: "1", duration, markers });
const room = new TestRoom({
  catalog: [
    clip("idle", 2),
    clip("walk", 1, [{ name: "step", time: 0.5 }]),
    clip("wave", 2),
    clip("attack", 1, [
      { name: "hit", time: 0.3, kind: "claim" },
      { name: "impact", time: 0.7, kind: "gameplay" },
    ]),
    clip("lost", 9),
    clip("bow", 1),
  ],
  authorize: ({ clip }) => clip.name !== "bow" || { deny: "<b>knights</b> do not bow" },
});
const client = room.join("ada", {
  network: { delay: 0.1 },
  content: (info) => (info.name === "lost" ? Promise.reject(new Error("HTTP 404")) : info),
});

/** Gives the inspector a frame for each step, however slow the machine is. */
async function run(seconds) {
  for (let step = 0; step < Math.round(seconds / 0.05); step++) {
    await room.advance(0.05);
    await new Promise(requestAnimationFrame);
  }
}

await room.advance(2);
Object.assign(globalThis, { room, client, run, mountInspector, defineGraph });
