import { setTimeout as sleep } from "node:timers/promises";
import { startWorker } from "./worker.mjs";

/** A new replica pings quickly for ten seconds. Hundreds at once leave their process no time for changes. */
const QUICK_PINGS = 10;
/** How long clients have to catch up once the changes have stopped, in seconds. */
const SETTLING = 10;

/**
 * Runs a room on each side, and returns what each used in `seconds`, and how many of its clients converged.
 * The sides run at once and without a break, so that whatever else the machine does falls on all, and so does work that
 * a server puts off, such as collecting garbage.
 */
export async function measure(room, sides, { warmUp, seconds }) {
  const running = sides.map(({ server, clients }) => ({ server: startWorker(server), clients: startWorker(clients) }));
  const onServers = (name) => Promise.all(running.map(({ server }) => server(name)));
  await Promise.all(running.map(async ({ server, clients }) => clients("join", room, await server("open", room))));
  await sleep(QUICK_PINGS * 1000);
  await onServers("start");
  await sleep(warmUp * 1000);
  const before = await onServers("totals");
  await sleep(seconds * 1000);
  const after = await onServers("totals");
  await onServers("stop");
  const converged = await Promise.all(running.map((side) => countConverged(room, side)));
  for (const { server, clients } of running) for (const worker of [clients, server]) worker.end();
  return after.map((totals, i) => ({
    ...Object.fromEntries(Object.entries(totals).map(([name, value]) => [name, value - before[i][name]])),
    converged: converged[i],
  }));
}

async function countConverged(room, { server, clients }) {
  const deadline = performance.now() + SETTLING * 1000;
  for (;;) {
    await sleep(500);
    const count = await clients("converged", await server("truth"));
    if (count === room.clients || performance.now() > deadline) return count;
  }
}
