// Runs batches in a thread of its own, so that a hang or a full heap is seen and reported from outside.
import { parentPort, workerData } from "node:worker_threads";
import { runBatch } from "./batch.mjs";

const { TARGETS } = await import(workerData.targets);
const beat = () => Atomics.add(workerData.beats, 0, 1);

// No input may make a parser reach for the network.
let fetched;
globalThis.fetch = async (url) => {
  fetched = url;
  throw new Error("The fuzzer has no network");
};

parentPort.on("message", async (batch) => {
  fetched = undefined;
  const result = await runBatch(TARGETS[batch.target], batch, beat);
  if (fetched) result.finding ??= `an input made it fetch ${JSON.stringify(String(fetched))}`;
  parentPort.postMessage(result);
});
