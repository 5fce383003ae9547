import { Worker } from "node:worker_threads";

const HEAP_MEGABYTES = 512;

/** Runs batches in a worker, and turns its hang or its death into a finding. */
export class Watchdog {
  #worker;
  #beats = new Int32Array(new SharedArrayBuffer(4));

  /** `targets` is the URL of a module that exports `TARGETS`. A hang is counted in CPU time, as the machine may be busy. */
  constructor(targets, hangSeconds = 10) {
    this.targets = String(targets);
    this.hangSeconds = hangSeconds;
  }

  async run(batch) {
    this.#worker ??= new Worker(new URL("worker.mjs", import.meta.url), {
      workerData: { targets: this.targets, beats: this.#beats },
      resourceLimits: { maxOldGenerationSizeMb: HEAP_MEGABYTES },
    });
    const worker = this.#worker;
    Atomics.store(this.#beats, 0, 0);
    let timer;
    const result = await new Promise((resolve) => {
      const die = (finding) => resolve({ fed: Atomics.load(this.#beats, 0), accepted: 0, finding, dead: true });
      let last = {};
      timer = setInterval(() => {
        const now = { beats: Atomics.load(this.#beats, 0), cpu: process.cpuUsage().user / 1e6, at: performance.now() };
        if (now.beats !== last.beats) last = now;
        // A promise that never settles takes no CPU time.
        const hangs = now.cpu - last.cpu > this.hangSeconds || now.at - last.at > this.hangSeconds * 12_000;
        if (hangs) die("it hangs");
      }, 100);
      worker.on("message", resolve).on("error", (error) => die(error?.stack ?? String(error)));
      worker.postMessage(batch);
    });
    clearInterval(timer);
    if (result.dead) await this.close();
    else worker.removeAllListeners("message").removeAllListeners("error");
    return result;
  }

  async close() {
    await this.#worker?.terminate();
    this.#worker = undefined;
  }
}
