import { Client } from "@colyseus/sdk";
import { answerCalls } from "../worker.mjs";
import { CLIENTS, hostIds } from "../workload.mjs";

const rooms = [];

const agrees = (track, truth) =>
  track &&
  Object.entries(truth).every(([field, value]) => track[field] === value || track[field] === Math.fround(value));

answerCalls({
  async join(url) {
    const client = new Client(url);
    for (let i = 0; i < CLIENTS; i++) rooms.push(await client.join("world"));
  },
  converged: (truth) =>
    rooms.filter((room) => hostIds.every((id, i) => agrees(room.state.tracks?.get(id), truth[i]))).length,
});
