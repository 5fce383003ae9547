import { once } from "node:events";
import { WebSocket } from "ws";
import { answerCalls } from "./worker.mjs";
import { CLIENTS } from "./workload.mjs";

/** As a replica's on a calm line. */
const PINGS_PER_SECOND = 1;
const PING = new Uint8Array(20);
const FRAME_RATE = 60;

const sockets = [];
const received = new Array(CLIENTS).fill(0);

answerCalls({
  async join(url) {
    for (let i = 0; i < CLIENTS; i++) {
      const socket = new WebSocket(url).on("message", () => received[i]++);
      await once(socket, "open");
      sockets.push(socket);
    }
    const since = performance.now();
    let pings = 0;
    setInterval(() => {
      const due = ((performance.now() - since) / 1000) * PINGS_PER_SECOND * CLIENTS;
      while (pings < due) sockets[pings++ % CLIENTS].send(PING);
    }, 1000 / FRAME_RATE);
  },
  converged: (sent) => received.filter((count) => count === sent).length,
});
