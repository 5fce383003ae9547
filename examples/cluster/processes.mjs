// Starts Redis and the servers on free loopback ports, and sees to it that none outlives this process.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

const running = new Set();
process.on("exit", () => {
  for (const child of running) child.kill("SIGKILL");
});

export async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await new Promise((closed) => probe.close(closed));
  return port;
}

/** Keeps nothing on disk. */
export async function startRedis(program, port) {
  port ??= await freePort();
  const args = ["--port", port, "--bind", "127.0.0.1", "--save", "", "--dir", tmpdir(), "--dbfilename", `none-${port}`];
  return { ...(await start(program, args, /Ready to accept/)), port, url: `redis://127.0.0.1:${port}` };
}

export async function startServer(redisUrl, { port, onLine } = {}) {
  port ??= await freePort();
  const args = [join(import.meta.dirname, "server.mjs"), port, redisUrl];
  return { ...(await start(process.execPath, args, /^listening$/, onLine)), port, url: `http://127.0.0.1:${port}` };
}

async function start(program, args, readyLine, onLine) {
  const child = spawn(program, args.map(String), { stdio: ["ignore", "pipe", "pipe"] });
  running.add(child);
  const exited = once(child, "close").finally(() => running.delete(child));
  const lines = [];
  await new Promise((resolve, reject) => {
    for (const input of [child.stdout, child.stderr]) {
      createInterface({ input }).on("line", (line) => {
        if (lines.push(line) > 1000) lines.shift();
        if (readyLine.test(line)) resolve();
        else onLine?.(line, child.pid);
      });
    }
    exited.then(() => reject(new Error(`${program} did not start:\n${lines.join("\n")}`)), reject);
  });
  return {
    pid: child.pid,
    lines,
    exited,
    signal: (signal) => child.kill(signal),
    /** Resolves with the exit code. */
    async stop(signal = "SIGKILL") {
      child.kill(signal);
      return (await exited)[0];
    },
  };
}
