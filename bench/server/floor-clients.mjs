import { once } from "node:events";
import { WebSocket } from "ws";
import { answerCalls } from "./worker.mjs";
import { CLIENTS } from "./workload.mjs";

const received = new Array(CLIENTS).fill(0);

answerCalls({
  async join(url) {
    for (let i = 0; i < CLIENTS; i++) {
      const socket = new WebSocket(url).on("message", () => received[i]++);
      await once(socket, "open");
    }
  },
  converged: (sent) => received.filter((count) => count === sent).length,
});
