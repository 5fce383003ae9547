// The least that a server with a shared clock can do: write a ready-made frame to each client, and read their pings.
import { once } from "node:events";
import { createServer } from "node:http";
import { WebSocketServer } from "ws";
import { binaryFrame } from "../../dist/transports/ws-server/frame.js";
import { answerCalls } from "./worker.mjs";
import { CHANGES_PER_SECOND, Changes, socketsOf, TICK_RATE } from "./workload.mjs";

const BYTES_PER_CHANGE = 16;

const frame = binaryFrame(new Uint8Array((BYTES_PER_CHANGE * CHANGES_PER_SECOND) / TICK_RATE));
const changes = new Changes({ play() {}, setSpeed() {} }, () => 0);
const http = createServer().listen(0, "127.0.0.1");
const sockets = socketsOf(http);
await once(http, "listening");
const joined = [];
new WebSocketServer({ server: http }).on("connection", (_, request) => joined.push(request.socket));

let sent = 0;
setInterval(() => {
  const before = changes.count;
  changes.tick();
  if (changes.count === before) return;
  sent++;
  for (const socket of joined) socket.write(frame);
}, 1000 / TICK_RATE);

answerCalls({
  url: () => `ws://127.0.0.1:${http.address().port}`,
  measure: (seconds) => changes.measure(seconds, sockets),
  truth: () => sent,
});
