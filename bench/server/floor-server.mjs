// The least that a server with a shared clock can do: send a ready-made packet to each client, and read their pings.
import { once } from "node:events";
import { createServer } from "node:http";
import { WebSocketServer } from "ws";
import { answerCalls } from "./worker.mjs";
import { CHANGES_PER_SECOND, Changes, socketsOf, TICK_RATE } from "./workload.mjs";

const BYTES_PER_CHANGE = 16;

const packet = Buffer.alloc((BYTES_PER_CHANGE * CHANGES_PER_SECOND) / TICK_RATE);
const changes = new Changes({ play() {}, setSpeed() {} }, () => 0);
const http = createServer().listen(0, "127.0.0.1");
const sockets = socketsOf(http);
await once(http, "listening");
const { clients } = new WebSocketServer({ server: http });

let sent = 0;
setInterval(() => {
  const before = changes.count;
  changes.tick();
  if (changes.count === before) return;
  sent++;
  for (const socket of clients) socket.send(packet);
}, 1000 / TICK_RATE);

answerCalls({
  url: () => `ws://127.0.0.1:${http.address().port}`,
  measure: (seconds) => changes.measure(seconds, sockets),
  truth: () => sent,
});
