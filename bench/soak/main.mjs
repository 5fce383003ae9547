// Does the heap grow under steady churn on real sockets? Usage: npm run bench -- soak [minutes]
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startWorker } from "../server/worker.mjs";

const READINGS = 15;
/** Growth counts from this reading: minute 3 of 15. */
const BASELINE = 3;

const minutes = Number(process.argv[2] ?? 15);
if (!(minutes > 0 && minutes < 1e5)) {
  console.error("Usage: npm run bench -- soak [minutes]");
  process.exit(2);
}
const [server, clients] = ["server.mjs", "clients.mjs"].map((file) =>
  startWorker(join(import.meta.dirname, file), ["--expose-gc"]),
);
await clients("join", await server("url"));

const startedAt = performance.now();
const minuteOf = (reading) => Number(((reading * minutes) / READINGS).toFixed(2));
const heaps = [];
for (let reading = 1; reading <= READINGS; reading++) {
  await sleep(Math.max(0, startedAt + minuteOf(reading) * 60_000 - performance.now()));
  heaps[reading] = await Promise.all([server("heap"), clients("heap")]);
  const [ofServer, ofClients] = heaps[reading].map((bytes) => (bytes / 1e6).toFixed(2));
  console.log(`minute ${minuteOf(reading)}: server ${ofServer} MB, clients ${ofClients} MB`);
}

const [served, shown] = await Promise.all([server("counts"), clients("counts")]);
const errors = served.errors + shown.errors;
const { changes, joins, markers, claims } = served;
console.log(
  `${changes} changes, ${joins} joins, ${markers} markers, ${claims} claims, ${shown.frames} poses, ${errors} errors`,
);
console.log(`Refused: ${JSON.stringify(served.refusals)}`);
const growth = heaps[READINGS].map((bytes, i) => bytes / heaps[BASELINE][i] - 1);
const [ofServer, ofClients] = growth.map((share) => `${(share * 100).toFixed(1)}%`);
console.log(`Heap growth from minute ${minuteOf(BASELINE)}: server ${ofServer}, clients ${ofClients}`);
const didWork = errors === 0 && claims > 0 && shown.frames > 0;
process.exit(didWork ? 0 : 1);
