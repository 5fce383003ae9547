// Server CPU of playhead/ws-server beside a Colyseus Schema room. Each server and each set of clients is a process.
// With the argument `floor`, bare sockets take Playhead's place.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ensureBuilt, installManifest } from "../../scripts/install-manifest.mjs";
import { startWorker } from "./worker.mjs";
import { CHANGES_PER_SECOND, CLIENTS, TICK_RATE, TRACKS } from "./workload.mjs";

/** Both together outlast the quick pings of a replica's first ten seconds. */
const WARM_UP = 5;
/** The two take turns, so that whatever else the machine does falls on both. */
const ROUNDS = 4;
const ROUND = 2.5;

ensureBuilt();
installManifest("bench/server/colyseus");
const start = (name, server, clients) => ({
  name,
  server: startWorker(join(import.meta.dirname, server)),
  clients: startWorker(join(import.meta.dirname, clients)),
  total: { cpu: 0, seconds: 0, changes: 0, bytes: 0 },
});
const sides = [
  process.argv.includes("floor")
    ? start("Bare sockets", "floor-server.mjs", "floor-clients.mjs")
    : start("Playhead", "playhead-server.mjs", "playhead-clients.mjs"),
  start("Colyseus Schema", "colyseus/server.mjs", "colyseus/clients.mjs"),
];

async function converged({ server, clients }) {
  const deadline = performance.now() + 4000;
  for (;;) {
    await sleep(250);
    const count = await clients("converged", await server("truth"));
    if (count === CLIENTS || performance.now() > deadline) return count;
  }
}

console.log(`${CLIENTS} clients, ${TRACKS} tracks, ${CHANGES_PER_SECOND} changes a second, ${TICK_RATE} Hz`);
await Promise.all(sides.map(async ({ server, clients }) => clients("join", await server("url"))));
for (const { server } of sides) await server("measure", WARM_UP);
for (let round = 0; round < ROUNDS; round++) {
  for (const { server, total } of sides) {
    for (const [name, value] of Object.entries(await server("measure", ROUND))) total[name] += value;
  }
}

const counts = await Promise.all(sides.map(converged));
for (const [i, { name, total }] of sides.entries()) {
  const figures = [
    `${((total.cpu / total.seconds) * 100).toFixed(1)}% of a core`,
    `${(total.changes / total.seconds).toFixed(0)} changes a second`,
    `${(total.bytes / total.changes / CLIENTS).toFixed(1)} B a change`,
    `${counts[i]} of ${CLIENTS} clients converged`,
  ];
  console.log(`${name.padEnd(16)}${figures.join(", ")}`);
}
const [ours, theirs] = sides.map(({ total }) => total.cpu / total.seconds);
const isValid = counts.every((count) => count === CLIENTS);
if (!isValid) console.log("Not every client converged, so the ratio does not count.");
console.log(`Server CPU, ${sides[0].name} over Colyseus Schema: ${(ours / theirs).toFixed(3)}`);
process.exit(isValid ? 0 : 1);
