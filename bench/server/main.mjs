// Server CPU of playhead/ws-server beside a Colyseus Schema room. Each server and each set of clients is a process.
// Arguments name the cases to run; without any, all do.
import { join } from "node:path";
import { ensureBuilt, installManifest } from "../../scripts/install-manifest.mjs";
import { CASES, TICK_RATE } from "./cases.mjs";
import { measure } from "./measure.mjs";

/** The warm-up outlasts the compiler's work and the heap's growth. */
const TIMES = { warmUp: 25, seconds: 50 };

const side = (name, ...files) => {
  const [server, clients] = files.map((file) => join(import.meta.dirname, file));
  return { name, server, clients };
};
const PLAYHEAD = side("Playhead", "playhead-server.mjs", "playhead-clients.mjs");
const COLYSEUS = side("Colyseus", "colyseus/server.mjs", "colyseus/clients.mjs");

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(CASES);
if (!names.every((name) => Object.hasOwn(CASES, name))) {
  console.error(`Usage: npm run bench -- server [${Object.keys(CASES).join("] [")}]`);
  process.exit(2);
}
ensureBuilt();
installManifest("bench/server/colyseus");

const figures = [];
for (const name of names) figures.push(`${name} ${await runCase(name, CASES[name])}`);
console.log("\nServer CPU of Playhead over Colyseus; for idle, Playhead's µs a second for each client:");
console.log(figures.join(", "));

async function runCase(name, room) {
  const { clients, tracks, changesPerSecond } = room;
  const view = room.side ? `, each client watching 9 of ${room.side ** 2} groups` : "";
  console.log(
    `${name}: ${clients} clients, ${tracks} tracks, ${changesPerSecond} changes a second, ${TICK_RATE} Hz${view}`,
  );
  const sides = changesPerSecond > 0 ? [PLAYHEAD, COLYSEUS] : [PLAYHEAD];
  const results = await measure(room, sides, TIMES);
  for (const [i, result] of results.entries()) console.log(`  ${sides[i].name}: ${describe(room, result)}`);
  if (results.some(({ converged, connections }) => converged < clients || connections > 0)) {
    console.error("A client did not converge, or lost its connection, so the figures do not count.");
    process.exit(1);
  }
  const [ours, theirs] = results.map(({ cpu, seconds }) => cpu / seconds);
  return theirs ? (ours / theirs).toFixed(2) : ((ours / clients) * 1e6).toFixed(0);
}

function describe({ clients }, { cpu, seconds, changes, sent, received, converged }) {
  const each = (bytes) => (bytes / seconds / clients).toFixed(0);
  return [
    `${((cpu / seconds) * 100).toFixed(1)}% of a core`,
    `${(changes / seconds).toFixed(0)} changes a second`,
    `${each(sent)} B/s to and ${each(received)} B/s from a client`,
    `${converged} of ${clients} converged`,
  ].join(", ");
}
