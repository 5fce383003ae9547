// Starts Redis, two servers and two players, and says each second what the players see.
import { setTimeout as sleep } from "node:timers/promises";
import { prepare } from "./prepare.mjs";
import { startRedis, startServer } from "./processes.mjs";

const program = prepare({ exitCodeOnSignal: 0 });
if (!program) {
  console.error("This example needs redis-server on the PATH.");
  process.exit(1);
}
const { startPlayer } = await import("./player.mjs");

const redis = await startRedis(program);
const onLine = (line, pid) => console.log(`process ${pid}: ${line}`);

/** Does what a process manager would: starts the server again when it ends. */
async function supervise(port) {
  const server = await startServer(redis.url, { port, onLine });
  console.log(`process ${server.pid} serves ${server.url}`);
  server.exited.then(async () => {
    console.log(`process ${server.pid} ended; a new one starts in 10 s`);
    await sleep(10_000);
    await supervise(server.port);
  });
  return server.url;
}

console.log(`Redis is at ${redis.url}`);
const urls = await Promise.all([supervise(), supervise()]);
const players = [startPlayer(urls, "forest"), startPlayer(urls.toReversed(), "forest")];
await Promise.all(players.map(({ connection }) => connection.ready));

let announced;
for (;;) {
  await sleep(1000);
  const views = await Promise.all(players.map((player) => player.compare()));
  const pid = views[0] && players[0].connection.room?.state.pid;
  if (pid && pid !== announced) {
    console.log(`The room is in process ${pid}. In another terminal, try: kill -9 ${pid}    (Ctrl+C stops it all)`);
    announced = pid;
  }
  const describe = (view) => (view ? `playback ${view.id}, ${(view.error * 1000).toFixed(1)} ms off` : "rejoining");
  console.log(views.map((view, i) => `player ${i + 1}: ${describe(view)}`).join("  |  "));
}
